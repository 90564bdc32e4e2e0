// An auditor that follows docs/election-specification.md, with its names.
// It shares no code with the Rust auditor, so it checks the page. It is written for clarity, not speed.
import { isUtf8 } from 'node:buffer';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { blake3 } from '@noble/hashes/blake3.js';
import {
  B, IDENTITY, Reader, Rejection, Transcript, check, cut, encode, hash, inverse, mod, powers, range, sum, terms, toBytes,
  toInteger, toPoints, toScalars,
} from './basics.js';
import { listOf, verify } from './shuffle.js';

const LINE_ENDS = ['\n', '\v', '\f', '\r', '\x1c', '\x1d', '\x1e', '\x85', '\u2028', '\u2029'];

const number = (i) => toBytes(i, 4);
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const areDistinct = (list) => new Set(list).size === list.length;
const firstHalves = (points) => points.filter((_, i) => i % 2 === 0);
const total = (points) => points.reduce((all, point) => all.add(point), IDENTITY);

/** Σ j^l·A_l. */
const evaluate = (A, j) => sum(terms(powers(BigInt(j), A.length), A));

function requireKeys(points) {
  check(!points.some((point) => point.equals(IDENTITY)), 'a key is the identity');
}

// Two proofs. Each starts with the reader at the proof.

function statement(reader, step, scope, author, points) {
  const transcript = new Transcript('tacit election 1');
  transcript.absorb('step', step);
  transcript.absorb('scope', scope);
  transcript.absorb('author', author);
  transcript.absorb('points', encode(points));
  transcript.absorb('file', reader.before());
  return transcript;
}

function readProof(reader, transcript, count) {
  const commitments = toPoints(transcript.absorb('commitments', reader.take(32 * count)));
  const [z] = toScalars(reader.take(32));
  return { commitments, z, e: mod(toInteger(transcript.draw('e', 64))) };
}

/** This one always ends its file. */
function know(reader, step, scope, author, points) {
  requireKeys(points);
  const { commitments, z, e } = readProof(reader, statement(reader, step, scope, author, points), 1);
  reader.end();
  const right = sum(terms(powers(e, points.length + 1), [...commitments, ...points]));
  check(sum([[z, B]]).equals(right), 'its proof of knowledge does not hold');
}

function same(reader, transcript, [X, R, D]) {
  const { commitments: [T, U], z, e } = readProof(reader, transcript, 2);
  check(sum([[z, B], [-e, X]]).equals(T), 'its signature does not hold');
  check(sum([[z, R], [-e, D]]).equals(U), 'its logarithms are not the same');
}

// The key

function ownFile(file, kind, i) {
  const reader = new Reader(file, kind);
  check(reader.number() === i, 'its number is not that of its name');
  return reader;
}

function readTrustee(reader, n) {
  const i = reader.number();
  check(i >= 1 && i <= n, 'it names no trustee');
  return i;
}

function readName(reader) {
  const bytes = reader.list();
  const isLine = isUtf8(bytes) && !/\p{Cc}/u.test(bytes.toString());
  check(isLine && bytes.length >= 1 && bytes.length <= 255, 'a title or name is not a line of 1 to 255 bytes');
  return bytes.toString();
}

function checkManifest(file) {
  const reader = new Reader(file, 24);
  readName(reader);
  const n = reader.number();
  check(n <= 64, 'it has too many trustees');
  check(areDistinct(range(n, () => readName(reader))), 'two names are the same');
  const [k, N] = range(2, () => reader.number());
  reader.take(32);
  reader.end();
  check(k >= 1 && k <= n && N >= 1 && N <= 65536, 'the threshold or the longest vote is out of range');
  return { n, k, N, W: Math.ceil(N / 30), manifest: hash(file) };
}

function checkJoin({ manifest }, file, i) {
  const reader = ownFile(file, 26, i);
  const [I, P] = toPoints(reader.take(64));
  const h = reader.take(32);
  know(reader, 'join', manifest, number(i), [I, P]);
  return { file, I, P, h };
}

