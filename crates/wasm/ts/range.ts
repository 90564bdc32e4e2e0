import { call, type Control } from './calls.js';
import { TacitError } from './errors.js';
import { choice, integer, read, readContext, text, type Bytes } from './inputs.js';

/** The values of so many bits, or those from `min` to `max` inclusive. */
export type Interval = { bits: number; min?: undefined; max?: undefined } | { min: bigint | number; max: bigint | number; bits?: undefined };

export type Options = Interval & Control & { system?: 'digits' | 'qesa' | 'qesa-short' | 'bulletproofs'; context?: Bytes };

export interface Proven {
  proof: Uint8Array<ArrayBuffer>;
  /** The commitments, as JSON. */
  public: string;
  /** The values and their blindings, as JSON. They are secret. */
  openings: string;
}

async function start(options: Options): Promise<unknown[]> {
  if (options.bits !== undefined && (options.min ?? options.max) !== undefined) {
    throw new TacitError('input', 'give either bits, or both min and max');
  }
  const ends = options.bits === undefined ? [integer('min', options.min), integer('max', options.max)] : [0n, 2n ** integer('bits', options.bits, [1n, 252n]) - 1n];
  return [...ends.map(String), choice('system', options.system), await readContext(options.context)];
}

/** Commits to values, and proves that they lie in an interval. `secret` may also be an earlier proof's `openings`. */
export async function prove(request: Options & { secret: (bigint | number)[] | Bytes }): Promise<Proven> {
  const secret = Array.isArray(request.secret) ? `[${request.secret.map((value) => integer('secret', value)).join()}]` : request.secret;
  const [proof, values, openings] = await call('range', 'prove', [...(await start(request)), await read('secret', secret)], request);
  return { proof, public: text(values), openings: text(openings) };
}

/** Resolves if the proof holds, and else throws. */
export async function verify(request: Options & { proof: Bytes; public: Bytes }): Promise<void> {
  await call('range', 'verify', [...(await start(request)), await read('public', request.public), await read('proof', request.proof)], request);
}
