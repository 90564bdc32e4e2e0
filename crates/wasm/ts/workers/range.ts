import * as exports from '../modules/range.js';
import { serveInBrowser } from '../serve.js';

serveInBrowser(exports);
