// What passes between a caller and its workers.

export type Module = 'vole' | 'wrap' | 'keys' | 'circuits' | 'range' | 'lattice' | 'ring' | 'election';

/** Who has to act: `rejected` is a false or malformed proof, and `unsatisfied` a secret that does not fit. */
export type ErrorKind = 'rejected' | 'input' | 'unsatisfied' | 'resources';

export interface Progress {
  /** The name of what is being done, or '' between phases. Names may change. */
  phase: string;
  done: number;
  /** Zero for a phase that does not count its steps. */
  steps: number;
  /** Since the work began, by the clock of whoever does it. */
  elapsedMs: number;
}

export type File = Uint8Array<ArrayBuffer>;
export type Arguments = Record<string, File | string | number | bigint | undefined>;

export interface Call {
  arguments: Arguments;
  /** How many other workers it may share its work with. */
  helpers: number;
  isFollowed: boolean;
}

/** A worker's first message. With a port it is the helper of the leader at the other end. */
export interface Start {
  compiled: WebAssembly.Module;
  leader?: MessagePort;
}

export type Reply =
  | { progress: Progress }
  // The leader needs one more helper, at this port.
  | { helper: MessagePort }
  | { files: File[]; isFailure: boolean }
  // The module's memory can no longer be trusted.
  | { crash: string };
