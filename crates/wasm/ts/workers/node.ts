import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import type { Module } from '../messages.js';
import { serve, type Exports } from '../serve.js';

const name = workerData as Module;
const exports = (await import(`../modules/${name}.js`)) as Exports;
const binary = readFileSync(new URL(`../modules/${name}_bg.wasm`, import.meta.url));
parentPort?.on('message', serve(exports, exports.default({ module_or_path: binary }), (reply) => parentPort?.postMessage(reply)));
