// The package in Node, where workers are threads.

import { Worker } from 'node:worker_threads';
import { startWorkersWith } from './calls.js';
import type { Reply } from './messages.js';

startWorkersWith((module, receive) => {
  const worker = new Worker(new URL('./workers/node.js', import.meta.url), { workerData: module, execArgv: [] });
  worker.on('error', (error) => receive({ crash: String(error) }));
  worker.on('message', (reply: Reply) => {
    // An idle worker must not keep the process alive.
    if (!('progress' in reply)) {
      worker.unref();
    }
    receive(reply);
  });
  return {
    send(call, moved) {
      worker.ref();
      worker.postMessage(call, moved);
    },
    close: () => void worker.terminate(),
  };
});

export * from './index.js';
