import { callOnce, demand, verdicts, wiping, type Control, type Verdict } from './calls.js';
import { TacitError } from './errors.js';
import { claimContext, CONTROL, isBytes, only, read, readContext, readIfGiven, settle, text, toJson, type Bytes, type Inputs } from './inputs.js';
import type { Arguments, File } from './messages.js';
import { Opened, readSubject, type Description, type Subject } from './subject.js';

export interface Job {
  /** A hash's message, a circuit's inputs as an object or an array, or the file that the command would take. */
  secret: Bytes | Inputs;
  /** It takes the place of the subject's. */
  context?: Bytes;
}

export interface Claim {
  proof: Bytes;
  public: Bytes;
  /** It may not differ from a verifier's, if that has one. */
  context?: Bytes;
}

export interface Proven {
  proof: File;
  /** The public file, as JSON. */
  public: string;
  /** A Groth16 proof as snarkjs's `proof.json`. */
  proofJson?: string;
}

const SUBJECT = `statement key system profile publicInputs program budget context ${CONTROL}`;
const JOB = 'secret context';
/** A `Proven` or a `Relayed` may be spread into a claim, which then has fields that say nothing about what is claimed. */
const EVIDENCE = 'proof public proofJson job batch place';
export const CLAIM = `${EVIDENCE} context`;

/** The start of the header of a proof in each system that has a module of its own. */
const HEADERS = { vole: '137,84,67,84,1', wrap: '137,84,67,84,5' };
const unused = new FinalizationRegistry<Opened>((opened) => opened.close());

export function systemOf(proof: File): string {
  return Object.entries(HEADERS).find(([, header]) => proof.subarray(0, 5).join() === header)?.[0] ?? 'another';
}

async function readJob({ secret, context }: Job): Promise<{ secret: File; isObject?: number; context?: File }> {
  const isObject = typeof secret === 'object' && !isBytes(secret);
  return settle({ secret: isObject ? toJson('secret', secret) : read('secret', secret as Bytes), isObject: isObject ? 1 : undefined, context: readContext(context) });
}

export async function readClaim(claim: Claim): Promise<{ proof: File; public: File; context?: File }> {
  return settle({ proof: read('proof', claim.proof), public: read('public', claim.public), context: readContext(claim.context) });
}

async function proveOne(opened: Opened, job: Arguments, { signal, onProgress }: Control, isAlone = false): Promise<Proven> {
  const [proof, values, json] = await wiping(job, opened.call({ name: 'prove', arguments: job, signal, onProgress, isAlone }));
  return { proof: proof!, public: text(values), ...(json && { proofJson: text(json) }) };
}

async function verifyAll(opened: Opened, pinned: File | undefined, claims: Awaited<ReturnType<typeof readClaim>>[], { signal, onProgress }: Control): Promise<Verdict[]> {
  const all: Arguments = {};
  const systems = new Set<string>();
  for (const [place, { proof, public: values, context }] of claims.entries()) {
    // A file that is no proof of ours is refused by any module.
    systems.add(proof[0] === 137 ? systemOf(proof) : '');
    Object.assign(all, { [`proof.${place}`]: proof, [`public.${place}`]: values, [`context.${place}`]: claimContext(context, pinned) });
  }
  systems.delete('');
  return verdicts(await opened.call({ name: 'verify', arguments: all, signal, onProgress }, systems.size > 1 ? 'another' : [...systems][0]));
}

/** Proves a claim. */
export async function prove(request: Subject & Job & Control, ...surplus: []): Promise<Proven> {
  only(surplus, request, `secret ${SUBJECT}`);
  const [subject, job] = await Promise.all([readSubject(request), readJob(request)]);
  return proveOne(new Opened('prover', subject, false), job, request);
}

/** Resolves if the proof holds, and else throws a {@link TacitError} of kind `rejected`. */
export async function verify(request: Subject & Claim & Control, ...surplus: []): Promise<void> {
  only(surplus, request, `${EVIDENCE} ${SUBJECT}`);
  const [subject, claim] = await Promise.all([readSubject(request), readClaim(request)]);
  demand(await verifyAll(new Opened('verifier', subject, false), undefined, [claim], request));
}

abstract class Reusable {
  protected constructor(
    protected readonly opened: Opened,
    protected readonly context: File | undefined,
    readonly description: Description,
  ) {
    unused.register(this, opened);
  }

