// The group, the bytes and the transcript that both specifications use.
import { mulAddUnsafe, pippenger } from '@noble/curves/abstract/curve.js';
import { ristretto255 } from '@noble/curves/ed25519.js';
import { blake3 } from '@noble/hashes/blake3.js';

const { Point } = ristretto255;

export const EMPTY = Buffer.alloc(0);

/** A failed check, as opposed to a fault in this program or its machine. */
export class Rejection extends Error {}

export function check(holds, failure) {
  if (!holds) throw new Rejection(failure);
}

export const range = (length, item) => Array.from({ length }, (_, i) => item(i));
export const cut = (list, size) => range(list.length / size, (i) => list.slice(i * size, (i + 1) * size));

// Scalars

export const mod = (x) => Point.Fn.create(x);
export const inverse = (x) => Point.Fn.inv(mod(x));
export const dot = (a, b) => mod(a.reduce((sum, x, i) => sum + x * b[i], 0n));

/** x^0 to x^(count − 1). */
export function powers(x, count) {
  const list = [1n];
  while (list.length < count) list.push(mod(list.at(-1) * x));
  return list;
}

// Points

export const { BASE: B, ZERO: IDENTITY } = Point;

/** The terms of ⟨scalars, points⟩, each a scalar and a point. */
export const terms = (scalars, points) => scalars.map((scalar, i) => [scalar, points[i]]);

export function sum(list) {
  const multiply = list.length < 64 ? mulAddUnsafe : pippenger;
  return multiply(Point, list.map(([, point]) => point), list.map(([scalar]) => mod(scalar)));
}

// Bytes

export const hash = (...parts) => Buffer.from(blake3(Buffer.concat(parts)));
export const toInteger = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);
export const toBytes = (x, size) => Buffer.from(x.toString(16).padStart(2 * size, '0'), 'hex').reverse();
export const encode = (points) => Buffer.concat(points.map((point) => point.toBytes()));
export const header = (kind) => Buffer.of(0x89, 0x54, 0x43, 0x54, kind, 1);

/** The point that these bytes encode, if any. */
export function decode(bytes) {
  try {
    return Point.fromBytes(bytes);
  } catch {
    return undefined;
  }
}

export function toPoints(bytes) {
  const points = cut(bytes, 32).map(decode);
  check(points.every(Boolean), 'a point is not in the group');
  return points;
}

export function toScalars(bytes) {
  const scalars = cut(bytes, 32).map(toInteger);
  check(scalars.every((x) => x === mod(x)), 'a scalar is not below the order');
  return scalars;
}

/** Reads what follows the header of a file of one kind. */
export class Reader {
  constructor(bytes, kind) {
    this.bytes = Buffer.from(bytes);
    this.at = 0;
    check(this.take(6).equals(header(kind)), `the header is not that of kind ${kind}, version 1`);
  }

  take(size) {
    check(this.at + size <= this.bytes.length, 'the file has too few bytes');
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  number() {
    return this.take(4).readUInt32LE();
  }

  /** The bytes of a list whose items have this size. */
  list(size = 1) {
    return this.take(size * this.number());
  }

  /** All that has been read. */
  before() {
    return this.bytes.subarray(0, this.at);
  }

  end() {
    check(this.at === this.bytes.length, 'the file has too many bytes');
  }
}

export class Transcript {
  constructor(protocol) {
    this.hasher = blake3.create({ context: Buffer.from(protocol) });
  }

  event(type, label, data) {
    const body = data.length >= 1024 ? blake3(data) : data;
    this.hasher.update(Buffer.concat([Buffer.of(type, label.length), Buffer.from(label), toBytes(data.length, 8), body]));
  }

  /** `data` is bytes or text. Returns the bytes. */
  absorb(label, data) {
    const bytes = Buffer.from(data);
    this.event(0, label, bytes);
    return bytes;
  }

  draw(label, size) {
    this.event(1, label, EMPTY);
    return Buffer.from(this.hasher.clone().xof(size));
  }
}
