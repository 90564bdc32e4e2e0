// One side's work: its bar, its status and its two buttons, which stay in place so that they keep the focus.

import type { Control, Progress } from '../index.js';
import { element, say } from './dom.js';

/** What a user is told, where each stage starts on the bar, and the library's phases in it. */
const STAGES: [label: string, start: number, phases: string[]][] = [
  ['Loading the code', 0, ['loading']],
  ['Reading the statement', 0.05, ['constraints', 'generators', 'table', 'decoding']],
  ['Running it on the secret', 0.1, ['program', 'witness', 'trace']],
  ['Committing to every value', 0.2, ['seed tree', 'vole', 'masks', 'encode', 'hash', 'second wires', 'commitments', 'ntt', 'msm']],
  ['Showing that they obey the statement', 0.6, []],
  ['Finishing the proof', 0.9, ['opening', 'open', 'work', 'levels', 'blinding and check']],
];
/** Any other phase belongs to the proof itself, unless nothing has been committed yet. */
const [RUNNING, COMMITTING, SHOWING] = [2, 3, 4];

export type Follow = (part: [number, number], label?: string) => Control;

export class Work {
  private controller = new AbortController();
  isRunning = false;
  /** The milliseconds of each stage of the last run. */
  times = new Map<string, number>();

  constructor(
    private readonly ids: { start: string; cancel: string; bar: string; status: string },
    run: () => void,
  ) {
    element(ids.start).addEventListener('click', () => this.isRunning || run());
    element(ids.cancel).addEventListener('click', () => {
      if (this.isRunning) {
        this.stop();
        say(ids.status, 'plain', 'Cancelled.');
        element(ids.start).focus();
      }
    });
  }

  /** Ends any run, and takes its status away: a result belongs to the inputs that made it. */
  stop(): void {
    this.controller.abort();
    this.show(false);
    say(this.ids.status, 'plain', '');
  }

  /** Runs `job`, and then `end` with its outcome, unless it has been stopped. */
  async run<T>(job: (follow: Follow) => Promise<T>, end: (outcome: { value: T } | { thrown: unknown }) => void): Promise<void> {
    this.stop();
    const { signal } = (this.controller = new AbortController());
    this.times = new Map();
    this.show(true);
    const outcome = await job((part, label) => this.follow(signal, part, label)).then(
      (value) => ({ value }),
      (thrown: unknown) => ({ thrown }),
    );
    if (!signal.aborted) {
      this.show(false);
      end(outcome);
    }
  }

  /** The control of one call, which fills the part of the bar between two fractions. A `label` stands for all its phases. */
  private follow(signal: AbortSignal, [from, to]: [number, number], label?: string): Control {
    signal.throwIfAborted();
    const bar = element<HTMLProgressElement>(this.ids.bar);
    let last: [label: string | undefined, elapsedMs: number] = [undefined, 0];
    let hasCommitted = false;
    say(this.ids.status, 'plain', `${label ?? 'Starting'}…`);
    const onProgress = ({ phase, done, steps, elapsedMs }: Progress): void => {
      const own = STAGES.findIndex(([, , phases]) => phases.includes(phase));
      hasCommitted ||= own === COMMITTING;
      const place = own >= 0 ? own : hasCommitted ? SHOWING : RUNNING;
      const [[name, start], end] = [STAGES[place]!, STAGES[place + 1]?.[1] ?? 1];
      if (last[0] !== undefined) {
        this.times.set(last[0], (this.times.get(last[0]) ?? 0) + elapsedMs - last[1]);
      }
      last = [phase === '' ? last[0] : phase === 'loading' ? undefined : (label ?? name), elapsedMs];
      if (phase !== '' && !signal.aborted) {
        const fraction = start + (steps && ((end - start) * Math.min(done, steps)) / steps);
        bar.value = Math.max(bar.value, from + (to - from) * fraction);
        say(this.ids.status, 'plain', `${label ?? name}…`);
      }
    };
    return { signal, onProgress };
  }

  private show(isRunning: boolean): void {
    this.isRunning = isRunning;
    Object.assign(element(this.ids.bar), { hidden: !isRunning, value: 0 });
    element(this.ids.start).setAttribute('aria-disabled', String(isRunning));
    element(this.ids.cancel).setAttribute('aria-disabled', String(!isRunning));
  }
}
