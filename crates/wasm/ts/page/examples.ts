// What the page can prove, and how it says so.

import { count } from './dom.js';

export const HASHES: Record<string, string> = { sha256: 'SHA-256', 'sha3-256': 'SHA3-256', keccak256: 'Keccak-256', blake2s: 'BLAKE2s' };

export const PROGRAMS = {
  membership: {
    about: 'Show that your key is one of 16 in a list, and not which. The proof has a nullifier, which is the same each time that key is used in one poll, so nobody can vote twice.',
    claim: 'a key in the list with this root, whose nullifier in this poll is the one returned',
  },
  age: {
    about: 'Show that you are old enough, and not when you were born. An issuer has published a credential, which is the hash of your date of birth and a salt.',
    claim: 'the date of birth behind this credential, and that it makes you old enough today',
  },
};
export type Program = keyof typeof PROGRAMS;

/** A list shows so many values. */
const MOST_SHOWN = 64;

export const hashClaim = (hash: string, length: number): string => `${count(length)} bytes with this ${HASHES[hash]} digest`;
export const fileClaim = (name: string): string => `inputs that satisfy ${name} and give these public values`;

/** One of the files that the build has made for an example. */
export async function exampleFile(name: Program, ending: 'json' | 'nr' | 'toml'): Promise<File> {
  const response = await fetch(new URL(`${name}.${ending}`, import.meta.url)).catch(() => undefined);
  if (!response?.ok) {
    throw new Error('the example could not be downloaded; check the connection, and try again');
  }
  return new File([await response.blob()], `${name}.${ending}`);
}

/** The values of a public file, each with its name. */
export function publicValues(json: string, names: string[]): [string, string][] {
  // A bare number may be too long for JavaScript.
  const parsed = JSON.parse(json.replace(/("(?:[^"\\]|\\.)*")|\d+/g, (token, text?: string) => text ?? `"${token}"`)) as Record<string, unknown>;
  const values = Array.isArray(parsed.publicSignals) ? parsed.publicSignals : parsed;
  const pairs = Object.entries(values).map(([key, value], place): [string, string] => [Array.isArray(values) ? names[place] || `value ${place}` : key, String(value)]);
  return pairs.length > MOST_SHOWN ? [...pairs.slice(0, MOST_SHOWN), ['…', `${count(pairs.length - MOST_SHOWN)} more`]] : pairs;
}

interface Parameter {
  name: string;
  visibility: string;
}

/** The parameters of a Noir program, and none for any other file. */
export async function parametersOf(statement: File): Promise<Parameter[]> {
  const isJson = (await statement.slice(0, 64).text()).trimStart().startsWith('{');
  return (isJson && (JSON.parse(await statement.text()) as { abi?: { parameters?: Parameter[] } }).abi?.parameters) || [];
}
