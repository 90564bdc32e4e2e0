import * as exports from '../modules/vole.js';
import { serveInBrowser } from '../serve.js';

serveInBrowser(exports);
