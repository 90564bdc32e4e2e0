// The package in Node, where workers are threads.

import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker, type Transferable } from 'node:worker_threads';
import { MOST_THREADS, platform } from './platform.js';

platform.threads = Math.min(availableParallelism(), MOST_THREADS);
platform.load = (url) => readFile(url);
platform.startWorker = (receive) => {
  const worker = new Worker(new URL('./node-worker.js', import.meta.url), { execArgv: [] });
  worker.on('error', (error) => receive({ crash: String(error) }));
  worker.on('message', receive);
  worker.unref();
  return {
    send: (message, moved) => worker.postMessage(message, moved as Transferable[]),
    close: () => void worker.terminate(),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
  };
};

export * from './index.js';
