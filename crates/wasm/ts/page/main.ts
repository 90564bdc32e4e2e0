import { startProving } from './proving.js';
import { startVerifying } from './verifying.js';

// A file that misses its target would otherwise replace the page.
['dragover', 'drop'].forEach((type) => addEventListener(type, (event) => event.preventDefault()));
startProving(startVerifying());