  protected static async start(role: 'prover' | 'verifier', subject: Subject & Control): Promise<[Opened, File | undefined, Description]> {
    const snapshot = { context: readContext(subject.context) };
    const opened = new Opened(role, await readSubject(subject), true);
    return [opened, (await settle(snapshot)).context, await opened.describe(subject)];
  }

  /** Frees its memory in the workers now, and not when it is collected. */
  close(...surplus: []): void {
    only(surplus);
    this.opened.close();
  }
}

/** A statement or a proving key that is read just once, for any number of proofs. */
export class Prover extends Reusable {
  static async open(subject: Subject & Control, ...surplus: []): Promise<Prover> {
    only(surplus, subject, SUBJECT);
    return new Prover(...(await this.start('prover', subject)));
  }

  async prove(job: Job & Control, ...surplus: []): Promise<Proven> {
    only(surplus, job, `${JOB} ${CONTROL}`);
    return this.run(job, job, false);
  }

  /** For each job its proof, or its error. A job runs on each core. */
  async proveEach(jobs: Job[], control: Pick<Control, 'signal'> = {}, ...surplus: []): Promise<(Proven | TacitError)[]> {
    only(surplus, control, 'signal');
    const { signal } = control;
    const ownError = (thrown: unknown): TacitError => {
      if (signal?.aborted || !(thrown instanceof TacitError)) {
        throw thrown;
      }
      return thrown;
    };
    const proveJob = async (job: Job): Promise<Proven> => {
      only([], job, JOB);
      return this.run(job, { signal }, jobs.length > 1);
    };
    return Promise.all(jobs.map((job) => proveJob(job).catch(ownError)));
  }

  private async run(job: Job, control: Control, isAlone: boolean): Promise<Proven> {
    const own = await readJob(job);
    return proveOne(this.opened, { ...own, context: own.context ?? this.context?.slice() }, control, isAlone);
  }
}

/** A statement or a key that is read just once, for any number of checks. */
export class Verifier extends Reusable {
  static async open(subject: Subject & Control, ...surplus: []): Promise<Verifier> {
    only(surplus, subject, SUBJECT);
    return new Verifier(...(await this.start('verifier', subject)));
  }

  /** Resolves if the proof holds, and else throws. */
  async verify(claim: Claim & Control, ...surplus: []): Promise<void> {
    only(surplus, claim, `${CLAIM} ${CONTROL}`);
    demand(await verifyAll(this.opened, this.context, [await readClaim(claim)], claim));
  }

  /** The verdict on each claim. Those that can are checked as one sum. */
  async verifyEach(claims: Claim[], control: Control = {}, ...surplus: []): Promise<Verdict[]> {
    only(surplus, control);
    claims.forEach((claim) => only([], claim, CLAIM));
    return verifyAll(this.opened, this.context, await Promise.all(claims.map(readClaim)), control);
  }
}

export interface Setup extends Control {
  statement: Bytes;
  publicInputs?: number[];
  /** `groth16` by default. */
  system?: 'groth16' | 'honk-kzg' | 'wrap' | (string & {});
  /** A ceremony's powers, for `honk-kzg`. */
  ptau?: Bytes;
}

/** Makes keys. **Whoever ran this can forge proofs under them**, unless they are `honk-kzg`'s from a `ptau`. */
export async function setup(request: Setup, ...surplus: []): Promise<{ provingKey: File; verifyingKey: File }> {
  only(surplus, request, `statement publicInputs system ptau ${CONTROL}`);
  const all = { ptau: readIfGiven('ptau', request.ptau), ...(await readSubject(request)) };
  const [provingKey, verifyingKey] = await callOnce('circuits', 'setup', all, request);
  return { provingKey: provingKey!, verifyingKey: verifyingKey! };
}

export type Role = 'statement' | 'proving key' | 'verifying key' | 'program' | 'witness' | 'proof' | 'public' | 'other' | 'unknown';

/** What a file is for, by its content, and what it is in words. Plain text and a Bristol circuit are `unknown`. */
export async function identify(file: Bytes, control: Control = {}, ...surplus: []): Promise<{ role: Role; description?: string }> {
  only(surplus, control);
  const start = read('file', file instanceof Blob ? file.slice(0, 2 ** 20) : file);
  const [role, description] = await callOnce('vole', 'identify', { file: start }, control);
  return { role: text(role) as Role, description: description && text(description) };
}
