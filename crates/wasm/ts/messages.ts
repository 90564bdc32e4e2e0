// What passes between a caller and a worker.

export type Module = 'vole' | 'wrap' | 'groth16' | 'range' | 'lattice' | 'ring';

/** Who has to act: `rejected` is a false or malformed proof, and `unsatisfied` a secret that does not fit. */
export type ErrorKind = 'rejected' | 'input' | 'unsatisfied' | 'resources';

export interface Progress {
  /** The name of what is being done. Names may change. */
  phase: string;
  done: number;
  /** Zero for a phase that does not count its steps. */
  steps: number;
}

export interface Call {
  name: string;
  parameters: unknown[];
}

export type Reply =
  | { progress: Progress }
  | { files: Uint8Array<ArrayBuffer>[] }
  | { failure: [kind: ErrorKind, message: string, help?: string] }
  // The module's memory can no longer be trusted.
  | { crash: string };
