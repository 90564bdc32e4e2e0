// A module inside its worker. `src/host.rs` declares these imports.

import type { Arguments, Call, File, Reply, Start } from './messages.js';

export interface Surroundings {
  send(reply: Reply, moved?: Transferable[]): void;
  /** Blocks until a port has a message. A browser cannot, and suspends the module instead. */
  receiveNow?: (port: MessagePort) => File;
}

/** JavaScript Promise Integration, which lets WebAssembly wait for a promise. */
interface Jspi {
  Suspending?: new (work: (helper: number) => Promise<number>) => WebAssembly.ImportValue;
  promising(run: () => number): () => Promise<number>;
}

const PROGRESS_INTERVAL_MS = 30;
/** What `getRandomValues` gives at once. */
const RANDOM_BYTES = 65_536;
const jspi = WebAssembly as unknown as Jspi;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** A leader's end of the channel to one helper. */
class Helper {
  readonly port: MessagePort;
  readonly answers: File[] = [];
  private wake?: () => void;

  constructor(private readonly surroundings: Surroundings) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    surroundings.send({ helper: port2 }, [port2]);
    if (!surroundings.receiveNow) {
      port1.onmessage = ({ data }: MessageEvent<File>) => this.answers.push(data) && this.wake?.();
    }
  }

  waitNow(): number {
    this.answers.push(this.surroundings.receiveNow!(this.port));
    return this.answers[0]!.length;
  }

  async wait(): Promise<number> {
    if (this.answers.length === 0) {
      await new Promise<void>((wake) => (this.wake = wake));
    }
    return this.answers[0]!.length;
  }
}

async function instantiate(compiled: WebAssembly.Module, surroundings: Surroundings): Promise<(call: Call) => Promise<Reply>> {
  const suspends = !surroundings.receiveNow && jspi.Suspending;
  const helpers: Helper[] = [];
  let call: Call;
  let files: File[] = [];
  let [start, lastPhase, lastTime] = [0, '', 0];

  // Addresses from 2 GiB on arrive as negative numbers.
  const at = (address: number, length: number): File => new Uint8Array(memory.buffer, address >>> 0, length >>> 0);
  const argument = (name: number, length: number): File | undefined => {
    const value = call.arguments[decoder.decode(at(name, length))];
    return typeof value === 'object' || value === undefined ? value : encoder.encode(String(value));
  };
  const move = (bytes: File, to: number): void => at(to, bytes.length).set(bytes);
  const imports: WebAssembly.ModuleImports = {
    argument_length: (name: number, length: number) => argument(name, length)?.length ?? -1,
    read_argument: (name: number, length: number, to: number) => move(argument(name, length)!, to),
    give_file: (bytes: number, length: number) => files.push(at(bytes, length).slice()),
    report_progress(name: number, length: number, done: number, steps: number) {
      const [phase, time] = call.isFollowed ? [decoder.decode(at(name, length)), performance.now()] : [lastPhase, lastTime];
      if (phase !== lastPhase || time - lastTime > PROGRESS_INTERVAL_MS) {
        [lastPhase, lastTime] = [phase, time];
        surroundings.send({ progress: { phase, done, steps, elapsedMs: time - start } });
      }
    },
    fill_random(bytes: number, length: number) {
      for (let done = 0; done < length; done += RANDOM_BYTES) {
        crypto.getRandomValues(at(bytes + done, Math.min(RANDOM_BYTES, length - done)));
      }
    },
    helper_count: () => (suspends || surroundings.receiveNow ? call.helpers : 0),
    send_to_helper(helper: number, bytes: number, length: number) {
      const message = at(bytes, length).slice();
      (helpers[helper] ??= new Helper(surroundings)).port.postMessage(message, [message.buffer]);
    },
    wait_for_helper: suspends ? new suspends((helper) => helpers[helper]!.wait()) : (helper: number) => helpers[helper]!.waitNow(),
    read_from_helper(helper: number, to: number) {
      const answer = helpers[helper]!.answers.shift()!;
      move(answer, to);
      answer.fill(0);
    },
  };
  const { exports } = await WebAssembly.instantiate(compiled, { tacit: imports });
  const memory = exports.memory as WebAssembly.Memory;
  const run = suspends ? jspi.promising(exports.run as () => number) : (exports.run as () => number);

  return async (next) => {
    [call, files, start, lastPhase] = [next, [], performance.now(), ''];
    try {
      return { isFailure: !(await run()), files };
    } finally {
      wipe(next.arguments);
    }
  };
}

/** These are the worker's own copies, and one may be a secret. */
function wipe(values: Arguments): void {
  Object.values(values).forEach((value) => typeof value === 'object' && value.fill(0));
}

/** The handler of a worker's messages. */
export function serve(surroundings: Surroundings): (message: Start | Call) => void {
  let ready: ReturnType<typeof instantiate>;
  let last: Promise<unknown> = Promise.resolve();
  const answer = (call: Call, send: (reply: Reply, moved: Transferable[]) => void): void => {
    last = last
      .then(async () => (await ready)(call))
      .then(
        (reply) => send(reply, 'files' in reply ? reply.files.map((file) => file.buffer) : []),
        (thrown) => surroundings.send({ crash: String(thrown) }),
      );
  };
  return (message) => {
    if (!('compiled' in message)) {
      return answer(message, surroundings.send);
    }
    const { compiled, leader } = message;
    ready = instantiate(compiled, surroundings);
    leader?.addEventListener('message', ({ data }: MessageEvent<File>) => {
      const call = { arguments: { "leader's message": data }, helpers: 0, isFollowed: false };
      answer(call, (reply, moved) => 'files' in reply && leader.postMessage(reply.files[0], moved));
    });
    leader?.start();
  };
}
