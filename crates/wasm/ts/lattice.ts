import { call, type Control } from './calls.js';
import { choice, read, type Bytes } from './inputs.js';

export interface Options extends Control {
  publicKey: Bytes;
  curve?: 'ristretto' | 'secp256k1';
  protocol?: 'fast' | 'paper';
  context?: Bytes;
}

async function start({ publicKey, curve, protocol, context = '' }: Options): Promise<unknown[]> {
  return [await read('publicKey', publicKey), choice('curve', curve), choice('protocol', protocol), await read('context', context)];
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

export async function decrypt(request: Control & { secretKey: Bytes; ciphertext: Bytes }): Promise<Uint8Array<ArrayBuffer>> {
  const [message] = await call('lattice', 'decrypt', [await read('secretKey', request.secretKey), await read('ciphertext', request.ciphertext)], request);
  return message;
}
