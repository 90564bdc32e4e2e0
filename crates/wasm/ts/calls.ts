// Each module has a worker, which starts at its first call and takes one call at a time.

import { TacitError } from './errors.js';
import type { Call, Module, Progress, Reply } from './messages.js';

export interface Control {
  /** Stops the work at once. The call then throws the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Channel {
  send(call: Call, moved: ArrayBuffer[]): void;
  close(): void;
}

type Start = (module: Module, receive: (reply: Reply) => void) => Channel;
type Files = [Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>?];

// A bundler finds a worker only if it is written out like this.
const workers: Record<Module, () => Worker> = {
  vole: () => new Worker(new URL('./workers/vole.js', import.meta.url), { type: 'module' }),
  wrap: () => new Worker(new URL('./workers/wrap.js', import.meta.url), { type: 'module' }),
  groth16: () => new Worker(new URL('./workers/groth16.js', import.meta.url), { type: 'module' }),
  range: () => new Worker(new URL('./workers/range.js', import.meta.url), { type: 'module' }),
  lattice: () => new Worker(new URL('./workers/lattice.js', import.meta.url), { type: 'module' }),
  ring: () => new Worker(new URL('./workers/ring.js', import.meta.url), { type: 'module' }),
};

let start: Start = (module, receive) => {
  const worker = workers[module]();
  worker.onmessage = (event: MessageEvent<Reply>) => receive(event.data);
  worker.onerror = (event) => receive({ crash: event.message || 'its worker could not be loaded' });
  return { send: (call, moved) => worker.postMessage(call, moved), close: () => worker.terminate() };
};

export function startWorkersWith(other: Start): void {
  start = other;
}

interface Job extends Control {
  call: Call;
  resolve(files: Files): void;
  reject(reason: unknown): void;
}

class Queue {
  /** The first is running. */
  private readonly jobs: Job[] = [];
  private channel?: Channel;

  constructor(private readonly module: Module) {}

  add(job: Job): void {
    if (this.jobs.push(job) === 1) {
      this.runFirst();
    }
  }

  /** Ends a job that did not finish. Its worker goes with it, and the next job gets a new one. */
  abandon(job: Job, reason: unknown): void {
    const place = this.jobs.indexOf(job);
    job.reject(reason);
    if (place === 0) {
      this.channel?.close();
      this.channel = undefined;
      this.advance();
    } else if (place > 0) {
      this.jobs.splice(place, 1);
    }
  }

  private advance(): void {
    this.jobs.shift();
    this.runFirst();
  }

  private runFirst(): void {
    const [job] = this.jobs;
    if (job === undefined) {
      return;
    }
    try {
      const channel: Channel = (this.channel ??= start(this.module, (reply) => this.channel === channel && this.receive(reply)));
      channel.send(job.call, job.call.parameters.flatMap((value) => (value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : [])));
    } catch (thrown) {
      this.abandon(job, thrown);
    }
  }

  private receive(reply: Reply): void {
    const [job] = this.jobs;
    if (job === undefined) {
      return;
    } else if ('progress' in reply) {
      job.onProgress?.(reply.progress);
    } else if ('crash' in reply) {
      this.abandon(job, new TacitError('resources', `the ${this.module} module stopped, as it does when memory runs out: ${reply.crash}`));
    } else {
      if ('files' in reply) {
        job.resolve(reply.files as Files);
      } else {
        job.reject(new TacitError(...reply.failure));
      }
      this.advance();
    }
  }
}

const queues: Partial<Record<Module, Queue>> = {};

/** The files that a module's function gives. It takes over the bytes among `parameters`. */
export async function call(module: Module, name: string, parameters: unknown[], { signal, onProgress }: Control): Promise<Files> {
  signal?.throwIfAborted();
  const queue = (queues[module] ??= new Queue(module));
  let abort = (): void => undefined;
  try {
    return await new Promise((resolve, reject) => {
      const job = { call: { name, parameters }, onProgress, resolve, reject };
      abort = () => queue.abandon(job, signal?.reason);
      signal?.addEventListener('abort', abort);
      queue.add(job);
    });
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}
