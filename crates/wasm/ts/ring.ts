import { callOnce, type Control } from './calls.js';
import { CONTROL, integer, only, read, readIfGiven, type Bytes } from './inputs.js';
import type { File } from './messages.js';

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
export async function verify(request: Request, ...surplus: []): Promise<{ keyImage: File }> {
  only(surplus, request, `ring slot randao genesis message signature ${CONTROL}`);
  const all = {
    ring: read('ring', request.ring),
    slot: integer('slot', request.slot, [0n, 2n ** 64n - 1n]),
    randao: read('randao', request.randao),
    genesis: readIfGiven('genesis', request.genesis),
    message: read('message', request.message),
    signature: read('signature', request.signature),
  };
  return { keyImage: (await callOnce('ring', 'verify', all, request))[0]! };
}
