// A client of the relayer. It trusts nothing that it is told.

import type { Control } from './calls.js';
import { CLAIM, readClaim, systemOf, Verifier } from './circuits.js';
import { TacitError } from './errors.js';
import { CONTROL, integer, only, readIfGiven, text, toHex, type Bytes } from './inputs.js';
import type { File } from './messages.js';

export interface Request extends Control {
  url: string | URL;
  /** A `wrap` proof, or a Groth16 proof to be put in a batch. */
  proof: Bytes;
  public: Bytes;
  context?: Bytes;
  /** Your own copy of the verifying key. Without one, you learn only that the result holds under the key that the relayer shows. */
  key?: Bytes | URL;
  /** It is sent only over https or to loopback. */
  token?: string;
  /** How long it tries while the relayer is away or busy: ten minutes by default. */
  timeoutMs?: number;
}

export interface Relayed {
  /** The Groth16 proof, which has been checked. */
  proof: File;
  job: string;
  /** Its batch and its place there, if it has them yet. */
  batch?: number;
  place?: number;
}

interface Job {
  id: string;
  state: 'queued' | 'proving' | 'failed' | 'done';
  cause?: string;
  proof?: string;
  batch?: number | null;
  place?: number | null;
}

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [100, 1000];

const toBase64 = (bytes: File): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
const fromBase64 = (encoded: string): File => Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));

class Client {
  private pauseMs = FIRST_PAUSE_MS;
  private readonly start = performance.now();
  standing = 'there was no answer';

  constructor(
    private readonly request: Request,
    private readonly signal: AbortSignal,
  ) {}

  /** The answer, or nothing for a job that it does not know. It asks again for as long as the relayer is away or busy. */
  async ask<T>(path: string, body?: string): Promise<T | undefined> {
    const { url, token } = this.request;
    const headers = { ...(token && { authorization: `Bearer ${token}` }), ...(body && { 'content-type': 'application/json' }) };
    for (;;) {
      const response = await fetch(String(url).replace(/\/*$/, path), { method: body ? 'POST' : 'GET', body, headers, redirect: 'error', signal: this.signal }).catch(String);
      const status = typeof response === 'string' ? 503 : response.status;
      const answer = typeof response === 'string' ? { error: response } : ((await response.json().catch(() => ({}))) as { error?: string } | null);
      const cause = String(answer?.error ?? `status ${status}`);
      if (status < 300) {
        return answer as T;
      } else if (status === 404 && path.startsWith('/v1/jobs/')) {
        return undefined;
      } else if (status < 500 && status !== 408 && status !== 429) {
        throw new TacitError(status === 422 ? 'rejected' : 'input', `the relayer refused: ${cause}`);
      }
      await this.pause(this.signal.aborted ? this.standing : cause);
    }
  }

  async finish(submission: string): Promise<Job> {
    for (let job = await this.ask<Job>('/v1/jobs', submission); ; ) {
      if (job?.state === 'done') {
        return job;
      } else if (job?.state !== 'queued' && job?.state !== 'proving') {
        throw new TacitError('input', job?.state === 'failed' ? `the job failed: ${job.cause}` : "the answer is not a Tacit relayer's");
      }
      this.request.onProgress?.({ phase: job.state === 'queued' ? 'queued' : 'being wrapped', done: 0, steps: 0, elapsedMs: performance.now() - this.start });
      await this.pause(`job ${job.id} is still ${job.state}`);
      // A relayer that has lost its store has lost the job.
      job = (await this.ask<Job>(`/v1/jobs/${encodeURIComponent(job.id)}`)) ?? (await this.ask<Job>('/v1/jobs', submission));
    }
  }

  private async pause(standing: string): Promise<void> {
    this.standing = standing;
    this.signal.throwIfAborted();
    await new Promise((wake) => setTimeout(wake, this.pauseMs));
    this.pauseMs = Math.min(LONGEST_PAUSE_MS, 1.5 * this.pauseMs);
  }
}

async function relayThrough(client: Client, request: Request): Promise<Relayed> {
  const { signal } = request;
  const own = request.key instanceof URL ? request.key : readIfGiven('key', request.key);
  const { proof, public: values, context } = await readClaim(request);
  const system = systemOf(proof) === 'wrap' ? 'wrap' : 'groth16';
  const served = own ? undefined : await client.ask<{ keys?: { system: string; verifying_key: string }[] }>('/v1/keys');
  const keys = own ? [own] : (served?.keys ?? []).filter((key) => key.system === system).map((key) => fromBase64(key.verifying_key));
  let refusal: unknown = new TacitError('input', `the relayer has no ${system} key`);
  // Circuits from files share their names, so several keys may have to be tried.
  for (const key of keys) {
    const verifier = await Verifier.open({ key, signal });
    try {
      const head = JSON.stringify({ key: verifier.description.keyId, context: context && toHex(context), proof: toBase64(proof) });
      const job = await client.finish(`${head.slice(0, -1)},"public":${text(values)}}`).catch((thrown: unknown) => {
        refusal = thrown;
        return thrown instanceof TacitError && keys.length > 1 ? undefined : Promise.reject(thrown);
      });
      if (job) {
        const wrapped = fromBase64(job.proof ?? '');
        const [verdict] = await verifier.verifyEach([{ proof: wrapped, public: values, context }], { signal });
        if (!verdict?.accepted) {
          throw new TacitError('input', `the relayer's proof is false: ${verdict?.error.message}`);
        }
        return { proof: wrapped, job: job.id, batch: job.batch ?? undefined, place: job.place ?? undefined };
      }
    } finally {
      verifier.close();
    }
  }
  throw refusal;
}

/** Sends a proof to a relayer, waits for its Groth16 proof, and checks that. The relayer never learns the secret. */
export async function relay(request: Request, ...surplus: []): Promise<Relayed> {
  only(surplus, request, `url key token timeoutMs ${CLAIM} ${CONTROL}`);
  const { url, token, signal, timeoutMs = 600_000 } = request;
  const { protocol, hostname } = new URL(url, globalThis.location?.href);
  if (token && protocol !== 'https:' && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) {
    throw new TacitError('input', 'the token would cross the network in the clear', "use the relayer's https URL");
  }
  const patience = AbortSignal.timeout(Number(integer('timeoutMs', timeoutMs, [0n, 2n ** 31n - 1n])));
  const client = new Client(request, signal ? AbortSignal.any([signal, patience]) : patience);
  try {
    return await relayThrough(client, request);
  } catch (thrown) {
    if (thrown !== patience.reason) {
      throw thrown;
    }
    throw new TacitError('resources', `gave up after ${timeoutMs} ms: ${client.standing}`, 'the same claim, sent again, waits for the same job');
  }
}
