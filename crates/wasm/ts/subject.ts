// What proofs are about, as the workers are told of it.

import { call, Elsewhere, forget, type Control, type Work } from './calls.js';
import { fetchKey } from './download.js';
import { TacitError } from './errors.js';
import { choice, integer, read, readIfGiven, settle, text, toHex, type Bytes } from './inputs.js';
import type { Arguments, File, Module } from './messages.js';

export type System = 'vole' | 'whir' | 'qesa' | 'honk-ipa' | 'wrap' | (string & {});

/** What is claimed: a statement, or the key that was made for one. */
export type Subject = {
  /** Binds a proof to its use. */
  context?: Bytes;
  /** The module that `circom --wasm` writes, which turns inputs into a witness. A verifier needs none. */
  program?: Exclude<Bytes, string>;
  /** Multiplies the limits on a program's steps and memory. */
  budget?: number;
} & (
  | {
      /** A built-in name such as `sha256:55`, or the bytes of a Noir program, a `.r1cs` or a Bristol file. */
      statement: Bytes;
      /** By default `vole` for a statement on bits, and else `whir`. A verifier accepts any unless this is given. */
      system?: System;
      profile?: 'fast' | 'small';
      /** The inputs of a Bristol circuit that are not secret, counted from 0. */
      publicInputs?: number[];
      key?: undefined;
    }
  | {
      /** One of Tacit's keys, a `.zkey`, or to verify a `verification_key.json`. A `URL` is fetched as by `fetchKey`. */
      key: Bytes | URL;
      statement?: undefined;
      system?: undefined;
      profile?: undefined;
      publicInputs?: undefined;
    }
);

export interface Description {
  /** A built-in statement's name, or the kind of a file's. */
  statement: string;
  /** A prover's, or a key's. */
  system?: System;
  /** A verifier's key's, in hex. */
  keyId?: string;
  /** The name of each public value, if they have names. */
  publicNames: string[];
}

const WORD = [0n, 2n ** 32n - 1n] as [bigint, bigint];
let lastId = 0;

export async function readSubject(subject: Subject & Control): Promise<Arguments> {
  const { statement, key, system, profile, publicInputs, program, budget, signal, onProgress } = subject;
  if ((key === undefined) === (statement === undefined)) {
    throw new TacitError('input', 'give either a statement or a key');
  } else if (key !== undefined && [system, profile, publicInputs].some(Boolean)) {
    throw new TacitError('input', 'a key fixes the system, the profile and the public inputs; leave them out');
  }
  // A Noir program that was read as text is no name.
  const isName = typeof statement === 'string' && !statement.trimStart().startsWith('{');
  const snapshot = {
    key: key instanceof URL ? undefined : readIfGiven('key', key),
    name: isName ? statement : undefined,
    statement: isName || statement === undefined ? undefined : read('statement', statement),
    system: choice('system', system),
    profile: choice('profile', profile),
    publicInputs: publicInputs?.map((place) => integer('publicInputs', place, WORD)).join(),
    program: readIfGiven('program', program),
    budget: budget === undefined ? undefined : integer('budget', budget, [1n, WORD[1]]),
  };
  return settle(key instanceof URL ? { ...snapshot, key: await fetchKey(key.href, { signal, onProgress }) } : snapshot);
}

/** A subject that the workers open when they first need it. They keep it only if it is reusable. */
export class Opened {
  private readonly id?: number;
  /** The small modules that lack it. */
  private readonly lacking = new Set<Module>();
  private readonly holders = new Set<Module>();
  private isClosed = false;

  constructor(
    private readonly role: 'prover' | 'verifier',
    private readonly source: Arguments,
    isReusable: boolean,
  ) {
    this.id = isReusable ? ++lastId : undefined;
  }

  /** The smallest module that may do, where `system` is that of a proof. */
  moduleFor(system?: string): Module {
    const { key, program, statement } = this.source;
    const isProgram = this.role === 'prover' && program !== undefined;
    const isOnBits = typeof statement !== 'object' || !/^\s*(\{|r1cs)/.test(text(statement.subarray(0, 64)));
    const wanted = this.source.system ?? system ?? (isOnBits && 'vole');
    const small = key ? 'keys' : (['vole', 'wrap'] as const).find((own) => own === wanted);
    return small && !isProgram && !this.lacking.has(small) ? small : 'circuits';
  }

  async call(work: Omit<Work, 'module'>, system?: string): Promise<File[]> {
    if (this.isClosed) {
      throw new TacitError('input', `the ${this.role} has been closed`);
    }
    const module = this.moduleFor(system);
    const subject = { id: this.id, arguments: { ...this.source, role: this.role } };
    this.holders.add(module);
    try {
      return await call({ ...work, module, subject, isCheck: this.role === 'verifier' });
    } catch (thrown) {
      if (!(thrown instanceof Elsewhere)) {
        throw thrown;
      }
      this.lacking.add(module);
      return this.call(work, system);
    }
  }

  async describe({ signal, onProgress }: Control): Promise<Description> {
    const [statement, system, keyId, ...names] = await this.call({ name: 'describe', arguments: {}, signal, onProgress });
    return { statement: text(statement), system: text(system) || undefined, keyId: toHex(keyId!) || undefined, publicNames: names.map(text) };
  }

  close(): void {
    this.isClosed = true;
    this.holders.forEach((module) => forget(module, this.role === 'verifier', this.id!));
  }
}
