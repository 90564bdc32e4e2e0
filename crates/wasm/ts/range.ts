import { callOnce, demand, verdicts, type Control, type Verdict } from './calls.js';
import { TacitError } from './errors.js';
import { choice, claimContext, CONTROL, integer, only, read, readContext, settle, text, toHex, toJson, type Bytes, type Snapshot } from './inputs.js';
import type { File } from './messages.js';

/** The values of so many bits, or those from `min` to `max` inclusive. */
export type Interval = { bits: number; min?: undefined; max?: undefined } | { min: bigint | number; max: bigint | number; bits?: undefined };

export type Options = Interval & Control & { system?: 'digits' | 'qesa' | 'qesa-short' | 'bulletproofs'; context?: Bytes };

/** A Pedersen commitment, in hex. */
export type Commitment = string;

/** The value and the blinding are secret. */
export interface Opening {
  value: bigint;
  blinding: bigint;
  commitment: Commitment;
}

/** An integer gets a fresh blinding. */
export type Value = bigint | number | { value: bigint | number; blinding: bigint };

export interface Committed {
  proof: File;
  commitments: Commitment[];
  openings: Opening[];
}

/** The command's files. */
export interface Proven {
  proof: File;
  /** The commitments, as JSON. */
  public: string;
  /** The values and their blindings, as JSON. They are secret. */
  openings: string;
}

export type Claim = { proof: Bytes; context?: Bytes } & ({ commitments: Commitment[]; public?: undefined } | { public: Bytes; commitments?: undefined });

const OPTIONS = `bits min max system context ${CONTROL}`;
const BALANCE = `inputs outputs fee bits context ${CONTROL}`;
/** A prover's result may be spread into a claim, whose `openings` are then left alone. */
const EVIDENCE = 'proof commitments public openings';

function start(options: Options): Snapshot {
  if (options.bits !== undefined && (options.min ?? options.max) !== undefined) {
    throw new TacitError('input', 'give either bits, or both min and max');
  }
  const [min, max] = options.bits === undefined ? [integer('min', options.min), integer('max', options.max)] : [0n, 2n ** integer('bits', options.bits, [1n, 252n]) - 1n];
  return { min, max, system: choice('system', options.system), context: readContext(options.context) };
}

function readValues(name: string, values: unknown[]): File {
  const file = toJson(name, values);
  Object.values(values).forEach((value) => typeof value === 'object' && only([], value!, 'value blinding commitment'));
  return file;
}

function toOpenings(commitments?: File, openings?: File): Opening[] {
  const list = (JSON.parse(text(commitments)) as { commitments: Commitment[] }).commitments;
  const pairs = JSON.parse(text(openings)) as { value: string; blinding: string }[];
  return pairs.map(({ value, blinding }, place) => ({ value: BigInt(value), blinding: BigInt(blinding), commitment: list[place]! }));
}

const commitmentsOf = (openings: Opening[]): Commitment[] => openings.map(({ commitment }) => commitment);

/** Commits to `values`, and proves that they lie in an interval. */
export function prove(request: Options & { values: Value[] }): Promise<Committed>;
/** The same on the command's files. `secret` may also be an earlier proof's `openings`. */
export function prove(request: Options & { secret: (bigint | number)[] | Bytes }): Promise<Proven>;
export async function prove(request: Options & { values?: Value[]; secret?: (bigint | number)[] | Bytes }, ...surplus: []): Promise<Committed | Proven> {
  only(surplus, request, `values secret ${OPTIONS}`);
  const { values, secret } = request;
  if ((values === undefined) === (secret === undefined)) {
    throw new TacitError('input', 'give either values, or a secret');
  }
  const file = values ? readValues('values', values) : Array.isArray(secret) ? toJson('secret', secret) : read('secret', secret!);
  const [proof, commitments, opened] = await callOnce('range', 'prove', { ...start(request), secret: file, isObject: values && 1 }, request);
  if (!values) {
    return { proof: proof!, public: text(commitments), openings: text(opened) };
  }
  const openings = toOpenings(commitments, opened);
  return { proof: proof!, commitments: commitmentsOf(openings), openings };
}

/** Resolves if the proof holds, and else throws. */
export async function verify(request: Options & Claim, ...surplus: []): Promise<void> {
  only(surplus, request, `${EVIDENCE} ${OPTIONS}`);
  demand(await verifyAll(request, [request]));
}

/** The verdict on each claim, which may have its own context if the request has none. They are checked as one sum. */
export async function verifyEach(request: Options & { claims: Claim[] }, ...surplus: []): Promise<Verdict[]> {
  only(surplus, request, `claims ${OPTIONS}`);
  request.claims.forEach((claim) => only([], claim, `${EVIDENCE} context`));
  return verifyAll(request, request.claims);
}

