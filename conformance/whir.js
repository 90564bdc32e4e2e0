// A verifier of whir proofs that follows docs/whir-specification.md, with its names and step numbers.
// It shares no code with the Rust verifier, so it checks the page. It is written for clarity, not speed.
import { blake3 } from '@noble/hashes/blake3.js';

const MODULUS = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;
const HALF = (MODULUS + 1n) / 2n;
const HEADER = Buffer.from('895443541701', 'hex');
const QUERIES = [114, 57, 38, 29, 23, 19];
const EMPTY = Buffer.alloc(0);
const LEAF_KEY = blake3(EMPTY, { context: Buffer.from('tacit whir leaf 1') });
const NODE_KEY = blake3(EMPTY, { context: Buffer.from('tacit whir node 1') });

function check(holds, failure) {
  if (!holds) throw new Error(`whir: ${failure}`);
}

const range = (length, item) => Array.from({ length }, (_, i) => item(i));
const cut = (list, size) => range(list.length / size, (i) => list.slice(i * size, (i + 1) * size));
const ceilLog2 = (count) => 32 - Math.clz32(count - 1);

// The field

const mod = (x) => ((x % MODULUS) + MODULUS) % MODULUS;
const dot = (a, b) => mod(a.reduce((sum, x, i) => sum + x * b[i], 0n));
const evaluate = (coefficients, x) => coefficients.reduceRight((sum, c) => mod(sum * x + c), 0n);
const power = (x, e) => (e === 0n ? 1n : mod(power(mod(x * x), e >> 1n) * (e & 1n ? x : 1n)));

/** eq(p, i) for every i. */
const eq = (p) =>
  p.reduce((table, x) => [1n - x, x].flatMap((factor) => table.map((e) => mod(e * factor))), [1n]);

/** Σ weights[j]·columns[j], where missing columns are zero. */
const combine = (columns, weights) => columns[0].map((_, slot) => dot(columns.map((c) => c[slot]), weights));

/** The point that position t stands for, among N. */
function pointAt(t, N) {
  const reversed = [...t.toString(2).padStart(ceilLog2(N), '0')].reverse().join('');
  return power(5n, ((MODULUS - 1n) / BigInt(N)) * BigInt(`0b${reversed}`));
}

// Bytes

const toInteger = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);
const toBytes = (x, size) => Buffer.from(x.toString(16).padStart(2 * size, '0'), 'hex').reverse();

function toScalars(bytes) {
  const scalars = cut(bytes, 32).map(toInteger);
  check(scalars.every((x) => x < MODULUS), 'a scalar is not below the modulus');
  return scalars;
}

class Reader {
  constructor(bytes, name) {
    this.bytes = Buffer.from(bytes);
    this.name = name;
    this.at = 0;
  }

