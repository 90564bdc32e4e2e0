import { callOnce, type Control } from './calls.js';
import { TacitError } from './errors.js';
import { CONTROL, only, read, text, toHex, type Bytes, type Snapshot } from './inputs.js';
import type { File } from './messages.js';

export interface Election extends Control {
  /** The address of the public folder, or its files by name. A voter needs the manifest, and each join, deal and confirmation. */
  folder: string | URL | Record<string, Bytes>;
  /** The digest that **all** the trustees have announced, in hex. Do not take it from whoever serves the folder. */
  election: string;
}

export interface Terms {
  title: string;
  trustees: string[];
  threshold: number;
  /** The length of the longest vote. */
  maxBytes: number;
}

const ELECTION = `folder election ${CONTROL}`;

async function fetchFile(folder: string | URL, name: string, signal?: AbortSignal): Promise<File | undefined> {
  const url = `${String(folder).replace(/\/?$/, '/')}${name}`;
  const response = await fetch(url, { cache: 'no-cache', signal }).catch(String);
  signal?.throwIfAborted();
  if (typeof response === 'string' || !(response.ok || response.status === 404)) {
    throw new TacitError('resources', `${url} could not be downloaded: ${typeof response === 'string' ? response : `status ${response.status}`}`);
  }
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}

async function start(request: Election): Promise<Snapshot> {
  const { folder, election, signal } = request;
  const pairs = /^(?:0x)?([0-9a-f]{64})$/i.exec(String(election).trim())?.[1]?.match(/../g);
  if (!pairs) {
    throw new TacitError('input', 'election: expected 64 hex digits');
  }
  const isAddress = typeof folder === 'string' || folder instanceof URL;
  const file = async (name: string): Promise<File | Blob | undefined> => (isAddress ? fetchFile(folder, name, signal) : folder[name] ? read(name, folder[name]) : undefined);
  const manifest = await file('manifest');
  const names = (await callOnce('election', 'fileNames', { 'file.manifest': manifest?.slice() }, request)).map(text);
  const files = await Promise.all(names.map(async (name) => [`file.${name}`, await file(name)]));
  return { ...Object.fromEntries(files), 'file.manifest': manifest, election: Uint8Array.from(pairs, (pair) => parseInt(pair, 16)) };
}

/** The terms of the election that was announced, once it is open for votes. */
export async function describe(request: Election, ...surplus: []): Promise<Terms> {
  only(surplus, request, ELECTION);
  const [title = '', threshold, maxBytes, ...trustees] = (await callOnce('election', 'describe', await start(request), request)).map(text);
  return { title, trustees, threshold: Number(threshold), maxBytes: Number(maxBytes) };
}

/** A ballot to send to the keeper of the box, and its digest in hex. The message is one line. */
export async function vote(request: Election & { voter: string; message: string }, ...surplus: []): Promise<{ ballot: File; receipt: string }> {
  only(surplus, request, `voter message ${ELECTION}`);
  if (typeof request.voter !== 'string' || typeof request.message !== 'string') {
    throw new TacitError('input', 'voter and message: expected strings');
  }
  const all = { voter: request.voter, message: read('message', request.message), ...(await start(request)) };
  const [ballot, receipt] = await callOnce('election', 'vote', all, request);
  return { ballot: ballot!, receipt: toHex(receipt!) };
}