async function verifyAll(request: Options, claims: Claim[]): Promise<Verdict[]> {
  const all = start(request);
  for (const [place, claim] of claims.entries()) {
    if ((claim.commitments === undefined) === (claim.public === undefined)) {
      throw new TacitError('input', 'give either commitments, or a public file');
    }
    all[`public.${place}`] = claim.commitments ? toJson('commitments', { commitments: claim.commitments }) : read('public', claim.public);
    all[`proof.${place}`] = read('proof', claim.proof);
    all[`context.${place}`] = readContext(claim.context);
  }
  const [count, files] = [claims.length, (await settle(all)) as Record<string, File | undefined>];
  for (let place = 0; place < count; place++) {
    files[`context.${place}`] = claimContext(files[`context.${place}`], files.context);
  }
  return verdicts(await callOnce('range', 'verify', files, request));
}

/** Commits to a value, with no proof. */
export async function commit(value: Value, control: Control = {}, ...surplus: []): Promise<Opening> {
  only(surplus, control);
  return toOpenings(...(await callOnce('range', 'commit', { secret: readValues('value', [value]), isObject: 1 }, control)))[0]!;
}

type Same<T> = T extends Commitment ? Commitment : Opening;

/** The sum of multiples of commitments, or of openings. */
export async function combine<T extends Commitment | Opening>(terms: [factor: bigint | number, term: T][], control: Control = {}, ...surplus: []): Promise<Same<T>> {
  only(surplus, control);
  terms.forEach((term) => only(term.slice(2)));
  const list = terms.map(([, term]) => term);
  const areCommitments = typeof list[0] === 'string';
  if (list.length === 0 || !list.every((term) => typeof term === (areCommitments ? 'string' : 'object'))) {
    throw new TacitError('input', 'terms: expected one or more commitments, or one or more openings');
  }
  const all: Snapshot = { terms: areCommitments ? toJson('terms', { commitments: list }) : readValues('terms', list), isObject: 1 };
  terms.forEach(([factor], place) => (all[`factor.${place}`] = integer('factor', factor)));
  const files = await callOnce('range', areCommitments ? 'combineCommitments' : 'combineOpenings', all, control);
  return (areCommitments ? toHex(files[0]!) : toOpenings(...files)[0]) as Same<T>;
}

export async function add<T extends Commitment | Opening>(a: T, b: T, ...surplus: []): Promise<Same<T>> {
  only(surplus);
  return combine([[1, a], [1, b]]);
}

/** Values are modulo the group's order, so only a range proof shows that a difference is not negative. */
export async function subtract<T extends Commitment | Opening>(a: T, b: T, ...surplus: []): Promise<Same<T>> {
  only(surplus);
  return combine([[1, a], [-1, b]]);
}

export async function multiply<T extends Commitment | Opening>(a: T, factor: bigint | number, ...surplus: []): Promise<Same<T>> {
  only(surplus);
  return combine([[factor, a]]);
}

/** The inputs add up to the outputs and the `fee`, and each output has `bits` bits: 64 by default. */
export interface Balance extends Control {
  fee?: bigint | number;
  bits?: number;
  context?: Bytes;
}

function terms({ fee = 0, bits = 64, context }: Balance): Snapshot {
  return { fee: integer('fee', fee, [0n, 2n ** 128n - 1n]), bits: integer('bits', bits, [1n, 128n]), context: readContext(context), isObject: 1 };
}

/** Gives the proof and the commitments that it is about, and the openings of the outputs for their new owners. */
export async function proveBalance(request: Balance & { inputs: Value[]; outputs: Value[] }, ...surplus: []): Promise<{ proof: File; inputs: Commitment[]; outputs: Commitment[]; openings: Opening[] }> {
  only(surplus, request, BALANCE);
  const all = { ...terms(request), inputs: readValues('inputs', request.inputs), outputs: readValues('outputs', request.outputs) };
  const [count, [proof, ...opened]] = [request.inputs.length, await callOnce('range', 'proveBalance', all, request)];
  const inputs = toOpenings(...opened);
  const openings = inputs.splice(count);
  return { proof: proof!, inputs: commitmentsOf(inputs), outputs: commitmentsOf(openings), openings };
}

/** Resolves if the proof holds. Accept as an input only what you have accepted as an output, and only once. */
export async function verifyBalance(request: Balance & { inputs: Commitment[]; outputs: Commitment[]; proof: Bytes }, ...surplus: []): Promise<void> {
  only(surplus, request, `proof openings ${BALANCE}`);
  const [inputs, outputs] = (['inputs', 'outputs'] as const).map((name) => toJson(name, { commitments: request[name] }));
  await callOnce('range', 'verifyBalance', { ...terms(request), inputs, outputs, proof: read('proof', request.proof) }, request);
}
