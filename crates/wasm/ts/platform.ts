// How workers and modules are had in a browser. `node.ts` replaces it.

import type { Call, Module, Reply, Start } from './messages.js';

export interface Channel {
  send(message: Start | Call, moved?: Transferable[]): void;
  close(): void;
  /** In Node, whether it keeps the process alive. */
  setBusy?(isBusy: boolean): void;
}

/** More workers than this take more time and memory to start than they save. */
export const MOST_THREADS = 8;

export const platform = {
  threads: Math.min(globalThis.navigator?.hardwareConcurrency ?? 1, MOST_THREADS),

  startWorker(receive: (reply: Reply) => void): Channel {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = (event: MessageEvent<Reply>) => receive(event.data);
    worker.onerror = (event) => receive({ crash: event.message ?? '' });
    return { send: (message, moved = []) => worker.postMessage(message, moved), close: () => worker.terminate() };
  },

  async load(url: URL): Promise<BufferSource> {
    const response = await fetch(url);
    if (!response.ok) {
      throw new Error(`status ${response.status}`);
    }
    return response.arrayBuffer();
  },
};

// A bundler finds a file only if its address is written out like this.
export const addresses: Record<Module, () => URL> = {
  vole: () => new URL('./modules/vole.wasm', import.meta.url),
  wrap: () => new URL('./modules/wrap.wasm', import.meta.url),
  keys: () => new URL('./modules/keys.wasm', import.meta.url),
  circuits: () => new URL('./modules/circuits.wasm', import.meta.url),
  range: () => new URL('./modules/range.wasm', import.meta.url),
  lattice: () => new URL('./modules/lattice.wasm', import.meta.url),
  ring: () => new URL('./modules/ring.wasm', import.meta.url),
  election: () => new URL('./modules/election.wasm', import.meta.url),
};
