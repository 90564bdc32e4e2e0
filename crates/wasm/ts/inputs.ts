import { TacitError } from './errors.js';
import type { Arguments, File } from './messages.js';

/** The contents of a file. A string stands for its UTF-8 bytes, never for a path or for hex. */
export type Bytes = Uint8Array | ArrayBuffer | Blob | string;

/** WebAssembly has 4 GB in all, and work on a file takes several times its size. */
const MAX_BYTES = 2 ** 30;

/** A program's inputs by name, or a Boolean circuit's in order. */
export type Inputs = { readonly [name: string]: Input } | readonly Input[];
export type Input = bigint | number | boolean | string | Uint8Array | Inputs;

/** The fields of a `Control`. */
export const CONTROL = 'signal onProgress';

/**
 * Refuses a call's `surplus` arguments, and any field of `request` that is not among the words of `names`.
 * Every exported call starts with it, since a context or a bound that is dropped would let other proofs pass.
 */
export function only(surplus: unknown[], request: object = {}, names = CONTROL): void {
  const known = names.split(' ');
  const refuse = (cause: string): never => {
    throw new TacitError('input', cause, `the fields here are ${known.join(', ')}`);
  };
  if (surplus.length > 0) {
    throw new TacitError('input', 'too many arguments');
  } else if (Object.prototype.toString.call(request) !== '[object Object]') {
    refuse('expected an object');
  }
  for (const name in request) {
    if (!known.includes(name)) {
      refuse(`${name}: unknown field`);
    }
  }
}

export function isBytes(value: unknown): value is Bytes {
  return typeof value === 'string' || value instanceof Blob || value instanceof ArrayBuffer || value instanceof Uint8Array;
}

/** The JSON of the argument called `name`. It refuses what JSON would change or drop. */
export function toJson(name: string, inputs: unknown): File {
  function exact(this: Record<string, unknown>, key: string): unknown {
    const value = this[key];
    if (typeof value === 'bigint' || typeof value === 'number') {
      const whole = integer(key ? `${name}: ${key}` : name, value);
      return whole < 0n ? `${whole}` : `0x${whole.toString(16)}`;
    }
    const isPlain = value && typeof value === 'object' && [Object.prototype, null].includes(Object.getPrototypeOf(value));
    if (!(isPlain || Array.isArray(value) || value instanceof Uint8Array || ['string', 'boolean'].includes(typeof value))) {
      throw new TacitError('input', `${key ? `${name}: ${key}` : name}: expected an integer, a Boolean, a string, an array or a plain object`);
    }
    return value instanceof Uint8Array ? [...value] : value;
  }
  return new TextEncoder().encode(JSON.stringify(inputs, exact));
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Arguments that no longer change, though a `Blob` among them has yet to be read. */
export type Snapshot = Record<string, Arguments[string] | Blob>;

/** Reads each `Blob`, in place. A caller may reuse its buffers at once, so a call takes its whole snapshot before it first waits. */
export async function settle<T extends Snapshot>(snapshot: T): Promise<{ [Name in keyof T]: Exclude<T[Name], Blob> }> {
  for (const [name, value] of Object.entries(snapshot)) {
    if (value instanceof Blob) {
      (snapshot as Snapshot)[name] = new Uint8Array(await value.arrayBuffer());
    }
  }
  return snapshot as never;
}

/** A copy of the argument called `name`. */
export function read(name: string, bytes: Bytes): File | Blob {
  const source = typeof bytes === 'string' ? new TextEncoder().encode(bytes) : bytes;
  if (!isBytes(source)) {
    throw new TacitError('input', `${name}: expected a Uint8Array, an ArrayBuffer, a Blob or a string`);
  }
  const size = source instanceof Blob ? source.size : source.byteLength;
  if (size > MAX_BYTES) {
    const cause = `${name}: the file has ${size} bytes, and WebAssembly's memory has room for ${MAX_BYTES}`;
    throw new TacitError('resources', cause, 'use the tacit command');
  }
  if (source instanceof Blob) {
    return source;
  }
  return new Uint8Array(source instanceof ArrayBuffer ? new Uint8Array(source) : source);
}

export function readIfGiven(name: string, bytes?: Bytes): File | Blob | undefined {
  return bytes === undefined ? undefined : read(name, bytes);
}

/** The command reads a context as hex, so a string that it would take could mean either. */
export function readContext(context?: Bytes): File | Blob | undefined {
  if (typeof context === 'string' && /^(0x[0-9a-f]*|([0-9a-f]{2})+)$/i.test(context.trim())) {
    const help = 'pass a Uint8Array: of the bytes that the hex stands for, or from TextEncoder';
    throw new TacitError('input', 'context: this string is ambiguous, since it could be text or hex', help);
  }
  return readIfGiven('context', context);
}

/** A claim may be a stranger's object, so it cannot replace the context that its verifier has set. */
export function claimContext(own: File | undefined, pinned: File | undefined): File | undefined {
  if (own && pinned && own.join() !== pinned.join()) {
    throw new TacitError('input', "a claim's context differs from the verifier's", 'give the context in just one of the two places');
  }
  return own ?? pinned?.slice();
}

/** A number that is too large to be exact is refused, not rounded. */
export function integer(name: string, value: bigint | number, [min, max]: [bigint?, bigint?] = []): bigint {
  if (typeof value !== 'bigint' && !Number.isSafeInteger(value)) {
    throw new TacitError('input', `${name}: expected a bigint, or a whole number below 2^53`);
  }
  if (value < (min ?? value) || value > (max ?? value)) {
    throw new TacitError('input', `${name}: it must be from ${min} to ${max}`);
  }
  return BigInt(value);
}

export function choice(name: string, value?: string): string | undefined {
  if (value !== undefined && typeof value !== 'string') {
    throw new TacitError('input', `${name}: expected a string`);
  }
  return value;
}

export function text(file?: Uint8Array): string {
  return new TextDecoder().decode(file);
}
