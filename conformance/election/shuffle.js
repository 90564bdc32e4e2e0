// A verifier of mixes that follows docs/shuffle-specification.md, with its names and step numbers.
// It shares no code with the Rust verifier, so it checks the page. It is written for clarity, not speed.
import { blake3 } from '@noble/hashes/blake3.js';
import {
  B, EMPTY, IDENTITY, Reader, Transcript, check, cut, decode, dot, encode, header, inverse, mod, powers, range, sum,
  terms, toBytes, toInteger, toPoints, toScalars,
} from './basics.js';

// The generators

function stream(i, count) {
  const output = blake3.create({ context: Buffer.from('tacit generators 1') }).update(Buffer.from(`ristretto255/${i}`));
  const points = [];
  while (points.length < count) {
    const string = output.xof(32);
    string[0] &= 0xfe;
    string[31] &= 0x7f;
    const point = decode(string);
    if (point) points.push(point);
  }
  return points;
}

const [Q, F] = stream(0, 2);
const derived = [];

/** The first `length` of G and of H. */
function generators(length) {
  while (derived.length < 2 * length) derived.push(...stream(1 + derived.length / 256, 256));
  return range(2, (side) => range(length, (i) => derived[2 * i + side]));
}

// Lists

/** Reads a list's file. */
export function readList(file) {
  const reader = new Reader(file, 12);
  const [Y] = toPoints(reader.take(32));
  const [n, W] = range(2, () => reader.number());
  check(!Y.equals(IDENTITY), 'the key is the identity');
  check(W <= 2185 && n * W >= 1 && n * W <= 2 ** 22, 'the list is empty or too large');
  const pairs = reader.take(64 * n * W);
  reader.end();
  return { file, Y, n, W, pairs, points: toPoints(pairs) };
}

/** The list under Y that has these bytes as its rows of W pairs. */
export const listOf = (Y, W, pairs) =>
  readList(Buffer.concat([header(12), encode([Y]), toBytes(pairs.length / (64 * W), 4), toBytes(W, 4), pairs]));

// Sizes

function least(need, factors) {
  const grow = (length) => (length < need ? grow(2 * length) : length);
  return Math.min(...factors.map(grow));
}

export function sizes({ n, W }) {
  const need = Math.max(2 * n + W + 2, 8);
  const l = least(need, need <= 128 ? [1] : need < 65536 ? [1, 3, 5] : [1, 3, 5, 7]);
  const m = least(n + W + 1, n + W + 1 <= 128 ? [4] : [4, 5, 6, 7]);
  return { l, m, isMasked: (l & (l - 1)) === 0 };
}

// The verifier. A point that a step works out is kept as a list of terms, and no points are folded.

class Proof extends Transcript {
  constructor(bytes) {
    super('tacit shuffle 1');
    this.reader = new Reader(bytes, 9);
  }

  receivePoints(label, count) {
    return toPoints(this.absorb(label, this.reader.take(32 * count)));
  }

  receiveScalars(label, count) {
    return toScalars(this.absorb(label, this.reader.take(32 * count)));
  }

  drawScalars(label, count) {
    return cut(this.draw(label, 64 * count), 64).map((bytes) => mod(toInteger(bytes)) || 1n);
  }

  drawScalar(label) {
    return this.drawScalars(label, 1)[0];
  }
}

const scale = (factor, vector) => vector.map((x) => mod(factor * x));
const times = (factor, list) => list.map(([scalar, point]) => [mod(factor * scalar), point]);
const fold = (P, xi, L, R) => [[xi * xi, L], ...times(xi, P), [1n, R]];

/** The weight of each original point in ⟨last, the folded points⟩, from each round's factors of its two halves. */
const unfold = (last, rounds) => rounds.reduceRight((vector, halves) => halves.flatMap((f) => scale(f, vector)), last);

function areEqual(left, right) {
  const merged = new Map();
  for (const [scalar, point] of [...left, ...times(-1n, right)]) merged.set(point, (merged.get(point) ?? 0n) + scalar);
  return sum([...merged].map(([point, scalar]) => [scalar, point])).equals(IDENTITY);
}

/** Step 6's d. */
function image({ n, W }, s, { e, zeta, z, eta, x }) {
  const product = e.reduce((product, ej, j) => mod(product * (zeta * BigInt(j + 1) + ej - z)), 1n);
  // The one index at which p_i is not zero, and its value there.
  const p = (i) => (i === 0 ? [0, 1n] : i < n ? [n + W + i, 1n] : [0, product]);
  const [weights, overEta] = [powers(x, n + 1), inverse(eta)];
  const d = [...range(s.length - 2, () => 0n), s.at(-1), -s.at(-2)];
  for (let i = 1; i <= n; i++) {
    const [[before], [index, value]] = [p(i - 1), p(i)];
    d[i] += weights[i] * s[before] * overEta;
    d[0] -= weights[i] * s[before] * z;
    d[index] -= weights[i] * s[0] * value;
  }
  return d.map(mod);
}

