import { call, type Control } from './calls.js';
import { TacitError } from './errors.js';
import { choice, read, readContext, readIfGiven, type Bytes } from './inputs.js';

export interface Options extends Control {
  publicKey: Bytes;
  curve?: 'ristretto' | 'secp256k1';
  protocol?: 'fast' | 'paper';
  context?: Bytes;
}

async function start({ publicKey, curve, protocol, context }: Options): Promise<unknown[]> {
  return [await read('publicKey', publicKey), choice('curve', curve), choice('protocol', protocol), await readContext(context)];
}

/** Makes keys at the default parameters, for messages of up to 128 bytes. */
export async function keygen(control: Control = {}): Promise<{ secretKey: Uint8Array<ArrayBuffer>; publicKey: Uint8Array<ArrayBuffer> }> {
  const [secretKey, publicKey] = await call('lattice', 'keygen', [], control);
  return { secretKey, publicKey };
}

/** Encrypts with Ring-LWE, and proves that the ciphertext is well formed. */
export async function encrypt(request: Options & { message: Bytes }): Promise<{ ciphertext: Uint8Array<ArrayBuffer>; proof: Uint8Array<ArrayBuffer> }> {
  const [ciphertext, proof] = await call('lattice', 'encrypt', [...(await start(request)), await read('message', request.message)], request);
  return { ciphertext, proof };
}

/** Resolves if the proof holds, and else throws. */
export async function verify(request: Options & { ciphertext: Bytes; proof: Bytes }): Promise<void> {
  await call('lattice', 'verify', [...(await start(request)), await read('ciphertext', request.ciphertext), await read('proof', request.proof)], request);
}

/** What vouches for a ciphertext: its proof, or the caller for one of its own. */
export type Assurance = { proof: Bytes; context?: Bytes; unproven?: undefined } | { unproven: true; proof?: undefined; context?: undefined };

/** Verifies the proof, and then decrypts. What a malformed ciphertext decrypts to would reveal the key. */
export async function decrypt(request: Control & Assurance & { secretKey: Bytes; ciphertext: Bytes }): Promise<Uint8Array<ArrayBuffer>> {
  if ((request.proof === undefined) !== (request.unproven === true)) {
    throw new TacitError('input', 'give either the proof, or `unproven: true` for a ciphertext of your own');
  }
  const parameters = [
    await read('secretKey', request.secretKey),
    await readContext(request.context),
    await read('ciphertext', request.ciphertext),
    await readIfGiven('proof', request.proof),
  ];
  const [message] = await call('lattice', 'decrypt', parameters, request);
  return message;
}