function checkDeal({ n, k, joins, roster }, file, i) {
  const reader = ownFile(file, 27, i);
  const [[E], A, s] = [toPoints(reader.take(32)), toPoints(reader.list(32)), toScalars(reader.take(32 * n))];
  check(A.length === k && hash(encode(A)).equals(joins[i - 1].h), 'its commitments are not the k that were promised');
  know(reader, 'deal', roster, number(i), [joins[i - 1].I, E, ...A]);
  return { file, E, A, s };
}

function checkConfirmation({ joins, election, A }, file, j) {
  know(ownFile(file, 28, j), 'confirm', election, number(j), [joins[j - 1].I, evaluate(A, j)]);
  return true;
}

/** Returns the liar. */
function checkComplaint({ n, joins, roster, deals, election }, file, j) {
  const reader = ownFile(file, 29, j);
  const [i, [D]] = [readTrustee(reader, n), toPoints(reader.take(32))];
  requireKeys([D]);
  const { E, A, s } = deals[i - 1];
  const points = [joins[j - 1].P, E, D];
  same(reader, statement(reader, 'complaint', election, number(j), points), points);
  reader.end();
  const input = Buffer.concat([roster, number(i), number(j), encode([E, D])]);
  const mask = toInteger(blake3(input, { context: Buffer.from('tacit election share 1'), dkLen: 64 }));
  return sum([[s[j - 1] - mask, B]]).equals(evaluate(A, j)) ? j : i;
}

// The ballots

function checkBallot({ W, election }, file) {
  const reader = new Reader(file, 30);
  check(reader.take(32).equals(election), 'a ballot is for another election');
  const [name, pairs] = [reader.list(), reader.take(64 * W)];
  check(name.length >= 1 && name.length <= 255, "a voter's name does not have 1 to 255 bytes");
  know(reader, 'ballot', election, name, firstHalves(toPoints(pairs)));
  return { name, pairs, receipt: hash(file) };
}

function checkBox(state, file) {
  const reader = new Reader(file, 31);
  const count = reader.number();
  check(count >= 1 && count * state.W <= 2 ** 22, 'it is empty or too large');
  const ballots = range(count, () => checkBallot(state, reader.list()));
  reader.end();
  check(ballots.slice(1).every(({ name }, i) => ballots[i].name.compare(name) < 0), 'its names do not rise');
  const pairs = Buffer.concat(ballots.map((ballot) => ballot.pairs));
  check(areDistinct(firstHalves(cut(pairs, 32)).map(hex)), 'an R occurs twice');
  return { digest: hash(file), list: listOf(state.Y, state.W, pairs), mixers: [], ballots };
}

// Mixing and decrypting. `last` is the box or the last mix.

function checkMix({ n, W, joins, election, Y, box, last }, file, m) {
  const reader = new Reader(file, 32);
  const i = readTrustee(reader, n);
  const [pairs, proof] = [reader.take(last.list.pairs.length), reader.list()];
  const context = Buffer.concat([election, box.digest, number(m), number(i), last.digest]);
  know(reader, 'mix', context, number(i), [joins[i - 1].I]);
  check(!last.mixers.includes(i), 'its trustee has mixed already');
  const list = listOf(Y, W, pairs);
  verify(last.list, list, proof, context);
  return { digest: hash(file), list, mixers: [...last.mixers, i] };
}

function checkPart({ joins, election, A, box, last }, file, j) {
  const reader = ownFile(file, 33, j);
  const [X, R] = [evaluate(A, j), firstHalves(last.list.points)];
  const D = toPoints(reader.take(32 * R.length));
  const scope = Buffer.concat([election, box.digest, last.digest]);
  const transcript = statement(reader, 'part', scope, number(j), [X]);
  transcript.absorb('list', last.list.pairs);
  const w = cut(transcript.draw('weights', 16 * R.length), 16).map(toInteger);
  same(reader, transcript, [X, sum(terms(w, R)), sum(terms(w, D))]);
  know(reader, "part's signature", scope, number(j), [joins[j - 1].I]);
  return { j: BigInt(j), D };
}

