import * as exports from '../modules/wrap.js';
import { serveInBrowser } from '../serve.js';

serveInBrowser(exports);
