// A worker that leads one call at a time, with the helpers that it has asked for.

import { TacitError } from './errors.js';
import type { Call, File, Module, Progress, Reply } from './messages.js';
import { addresses, platform, type Channel } from './platform.js';

export interface Answer {
  files: File[];
  isFailure: boolean;
}

const TRY_AGAIN = 'check the connection, and try again';
const compiling: Partial<Record<Module, Promise<WebAssembly.Module>>> = {};

/** A failure is not remembered, so that the next call tries again. */
function compile(module: Module): Promise<WebAssembly.Module> {
  const failure = (what: string, help: string) => (thrown: unknown) => {
    delete compiling[module];
    throw new TacitError('resources', `the ${module} module could not be ${what}: ${String(thrown)}`, help);
  };
  const unusable = failure('compiled', "it needs a whole download, WebAssembly's SIMD, and a policy that allows 'wasm-unsafe-eval'");
  return (compiling[module] ??= platform.load(addresses[module]()).then((bytes) => WebAssembly.compile(bytes).catch(unusable), failure('downloaded', TRY_AGAIN)));
}

export class Team {
  /** The ids of the subjects that its leader has open. */
  readonly opened = new Set<number>();
  private readonly workers: Channel[] = [];
  private compiled?: WebAssembly.Module;
  private current?: { resolve(answer: Answer): void; reject(reason: unknown): void; onProgress?: (progress: Progress) => void };
  isClosed = false;

  constructor(private readonly module: Module) {}

  /** It closes if it throws. */
  async run(call: Call, onProgress?: (progress: Progress) => void): Promise<Answer> {
    try {
      return await new Promise<Answer>((resolve, reject) => {
        this.current = { resolve, reject, onProgress };
        this.send(call).catch(reject);
      });
    } catch (thrown) {
      this.close(thrown);
      throw thrown;
    } finally {
      this.current = undefined;
      this.workers[0]?.setBusy?.(false);
    }
  }

  close(reason?: unknown): void {
    this.isClosed = true;
    this.current?.reject(reason);
    this.workers.splice(0).forEach((worker) => worker.close());
  }

  private async send(call: Call): Promise<void> {
    if (!this.compiled) {
      this.current?.onProgress?.({ phase: 'loading', done: 0, steps: 0, elapsedMs: 0 });
      this.compiled = await compile(this.module);
    }
    if (!this.isClosed) {
      const leader = this.workers[0] ?? this.start();
      leader.setBusy?.(true);
      leader.send(call);
    }
  }

  private start(leader?: MessagePort): Channel {
    const worker = platform.startWorker((reply) => this.receive(reply));
    this.workers.push(worker);
    worker.send({ compiled: this.compiled!, leader }, leader && [leader]);
    return worker;
  }

  private receive(reply: Reply): void {
    if (this.isClosed) {
      return;
    } else if ('progress' in reply) {
      this.current?.onProgress?.(reply.progress);
    } else if ('helper' in reply) {
      this.start(reply.helper);
    } else if ('files' in reply) {
      this.current?.resolve(reply);
    } else if (reply.crash === '') {
      this.close(new TacitError('resources', "the package's worker could not be downloaded", TRY_AGAIN));
    } else {
      this.close(new TacitError('resources', `the ${this.module} module stopped, as it does when memory runs out: ${reply.crash}`));
    }
  }
}
