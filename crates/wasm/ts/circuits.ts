import { callOnce, demand, verdicts, wiping, type Control, type Verdict } from './calls.js';
import { TacitError } from './errors.js';
import { choice, isBytes, read, readContext, readIfGiven, text, toJson, type Bytes, type Inputs } from './inputs.js';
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
  /** It takes the place of the subject's. */
  context?: Bytes;
}

export interface Proven {
  proof: File;
  /** The public file, as JSON. */
  public: string;
  /** A Groth16 proof as snarkjs's `proof.json`. */
  proofJson?: string;
}

/** The start of the header of a proof in each system that has a module of its own. */
const HEADERS = { vole: '137,84,67,84,1', wrap: '137,84,67,84,5' };
const unused = new FinalizationRegistry<Opened>((opened) => opened.close());

export function systemOf(proof: File): string {
  return Object.entries(HEADERS).find(([, header]) => proof.subarray(0, 5).join() === header)?.[0] ?? 'another';
}

/** A job's own context, or else the one that was read for its subject. */
async function contextOf(own: Bytes | undefined, shared?: File): Promise<File | undefined> {
  return (await readContext(own)) ?? shared?.slice();
}

async function proveOne(opened: Opened, shared: File | undefined, job: Job, { signal, onProgress }: Control, isAlone = false): Promise<Proven> {
  const isObject = typeof job.secret === 'object' && !isBytes(job.secret);
  const secret = isObject ? toJson('secret', job.secret) : await read('secret', job.secret as Bytes);
  const own = { secret, isObject: isObject ? 1 : undefined, context: await contextOf(job.context, shared) };
  const [proof, values, json] = await wiping(own, opened.call({ name: 'prove', arguments: own, signal, onProgress, isAlone }));
  return { proof: proof!, public: text(values), ...(json && { proofJson: text(json) }) };
}

async function verifyAll(opened: Opened, shared: File | undefined, claims: Claim[], { signal, onProgress }: Control): Promise<Verdict[]> {
  const all: Arguments = {};
  const systems = new Set<string>();
  for (const [place, claim] of claims.entries()) {
    const proof = await read('proof', claim.proof);
    // A file that is no proof of ours is refused by any module.
    systems.add(proof[0] === 137 ? systemOf(proof) : '');
    Object.assign(all, { [`proof.${place}`]: proof, [`public.${place}`]: await read('public', claim.public), [`context.${place}`]: await contextOf(claim.context, shared) });
  }
  systems.delete('');
  return verdicts(await opened.call({ name: 'verify', arguments: all, signal, onProgress }, systems.size > 1 ? 'another' : [...systems][0]));
}

/** Proves a claim. */
export async function prove(request: Subject & Job & Control): Promise<Proven> {
  return proveOne(new Opened('prover', await readSubject(request), false), undefined, request, request);
}

/** Resolves if the proof holds, and else throws a {@link TacitError} of kind `rejected`. */
export async function verify(request: Subject & Claim & Control): Promise<void> {
  demand(await verifyAll(new Opened('verifier', await readSubject(request), false), undefined, [request], request));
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
    const [opened, context] = [new Opened(role, await readSubject(subject), true), await readContext(subject.context)];
    return [opened, context, await opened.describe(subject)];
  }

  /** Frees its memory in the workers now, and not when it is collected. */
  close(): void {
    this.opened.close();
  }
}

/** A statement or a proving key that is read just once, for any number of proofs. */
export class Prover extends Reusable {
  static async open(subject: Subject & Control): Promise<Prover> {
    return new Prover(...(await this.start('prover', subject)));
  }

  prove(job: Job & Control): Promise<Proven> {
    return proveOne(this.opened, this.context, job, job);
  }

  /** For each job its proof, or its error. A job runs on each core. */
  async proveEach(jobs: Job[], { signal }: Pick<Control, 'signal'> = {}): Promise<(Proven | TacitError)[]> {
    const ownError = (thrown: unknown): TacitError => {
      if (signal?.aborted || !(thrown instanceof TacitError)) {
        throw thrown;
      }
      return thrown;
    };
    return Promise.all(jobs.map((job) => proveOne(this.opened, this.context, job, { signal }, jobs.length > 1).catch(ownError)));
  }
}

/** A statement or a key that is read just once, for any number of checks. */
export class Verifier extends Reusable {
  static async open(subject: Subject & Control): Promise<Verifier> {
    return new Verifier(...(await this.start('verifier', subject)));
  }

  /** Resolves if the proof holds, and else throws. */
  async verify(claim: Claim & Control): Promise<void> {
    demand(await this.verifyEach([claim], claim));
  }

  /** The verdict on each claim. Those that can are checked as one sum. */
  verifyEach(claims: Claim[], control: Control = {}): Promise<Verdict[]> {
    return verifyAll(this.opened, this.context, claims, control);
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
export async function setup({ ptau, system, ...request }: Setup): Promise<{ provingKey: File; verifyingKey: File }> {
  const all = { ...(await readSubject(request)), system: choice('system', system), ptau: await readIfGiven('ptau', ptau) };
  const [provingKey, verifyingKey] = await callOnce('circuits', 'setup', all, request);
  return { provingKey: provingKey!, verifyingKey: verifyingKey! };
}

export type Role = 'statement' | 'proving key' | 'verifying key' | 'program' | 'witness' | 'proof' | 'public' | 'other' | 'unknown';

/** What a file is for, by its content, and what it is in words. Plain text and a Bristol circuit are `unknown`. */
export async function identify(file: Bytes, control: Control = {}): Promise<{ role: Role; description?: string }> {
  const start = await read('file', file instanceof Blob ? file.slice(0, 2 ** 20) : file);
  const [role, description] = await callOnce('vole', 'identify', { file: start }, control);
  return { role: text(role) as Role, description: description && text(description) };
}