  take(size) {
    check(this.at + size <= this.bytes.length, `${this.name} has too few bytes`);
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  u32() {
    return this.take(4).readUInt32LE();
  }

  u64() {
    return Number(this.take(8).readBigUInt64LE());
  }

  end() {
    check(this.at === this.bytes.length, `${this.name} has too many bytes`);
  }
}

// The relation

/** Reads a circuit from the bytes that its digest is of. */
export function circuitFromRows(bytes) {
  const file = new Reader(bytes, 'the circuit');
  const [publics, first, challenges, second, rows, termCount, distinct] = range(7, () => file.u64());
  const ends = range(3 * rows, () => file.u32());
  const terms = range(termCount, () => ({ wire: file.u32(), index: file.u32() }));
  const coefficients = toScalars(file.take(32 * distinct));
  file.end();
  const sides = ends.map((end, i) => terms.slice(ends[i - 1] ?? 0, end));
  return { digest: blake3(bytes), publics, first, challenges, second, rows: cut(sides, 3), coefficients };
}

/** Reads a circuit from a file in iden3's .r1cs format. */
export function circuitFromR1cs(bytes) {
  const file = new Reader(bytes, 'the .r1cs file');
  check(file.take(4).toString() === 'r1cs' && file.u32() === 1, 'the file is not version 1 of .r1cs');
  const sections = new Map(range(file.u32(), () => [file.u32(), file.take(file.u64())]));
  const [header, body] = [1, 2].map((type) => new Reader(sections.get(type) ?? EMPTY, 'a .r1cs section'));
  check(header.u32() === 32 && toInteger(header.take(32)) === MODULUS, "the field is not BN254's");
  const [wires, outputs, inputs] = range(3, () => header.u32());
  header.take(12); // The counts of private inputs and labels play no part.
  const rows = header.u32();

  const [ends, terms, indices] = [[], [], new Map()];
  for (let side = 0; side < 3 * rows; side++) {
    for (let left = body.u32(); left > 0; left--) {
      const [wire, coefficient] = [body.u32(), body.take(32).toString('hex')];
      if (!indices.has(coefficient)) indices.set(coefficient, indices.size);
      terms.push([wire, indices.get(coefficient)]);
    }
    ends.push(terms.length);
  }

  const publics = outputs + inputs;
  const counts = [publics, wires - 1 - publics, 0, 0, rows, terms.length, indices.size];
  const words = Buffer.alloc(4 * ends.length + 8 * terms.length);
  ends.concat(terms.flat()).forEach((word, i) => words.writeUInt32LE(word, 4 * i));
  const coefficients = Buffer.from([...indices.keys()].join(''), 'hex');
  return circuitFromRows(Buffer.concat([...counts.map((count) => toBytes(count, 8)), words, coefficients]));
}

/** Step 4's weights W, by kind of wire. */
function weigh(circuit, r, lambda) {
  const { publics, first, challenges, second, rows, coefficients } = circuit;
  const eqR = eq(r);
  const factors = [lambda, mod(lambda * lambda), 1n];
  const sums = range(1 + publics + first + challenges + second, () => 0n);
  rows.forEach((sides, row) =>
    sides.forEach((terms, side) => {
      const factor = mod(eqR[row] * factors[side]);
      for (const { wire, index } of terms) sums[wire] += factor * coefficients[index];
    }),
  );
  const next = (count) => sums.splice(0, count).map(mod);
  // x₁ is the A side of the first added row, and x₂ is the B side of the second.
  const added = range(2, (i) => mod(eqR[rows.length + i] * factors[i]));
  return { known: next(1 + publics), first: next(first).concat(added), challenges: next(challenges), second: next(second) };
}

// Sizes

function sizes({ first, second, rows }) {
  for (let h = 512; ; h *= 2) {
    const [K1, K2] = [first + 2, second].map((wires) => Math.ceil(wires / (h - 192)));
    if (K1 + K2 <= 20) return { h, K1, K2, k: ceilLog2(K1 + K2), n: ceilLog2(rows.length + 2) };
  }
}

/** Lays out one value for each wire in columns of height h. */
const layOut = (values, h) =>
  range(Math.ceil(values.length / (h - 192)), (j) =>
    range(h, (slot) => (slot < h - 192 ? (values[j * (h - 192) + slot] ?? 0n) : 0n)),
  );

// The transcript

class Transcript {
  constructor(proof) {
    this.proof = proof;
    this.hasher = blake3.create({ context: Buffer.from('tacit whir 1') });
  }

  event(type, label, data) {
    const body = data.length >= 1024 ? blake3(data) : data;
    this.hasher.update(Buffer.concat([Buffer.of(type, label.length), Buffer.from(label), toBytes(data.length, 8), body]));
  }

  absorb(label, data) {
    this.event(0, label, data);
  }

  receive(label, size) {
    const data = this.proof.take(size);
    this.absorb(label, data);
    return data;
  }

  receiveScalars(label, count) {
    return toScalars(this.receive(label, 32 * count));
  }

  draw(label, size) {
    this.event(1, label, EMPTY);
    return Buffer.from(this.hasher.clone().xof(size));
  }

