import { parentPort, receiveMessageOnPort, type MessagePort, type Transferable } from 'node:worker_threads';
import { serve } from './instance.js';
import type { File } from './messages.js';

const POLL_INTERVAL_MS = 0.1;
const never = new Int32Array(new SharedArrayBuffer(4));

const handle = serve({
  send: (reply, moved) => parentPort?.postMessage(reply, moved as Transferable[]),
  receiveNow(port) {
    for (;;) {
      const received = receiveMessageOnPort(port as unknown as MessagePort);
      if (received) {
        return received.message as File;
      }
      Atomics.wait(never, 0, 0, POLL_INTERVAL_MS);
    }
  },
});
parentPort?.on('message', handle);
