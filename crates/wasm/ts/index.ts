export type { Control } from './calls.js';
export { prove, verify, type Proven, type Subject } from './circuits.js';
export { TacitError } from './errors.js';
export type { Bytes } from './inputs.js';
export * as lattice from './lattice.js';
export type { ErrorKind, Progress } from './messages.js';
export * as range from './range.js';
export * as ring from './ring.js';