/** The message in the encodings of a row's plain points, or null if the row is spoiled. */
export function readRow(encodings, N) {
  let message = Buffer.alloc(0);
  for (const [c, encoding] of encodings.entries()) {
    const length = encoding[31] & 31;
    if (length > 30 || encoding.subarray(1 + length, 31).some(Boolean)) return null;
    if (length > 0 && message.length < 30 * c) return null;
    message = Buffer.concat([message, encoding.subarray(1, 1 + length)]);
  }
  return message.length <= N && isUtf8(message) && !LINE_ENDS.some((end) => message.includes(end)) ? message.toString() : null;
}

function count({ N, W, last }, Q) {
  const lambda = Q.map(({ j }) => Q.reduce((all, { j: m }) => (m === j ? all : mod(all * m * inverse(m - j))), 1n));
  const plain = cut(last.list.points, 2).map(([, second], c) => second.subtract(sum(terms(lambda, Q.map(({ D }) => D[c])))));
  const tally = { votes: new Map(), spoiled: 0 };
  for (const row of cut(cut(encode(plain), 32), W)) {
    const message = readRow(row, N);
    if (message === null) tally.spoiled++;
    else tally.votes.set(message, (tally.votes.get(message) ?? 0) + 1);
  }
  return tally;
}

// The audit

/** The bytes of each file in a folder, by name. */
export function readFolder(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return new Map(files.map(({ name }) => [name, readFileSync(join(folder, name))]));
}

/**
 * Audits the files that `readFolder` gives. The report has `faults`, which maps each false file to its failed check.
 * As far as the steps are complete, it also has the digests `roster`, `election` and `box`, the `receipts` and the
 * `tally`. After a complaint it has the number of the `liar`.
 */
export function audit(files) {
  const report = { faults: new Map() };
  const state = {};

  /** What `checkFile` returns, unless the file is absent or false. */
  function one(name, checkFile) {
    try {
      return files.has(name) ? checkFile(files.get(name)) : undefined;
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      report.faults.set(name, error.message);
      return undefined;
    }
  }
  const each = (step, checkFile) =>
    range(state.n, (i) => one(`${step}.${i + 1}`, (file) => checkFile(state, file, i + 1))).filter(Boolean);
  const digest = (name, earlier, list) => hash(Buffer.from(name), earlier, ...list.map(({ file }) => file));

  Object.assign(state, one('manifest', checkManifest));
  if (!state.manifest) return report;
  const { n, k } = state;

  state.joins = each('join', checkJoin);
  if (state.joins.length < n) return report;
  state.roster = digest('roster', state.manifest, state.joins);
  report.roster = hex(state.roster);

  state.deals = each('deal', checkDeal);
  if (state.deals.length < n) return report;
  state.A = range(k, (l) => total(state.deals.map(({ A }) => A[l])));
  state.Y = state.A[0];
  if (state.Y.equals(IDENTITY)) return report;
  state.election = digest('election', state.roster, state.deals);
  report.election = hex(state.election);

  if (each('confirm', checkConfirmation).length < n) {
    const [liar] = each('complaint', checkComplaint);
    return liar ? { ...report, liar } : report;
  }

  state.box = state.last = one('box', (file) => checkBox(state, file));
  if (!state.box) return report;
  report.box = hex(state.box.digest);
  report.receipts = state.box.ballots.map(({ receipt }) => hex(receipt));

  for (let m = 1; m <= k; m++) {
    state.last = one(`mix.${m}`, (file) => checkMix(state, file, m));
    if (!state.last) return report;
  }

  const parts = each('part', checkPart);
  return parts.length < k ? report : { ...report, tally: count(state, parts.slice(0, k)) };
}
