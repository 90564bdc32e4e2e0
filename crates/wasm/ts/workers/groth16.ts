import * as exports from '../modules/groth16.js';
import { serveInBrowser } from '../serve.js';

serveInBrowser(exports);
