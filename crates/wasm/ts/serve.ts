// The worker's side of a call.

import type { Call, ErrorKind, Reply } from './messages.js';

export interface Exports {
  default(options?: { module_or_path: Uint8Array<ArrayBuffer> }): Promise<unknown>;
}

const PROGRESS_INTERVAL_MS = 30;

export function serve(exports: Exports, ready: Promise<unknown>, send: (reply: Reply) => void): (call: Call) => void {
  let [lastPhase, lastTime] = ['', 0];
  const tacitProgress = (phase: string, done: number, steps: number): void => {
    if (phase !== lastPhase || performance.now() - lastTime > PROGRESS_INTERVAL_MS) {
      [lastPhase, lastTime] = [phase, performance.now()];
      send({ progress: { phase, done, steps } });
    }
  };
  Object.assign(globalThis, { tacitProgress });

  const run = async ({ name, parameters }: Call): Promise<Reply> => {
    try {
      await ready;
      lastPhase = '';
      const work = Reflect.get(exports, name) as (...parameters: unknown[]) => Uint8Array<ArrayBuffer>[];
      return { files: work(...parameters) };
    } catch (thrown) {
      return Array.isArray(thrown) ? { failure: thrown as [ErrorKind, string, string?] } : { crash: String(thrown) };
    } finally {
      // These are the worker's own copies, and one may be a secret.
      parameters.forEach((parameter) => parameter instanceof Uint8Array && parameter.fill(0));
    }
  };
  return (call) => void run(call).then(send);
}

export function serveInBrowser(exports: Exports): void {
  const handle = serve(exports, exports.default(), (reply) => postMessage(reply));
  addEventListener('message', (event: MessageEvent<Call>) => handle(event.data));
}
