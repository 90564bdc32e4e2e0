import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, test } from 'node:test';
import { range } from './basics.js';
import { listOf, readList, sizes, verify } from './shuffle.js';

const conformance = resolve(import.meta.dirname, '..');
// Cargo runs from the repository's root, so a relative CARGO_TARGET_DIR starts there.
const target = resolve(conformance, '..', process.env.CARGO_TARGET_DIR || 'target');
const tacit = resolve(conformance, process.env.TACIT ?? join(target, 'debug/tacit'));
const sample = (name) => readFileSync(join(conformance, '../crates/tacit/tests/samples', name));
const changed = (bytes, at) => bytes.with(at, bytes.at(at) ^ 1);

/** A fresh input, output and proof, under no context. */
function mixed(n, W) {
  const cwd = mkdtempSync(join(tmpdir(), 'tacit-shuffle-'));
  const run = (line) => execFileSync(tacit, ['shuffle', ...line.split(' '), '--public-key', 'key'], { cwd, stdio: 'pipe' });
  try {
    writeFileSync(join(cwd, 'messages'), range(n, (i) => `${i}\n`).join(''));
    run('keygen --secret-key secret');
    run(`encrypt --messages messages --max-bytes ${30 * W} --out input`);
    run('mix --in input --out output --proof proof');
    const [input, output, proof] = ['input', 'output', 'proof'].map((name) => readFileSync(join(cwd, name)));
    return [readList(input), readList(output), proof];
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

describe('shuffle-1', () => {
  const [input, output] = ['input', 'output'].map((name) => readList(sample(`shuffle-1-${name}.list`)));
  const [proof, context] = [sample('shuffle-1.proof'), Buffer.of(1)];
  const rejects = (bytes, failure) => assert.throws(() => verify(input, output, bytes, context), failure);

  test('is accepted', () => verify(input, output, proof, context));

  test('is rejected under another context', () => {
    assert.throws(() => verify(input, output, proof, Buffer.of(2)), /inner product/);
  });

  test('is rejected for other lists', () => {
    const shorter = listOf(output.Y, output.W, output.pairs.subarray(64 * output.W));
    assert.throws(() => verify(output, input, proof, context), /inner product/);
    assert.throws(() => verify(input, shorter, proof, context), /shapes/);
  });

  test('is rejected with any message changed', () => {
    rejects(changed(proof, 5), /header/);
    // Zeros are both a point and a scalar.
    for (let at = 6; at < proof.length; at += 32) rejects(Buffer.from(proof).fill(0, at, at + 32), /does not hold/);
  });

  test('is rejected with a point or a scalar that is none', () => {
    rejects(changed(proof, 6), /not in the group/);
    rejects(proof.with(-1, 0xff), /order/);
  });

  test('is rejected with a byte too few or too many', () => {
    rejects(proof.subarray(0, -1), /too few bytes/);
    rejects(Buffer.concat([proof, Buffer.of(0)]), /too many bytes/);
  });
});

// Each is n, W, ℓ and m. A factor of 7 in ℓ needs some 50,000 rows, which take this verifier minutes.
const shapes = [
  [1, 1, 8, 4], // The least: the matrix has no rounds.
  [2, 1, 8, 4], // The matrix has no padding.
  [62, 2, 128, 128], // The most that ℓ's first rule holds.
  [63, 1, 160, 128], // Blinded.
  [1, 126, 160, 128], // The most that m's first rule holds.
  [127, 1, 320, 160], // The generators reach a third stream.
  [2, 170, 192, 192],
  [1, 200, 256, 224], // Masked again, since ℓ has no factor of 7 yet.
  [1, 230, 256, 256],
];

for (const [n, W, l, m] of shapes) {
  test(`a fresh mix of ${n} rows of ${W} is accepted`, () => {
    const [input, output, proof] = mixed(n, W);
    assert.deepEqual([input.n, input.W, sizes(input).l, sizes(input).m], [n, W, l, m]);
    verify(input, output, proof);
  });
}
