import { callOnce, type Control } from './calls.js';
import { TacitError } from './errors.js';
import { choice, CONTROL, only, read, readContext, readIfGiven, type Bytes, type Snapshot } from './inputs.js';
import type { File } from './messages.js';

export interface Options extends Control {
  publicKey: Bytes;
  curve?: 'ristretto' | 'secp256k1';
  protocol?: 'fast' | 'paper';
  context?: Bytes;
}

/** Both keys may be spread into any call. */
const COMMON = `publicKey secretKey context ${CONTROL}`;

function start({ publicKey, curve, protocol, context }: Options): Snapshot {
  return { publicKey: read('publicKey', publicKey), curve: choice('curve', curve), protocol: choice('protocol', protocol), context: readContext(context) };
}

/** Makes keys at the default parameters, for messages of up to 128 bytes. */
export async function keygen(control: Control = {}, ...surplus: []): Promise<{ secretKey: File; publicKey: File }> {
  only(surplus, control);
  const [secretKey, publicKey] = await callOnce('lattice', 'keygen', {}, control);
  return { secretKey: secretKey!, publicKey: publicKey! };
}

/** Encrypts with Ring-LWE, and proves that the ciphertext is well formed. */
export async function encrypt(request: Options & { message: Bytes }, ...surplus: []): Promise<{ ciphertext: File; proof: File }> {
  only(surplus, request, `message curve protocol ${COMMON}`);
  const [ciphertext, proof] = await callOnce('lattice', 'encrypt', { ...start(request), message: read('message', request.message) }, request);
  return { ciphertext: ciphertext!, proof: proof! };
}

/** Resolves if the proof holds, and else throws. */
export async function verify(request: Options & { ciphertext: Bytes; proof: Bytes }, ...surplus: []): Promise<void> {
  only(surplus, request, `ciphertext proof curve protocol ${COMMON}`);
  await callOnce('lattice', 'verify', { ...start(request), ciphertext: read('ciphertext', request.ciphertext), proof: read('proof', request.proof) }, request);
}

/** What vouches for a ciphertext: its proof, or the caller for one of its own. */
export type Assurance = { proof: Bytes; context?: Bytes; unproven?: undefined } | { unproven: true; proof?: undefined; context?: undefined };

/** Verifies the proof, and then decrypts. What a malformed ciphertext decrypts to would reveal the key. */
export async function decrypt(request: Control & Assurance & { secretKey: Bytes; ciphertext: Bytes }, ...surplus: []): Promise<File> {
  only(surplus, request, `ciphertext proof unproven ${COMMON}`);
  if ((request.proof === undefined) !== (request.unproven === true)) {
    throw new TacitError('input', 'give either the proof, or `unproven: true` for a ciphertext of your own');
  } else if (request.unproven === true && request.context !== undefined) {
    throw new TacitError('input', 'context: only a proof is bound to one', 'give the proof in the place of `unproven`');
  }
  const all = {
    secretKey: read('secretKey', request.secretKey),
    context: readContext(request.context),
    ciphertext: read('ciphertext', request.ciphertext),
    proof: readIfGiven('proof', request.proof),
  };
  return (await callOnce('lattice', 'decrypt', all, request))[0]!;
}
