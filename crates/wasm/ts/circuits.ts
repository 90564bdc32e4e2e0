import { call, type Control } from './calls.js';
import { TacitError } from './errors.js';
import { choice, integer, read, readContext, text, type Bytes } from './inputs.js';

/** What is claimed: a statement, or the key that was made for one. */
export type Subject = {
  /** Binds a proof to its use. Groth16 refuses one. */
  context?: Bytes;
} & (
  | {
      /** A built-in name such as `sha256:55`, or the bytes of a Bristol or `.r1cs` file. */
      statement: Bytes;
      /** `vole` by default. `wrap` is the client's proof for a relayer. A verifier accepts either unless this is given. */
      system?: 'vole' | 'wrap';
      profile?: 'fast' | 'small';
      /** The inputs of a Bristol circuit that are not secret, counted from 0. */
      publicInputs?: number[];
      key?: undefined;
    }
  | {
      /** One of Tacit's keys, a `.zkey`, or to verify a `verification_key.json`. */
      key: Bytes;
      statement?: undefined;
      system?: undefined;
      profile?: undefined;
      publicInputs?: undefined;
    }
);

export interface Proven {
  proof: Uint8Array<ArrayBuffer>;
  /** The public file, as JSON. */
  public: string;
  /** A Groth16 proof as snarkjs's `proof.json`. */
  proofJson?: string;
}

/** The kind that the header of a client's proof names. */
const WRAP_PROOF = 5;
/** The kinds of proof that need no key, and that no module here can check. */
const UNSUPPORTED: Partial<Record<number, string>> = { 6: 'qesa', 19: 'honk-ipa', 23: 'whir' };
const MAGIC = [0x89, 0x54, 0x43, 0x54];

function kindOf(proof?: Uint8Array): number {
  return (MAGIC.every((byte, place) => proof?.[place] === byte) && proof?.[MAGIC.length]) || 0;
}

async function locate(subject: Subject, proof?: Uint8Array): Promise<['vole' | 'wrap' | 'groth16', unknown[]]> {
  const context = await readContext(subject.context);
  if ((subject.key === undefined) === (subject.statement === undefined)) {
    throw new TacitError('input', 'give either a statement or a key');
  } else if (subject.key !== undefined) {
    if ([subject.system, subject.profile, subject.publicInputs].some(Boolean)) {
      throw new TacitError('input', 'a key fixes the system, the profile and the public inputs; leave them out');
    }
    return ['groth16', [await read('key', subject.key), context]];
  }
  const unsupported = UNSUPPORTED[kindOf(proof)];
  if (unsupported && subject.system === undefined) {
    throw new TacitError('input', `proof: this is a ${unsupported} proof, which this package cannot check`, 'use the tacit command or the Rust library');
  }
  const { statement, system = kindOf(proof) === WRAP_PROOF ? 'wrap' : 'vole', profile, publicInputs = [] } = subject;
  if (system !== 'vole' && system !== 'wrap') {
    throw new TacitError('input', `unknown system "${String(system)}"; choose from: vole, wrap`, 'groth16 follows from a key');
  }
  const source = typeof statement === 'string' ? [statement, new Uint8Array()] : [undefined, await read('statement', statement)];
  const places = Uint32Array.from(publicInputs, (place) => Number(integer('publicInputs', place, [0n, 2n ** 32n - 1n])));
  return [system, [...source, places, choice('profile', profile), context]];
}

/** Proves a claim. `secret` is a hash's message, a circuit's inputs as a JSON array of hex, or a `.wtns`. */
export async function prove(request: Subject & Control & { secret: Bytes }): Promise<Proven> {
  const [module, start] = await locate(request);
  const [proof, values, json] = await call(module, 'prove', [...start, await read('secret', request.secret)], request);
  return { proof, public: text(values), ...(json && { proofJson: text(json) }) };
}

/** Resolves if the proof holds, and else throws a {@link TacitError} of kind `rejected`. */
export async function verify(request: Subject & Control & { proof: Bytes; public: Bytes }): Promise<void> {
  const proof = await read('proof', request.proof);
  const [module, start] = await locate(request, proof);
  await call(module, 'verify', [...start, await read('public', request.public), proof], request);
}