/** Steps 8 to 11. */
function checkProduct(proof, isMasked, G, H, P, t) {
  if (isMasked) {
    const [S] = proof.receivePoints('masks', 1);
    const gamma = proof.drawScalar("masks' scale");
    [P, t] = [[...times(gamma, P), [1n, S]], gamma * gamma * t];
  }

  const alpha = proof.drawScalar("product's scale");
  P = [...P, [alpha * t, Q]];

  const xis = [];
  let length = G.length;
  for (; isMasked ? length > 2 : length % 2 === 0; length /= 2) {
    const [L, R] = proof.receivePoints('cross terms', 2);
    xis.push(proof.drawScalar('fold'));
    P = fold(P, xis.at(-1), L, R);
  }

  let gamma = 1n;
  if (!isMasked) {
    const [S1, S2] = proof.receivePoints('masks', 2);
    gamma = proof.drawScalar("masks' scale");
    P = [...times(gamma * gamma, P), [gamma, S1], [1n, S2]];
  }
  const last = proof.receiveScalars('last vectors', 2 * length + (isMasked ? 0 : 1));
  const [a, b, rho] = [last.slice(0, length), last.slice(length, 2 * length), last[2 * length] ?? 0n];
  const opened = [
    ...terms(unfold(scale(gamma, a), xis.map((xi) => [1n, xi])), G),
    ...terms(unfold(scale(gamma, b), xis.map((xi) => [xi, 1n])), H),
    [alpha * dot(a, b), Q],
    [rho, F],
  ];
  check(areEqual(opened, P), 'the inner product does not hold');
}

/** Steps 13 to 15. Each point of A, and each of T, is a list of terms. */
function checkMatrix(proof, A, T) {
  const V = proof.receivePoints('masked rows', 2);
  const delta = proof.drawScalar("preimage's scale");
  T = T.map((Ti, i) => [...times(delta, Ti), [1n, V[i]]]);

  const rounds = [];
  let length = A[0].length;
  for (; length >= 8; length /= 2) {
    const crossTerms = cut(proof.receivePoints("rows' cross terms", 4), 2);
    const xi = proof.drawScalar('fold');
    T = T.map((Ti, i) => fold(Ti, xi, ...crossTerms[i]));
    rounds.push([1n, xi]);
  }

  const w = unfold(proof.receiveScalars('last preimage', length), rounds);
  A.forEach((Ai, i) => {
    check(areEqual(Ai.flatMap((point, j) => times(w[j], point)), T[i]), `row ${i + 1} of the matrix does not hold`);
  });
}

/**
 * Returns if the list `output` is shown to be a mix of `input`, and otherwise throws a `Rejection` that names the
 * failed check. `proofBytes` and `context` are bytes. The caller must know that `input.Y` is the right key.
 */
export function verify(input, output, proofBytes, context = EMPTY) {
  const { Y, n, W } = input;
  check(output.Y.equals(Y) && output.n === n && output.W === W, 'the lists differ in their keys or shapes');
  const { l, m, isMasked } = sizes(input);
  const proof = new Proof(proofBytes);

  // Step 1
  proof.absorb('group', 'ristretto255');
  proof.absorb('generators', 'tacit generators 1');
  proof.absorb('context', context);
  proof.absorb('length', toBytes(l, 8));
  proof.absorb('mode and width', Buffer.of(isMasked ? 0 : 2, 0));
  proof.absorb('input', input.file);
  proof.absorb('output', output.file);

  // Steps 2 to 5
  const draw = (...labels) => labels.map((label) => proof.drawScalar(label));
  const [C1] = proof.receivePoints('order', 1);
  const e = proof.drawScalars("rows' weights", n);
  const [C2] = proof.receivePoints('permuted weights', 1);
  const [zeta, z] = draw("order's scale", "factors' shift");
  const [C3] = proof.receivePoints('products', 1);
  const [eta, x, beta] = draw("factors' scale", "equations' weights", "first generator's scale");
  const [C4] = proof.receivePoints('image', 1);
  const [sigma, mu] = draw('test vector', "image's scale");

  // Steps 6 to 11
  const s = powers(sigma, l + 1).slice(1);
  const d = image(input, s, { e, zeta, z, eta, x });
  const [G, H] = generators(l);
  const scaledG = G.with(0, sum([[beta, G[0]]]));
  const P = [
    ...terms([eta * zeta, eta, 1n, mu, beta - 1n], [C1, C2, C3, C4, G[0]]),
    ...terms(scale(-1n, s), scaledG),
    ...terms(scale(mu, d), H),
  ];
  checkProduct(proof, isMasked, scaledG, H, P, -mu * dot(s, d));

  // Steps 12 to 15
  const kappa = proof.drawScalars("columns' weights", 2 * W);
  const rows = (list) => cut(list.points, 2 * W).map((row) => terms(kappa, row));
  const A1 = [...G.slice(1, n + W + 1), G[l - 1], ...H.slice(0, m - n - W - 1)].map((point) => [[1n, point]]);
  const A2 = [...rows(output), ...cut(scale(-1n, kappa), 2).map((pair) => terms(pair, [B, Y])), ...range(m - n - W, () => [])];
  checkMatrix(proof, [A1, A2], [[[1n, C2]], rows(input).flatMap((row, j) => times(e[j], row))]);
  proof.reader.end();
}
