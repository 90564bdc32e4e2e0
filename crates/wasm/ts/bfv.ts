import { callOnce, type Control } from './calls.js';
import { TacitError } from './errors.js';
import { CONTROL, integer, only, read, readContext, text, type Bytes, type Snapshot } from './inputs.js';
import type { File } from './messages.js';

export interface Options extends Control {
  /** The files that SEAL has saved. */
  parameters: Bytes;
  publicKey: Bytes;
  /** The ends of each coefficient's range; the centred residues by default. */
  min?: bigint | number;
  max?: bigint | number;
  /** The message is zero from this coefficient on. */
  length?: number;
  context?: Bytes;
}

const OPTIONS = `parameters publicKey min max length context ${CONTROL}`;

function start({ parameters, publicKey, min, max, length, context }: Options): Snapshot {
  if ((min === undefined) !== (max === undefined)) {
    throw new TacitError('input', 'give both min and max, or neither');
  }
  const end = (name: string, value?: bigint | number): bigint | undefined => (value === undefined ? value : integer(name, value, [-(2n ** 63n), 2n ** 63n - 1n]));
  const files = { parameters: read('parameters', parameters), publicKey: read('publicKey', publicKey), context: readContext(context) };
  return { ...files, min: end('min', min), max: end('max', max), length: length === undefined ? length : integer('length', length, [0n, 32_768n]) };
}

/** Gives a ciphertext that SEAL loads, and the proof that it is well formed and in range. */
export async function encrypt(request: Options & { message: (bigint | number)[] }, ...surplus: []): Promise<{ ciphertext: File; proof: File }> {
  only(surplus, request, `message ${OPTIONS}`);
  const message = read('message', `[${request.message.map((value) => integer('message', value)).join()}]`);
  const [ciphertext, proof] = await callOnce('lattice', 'encryptBfv', { ...start(request), message }, request);
  return { ciphertext: ciphertext!, proof: proof! };
}

/** Gives the bits of noise budget that the proof guarantees, if it holds, and else throws. */
export async function verify(request: Options & { ciphertext: Bytes; proof: Bytes }, ...surplus: []): Promise<{ noiseBudgetBits: number }> {
  only(surplus, request, `ciphertext proof ${OPTIONS}`);
  const all = { ...start(request), ciphertext: read('ciphertext', request.ciphertext), proof: read('proof', request.proof) };
  return { noiseBudgetBits: Number(text((await callOnce('lattice', 'verifyBfv', all, request))[0])) };
}