  drawScalars(label, count) {
    return cut(this.draw(label, 64 * count), 64).map((bytes) => mod(toInteger(bytes)) || 1n);
  }
}

// Trees

/** Step 10 for one tree of N leaves. Returns the columns' values at each position. */
function open(transcript, { root, salt, width }, positions, N) {
  const size = salt + 32 * width;
  const leaves = cut(transcript.receive('leaves', size * positions.length), size);
  let layer = new Map(positions.map((t, i) => [t, blake3(leaves[i], { key: LEAF_KEY })]));
  // The length of `paths` is known only after the climb, so it is absorbed then.
  const paths = [];
  const sibling = () => {
    paths.push(transcript.proof.take(32));
    return paths.at(-1);
  };
  for (let nodes = N; nodes > 1; nodes /= 2) {
    const parents = new Map();
    for (const parent of new Set([...layer.keys()].map((index) => index >> 1))) {
      const children = range(2, (i) => layer.get(2 * parent + i) ?? sibling());
      parents.set(parent, blake3(Buffer.concat(children), { key: NODE_KEY }));
    }
    layer = parents;
  }
  transcript.absorb('paths', Buffer.concat(paths));
  check(root.equals(layer.get(0)), 'the leaves and paths do not give the root');
  return leaves.map((leaf) => toScalars(leaf.subarray(salt)));
}

// The verifier

/**
 * Returns if the proof is accepted, and otherwise throws an error that names the failed check.
 * `publicValues` are bigints, and `proof` and `context` are bytes.
 */
export function verify(circuit, publicValues, proof, context = EMPTY) {
  check(publicValues.length === circuit.publics, "the count of public values is not the circuit's");
  check(publicValues.every((x) => x >= 0n && x < MODULUS), 'a public value is not a scalar');
  const { h, K1, K2, k, n } = sizes(circuit);
  // The page gives no queries past level 5, and draws challenge wires only before second wires.
  check(h <= 512 * 8 ** (QUERIES.length - 1), 'the circuit needs too many levels');
  check(K2 > 0 || circuit.challenges === 0, 'the circuit has challenge wires but no second wires');
  const reader = new Reader(proof, 'the proof');
  check(reader.take(6).equals(HEADER), 'the header is not that of version 1');
  const transcript = new Transcript(reader);
  const drawScalar = (label) => transcript.drawScalars(label, 1)[0];
  const receiveTree = (salt, width) => ({ root: transcript.receive('root', 32), salt, width });

  let sigma = 0n;
  let u = [];
  function round(kappa, t) {
    const [c1, c2] = transcript.receiveScalars('round', 2);
    const x = drawScalar('point');
    sigma = mod(kappa * sigma + c1 * (x - t) + c2 * (x * x - t));
    return x;
  }
  function paddedRound(kappa, t) {
    const x = round(kappa, t);
    u = [...u.map((entry) => kappa * entry), x - t, x * x - t].map(mod);
    return x;
  }

  // Step 1
  transcript.absorb('circuit', circuit.digest);
  transcript.absorb('public values', Buffer.concat(publicValues.map((x) => toBytes(x, 32))));
  transcript.absorb('context', context);

  // Step 2
  let trees = [receiveTree(32, K1 + 2)];
  let challenges = [];
  if (K2 > 0) {
    challenges = transcript.drawScalars('challenges', circuit.challenges);
    trees.push(receiveTree(32, K2));
  }

  // Step 3
  const r = transcript.drawScalars('test point', n).map((tau) => paddedRound(1n, tau));

  // Step 4
  const [a, b] = transcript.receiveScalars('sides', 2);
  const lambda = drawScalar("sides' weight");
  const W = weigh(circuit, r, lambda);
  const known = dot(W.known, [1n, ...publicValues]) + dot(W.challenges, challenges);
  u = u.map((entry) => mod(-entry));
  sigma = mod(a * b - sigma + lambda * a + lambda * lambda * b - known);
  const columns = [...layOut(W.first, h), ...layOut(W.second, h)];

  // Step 5
  const eqAlpha = eq(range(k, () => paddedRound(HALF, HALF)));

  // Step 6
  const beta = drawScalar("pads' weight");
  let V = combine(columns, eqAlpha).map((w, slot) => mod(beta * w + (u[slot - (h - 192)] ?? 0n)));

  // Step 7. F is kept as the weight of each column of the level's trees, in the leaves' order.
  const [mu] = transcript.receiveScalars('mask', 1);
  const gamma = drawScalar("mask's weight");
  sigma = mod(mu + gamma * beta * sigma);
  const f = eqAlpha.slice(0, K1 + K2).map((weight) => mod(gamma * weight));
  let leafWeights = [...f.slice(0, K1), mod(gamma * beta), 1n, ...f.slice(K1)];

  /** Steps 9 and 10. Returns the pair (x, y) of each position. */
  function query(level) {
    const key = transcript.draw('work', 32);
    const work = blake3(Buffer.concat([Buffer.alloc(16), transcript.receive('nonce', 4)]), { key });
    check(toInteger(work.subarray(0, 4)) % 2n ** 17n === 0n, 'the nonce does not give the work');

    const N = (4 * h) / 2 ** level;
    const drawn = cut(transcript.draw('positions', 4 * QUERIES[level]), 4).map((bytes) => bytes.readUInt32LE() % N);
    const positions = [...new Set(drawn)].sort((s, t) => s - t);
    const opened = trees.map((tree) => open(transcript, tree, positions, N));
    return positions.map((t, i) => [pointAt(t, N), dot(opened.flatMap((leaves) => leaves[i]), leafWeights)]);
  }

  let level = 0;
  for (; V.length > 512; level++) {
    // Steps 8 to 10
    const next = receiveTree(0, 8);
    const sample = [drawScalar('sample point'), ...transcript.receiveScalars('sample', 1)];
    const pairs = [sample, ...query(level)];

    // Step 12
    const xi = drawScalar("points' weight");
    pairs.forEach(([x, y], i) => {
      let factor = power(xi, BigInt(i + 1));
      sigma = mod(sigma + factor * y);
      for (let slot = 0; slot < V.length; slot++) {
        V[slot] += factor;
        factor = (factor * x) % MODULUS;
      }
    });

    // Step 13
    leafWeights = eq(range(3, () => round(HALF, HALF)));
    V = combine(cut(V, V.length / 8), leafWeights);
    trees = [next];
  }

  // Steps 8 to 11, at the last level
  const F = transcript.receiveScalars('last', V.length);
  check(query(level).every(([x, y]) => evaluate(F, x) === y), 'the last polynomial differs from the leaves');
  check(dot(V, F) === sigma, 'the last polynomial does not meet the claim');
  reader.end();
}
