import * as exports from '../modules/ring.js';
import { serveInBrowser } from '../serve.js';

serveInBrowser(exports);
