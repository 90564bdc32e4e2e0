import type { ErrorKind } from './messages.js';

/** Why a call failed, in the command line's words. It never holds a secret. */
export class TacitError extends Error {
  override readonly name = 'TacitError';

  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** The remedy, if one is known. */
    readonly help?: string,
  ) {
    super(message);
  }
}
