// Calls wait in lanes: one for each module, and another for its checks, which so never wait behind a proof.

import { TacitError } from './errors.js';
import { integer, only, settle, text, type Snapshot } from './inputs.js';
import type { Arguments, ErrorKind, File, Module, Progress } from './messages.js';
import { platform } from './platform.js';
import { Team } from './team.js';

export interface Control {
  /** Stops the work at once. The call then throws the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Work extends Control {
  module: Module;
  name: string;
  arguments: Arguments;
  /** Its arguments go only to a worker that does not have it open. */
  subject?: { id?: number; arguments: Arguments };
  isCheck?: boolean;
  /** One of a batch has no helpers, and runs beside the others. */
  isAlone?: boolean;
}

/** A module's answer that another has what it lacks. */
export class Elsewhere extends Error {}

class Lane {
  private readonly waiting: { isAlone: boolean; start(team: Team): void }[] = [];
  private idle: Team[] = [];
  /** For each team at work, whether it is alone. */
  private readonly busy = new Map<Team, boolean>();
  /** The ids of subjects that have been closed while a team may have them. */
  private readonly closing = new Set<number>();

  constructor(private readonly module: Module) {}

  async run({ name, arguments: own, subject, signal, onProgress, isAlone = false }: Work): Promise<File[]> {
    const team = await this.turn(isAlone, signal);
    const abort = (): void => team.close(signal?.reason);
    signal?.addEventListener('abort', abort);
    try {
      signal?.throwIfAborted();
      const id = subject?.id;
      const all = { ...(id !== undefined && team.opened.has(id) ? {} : subject?.arguments), ...own, id, call: name };
      const call = { arguments: all, helpers: isAlone ? 0 : platform.threads - 1, isFollowed: onProgress !== undefined };
      const { files, isFailure } = await team.run(call, onProgress);
      if (isFailure) {
        throw failure(files.slice(-3));
      }
      if (id !== undefined) {
        team.opened.add(id);
      }
      return files;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.busy.delete(team);
      this.idle.unshift(team);
      this.advance();
    }
  }

  /** Frees a subject in the workers, once they are idle. */
  forget(id: number): void {
    this.closing.add(id);
    this.advance();
  }

  private turn(isAlone: boolean, signal?: AbortSignal): Promise<Team> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        this.waiting.splice(this.waiting.indexOf(waiter), 1);
        reject(signal?.reason);
      };
      const start = (team: Team): void => {
        signal?.removeEventListener('abort', abort);
        resolve(team);
      };
      const waiter = { isAlone, start };
      signal?.addEventListener('abort', abort);
      this.waiting.push(waiter);
      this.advance();
    });
  }

  private advance(): void {
    this.idle = this.idle.filter((team) => !team.isClosed);
    const hasRoom = (isAlone: boolean): boolean => this.busy.size === 0 || (isAlone && this.busy.size < platform.threads && [...this.busy.values()].every(Boolean));
    while (this.waiting[0] && hasRoom(this.waiting[0].isAlone)) {
      const [{ isAlone, start }, team] = [this.waiting.shift()!, this.idle.shift() ?? new Team(this.module)];
      this.busy.set(team, isAlone);
      start(team);
    }
    if (this.busy.size === 0) {
      this.idle.splice(1).forEach((team) => team.close());
      const [id] = this.closing;
      if (id !== undefined) {
        this.closing.delete(id);
        const work = { module: this.module, name: 'close', arguments: {}, subject: { id, arguments: {} } };
        void (this.idle[0] ? this.run(work).catch(() => undefined) : this.advance());
      }
    }
  }
}

const lanes: Record<string, Lane> = {};

function laneOf(module: Module, isCheck = false): Lane {
  return (lanes[`${module} ${isCheck}`] ??= new Lane(module));
}

function failure([kind, message, help]: File[]): Error {
  return text(kind) === 'elsewhere' ? new Elsewhere() : new TacitError(text(kind) as ErrorKind, text(message), text(help) || undefined);
}

/** The files that a module gives for a call. */
export function call(work: Work): Promise<File[]> {
  return laneOf(work.module, work.isCheck).run(work);
}

/** Wipes the copies in `secrets` once `work` has ended. */
export function wiping<T>(secrets: Arguments, work: Promise<T>): Promise<T> {
  return work.finally(() => Object.values(secrets).forEach((value) => typeof value === 'object' && value.fill(0)));
}

/** A call that needs no subject. Its arguments are then wiped. */
export async function callOnce(module: Module, name: string, snapshot: Snapshot, { signal, onProgress }: Control): Promise<File[]> {
  const all = await settle(snapshot);
  return wiping(all, call({ module, name, arguments: all, signal, onProgress, isCheck: /^(verify|identify)/.test(name) }));
}

export function forget(module: Module, isCheck: boolean, id: number): void {
  laneOf(module, isCheck).forget(id);
}

export type Verdict = { accepted: true; error?: undefined } | { accepted: false; error: TacitError };

/** From three files for each claim of a batch. */
export function verdicts(files: File[]): Verdict[] {
  const of = (own: File[]): Verdict => (own[0]?.length ? { accepted: false, error: failure(own) as TacitError } : { accepted: true });
  return Array.from({ length: files.length / 3 }, (_, place) => of(files.slice(3 * place, 3 * place + 3)));
}

/** Throws unless there is one verdict, and it accepts. */
export function demand([verdict]: Verdict[]): void {
  if (!verdict?.accepted) {
    throw verdict?.error;
  }
}

/** Sets how many workers share a call or a batch. The default is one for each core, up to eight. */
export function setThreads(threads: number, ...surplus: []): void {
  only(surplus);
  platform.threads = Number(integer('threads', threads, [1n, 64n]));
}
