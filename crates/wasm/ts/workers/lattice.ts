import * as exports from '../modules/lattice.js';
import { serveInBrowser } from '../serve.js';

serveInBrowser(exports);
