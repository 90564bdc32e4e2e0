import { call, type Control } from './calls.js';
import { integer, read, readIfGiven, type Bytes } from './inputs.js';

export interface Request extends Control {
  /** A file from `tacit ring build`. The last one stays loaded. */
  ring: Bytes;
  slot: bigint | number;
  /** The slot's 32-byte RANDAO mix. */
  randao: Exclude<Bytes, string>;
  /** The 32-byte genesis validators root; mainnet's by default. */
  genesis?: Exclude<Bytes, string>;
  message: Bytes;
  signature: Bytes;
}

/** Gives the key image of a signature that holds, and else throws. Two messages under one in a slot are an equivocation. */
export async function verify(request: Request): Promise<{ keyImage: Uint8Array<ArrayBuffer> }> {
  const parameters = [
    await read('ring', request.ring),
    integer('slot', request.slot, [0n, 2n ** 64n - 1n]),
    await read('randao', request.randao),
    await readIfGiven('genesis', request.genesis),
    await read('message', request.message),
    await read('signature', request.signature),
  ];
  const [keyImage] = await call('ring', 'verify', parameters, request);
  return { keyImage };
}
