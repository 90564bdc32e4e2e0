import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { before, describe, test } from 'node:test';
import { circuitFromR1cs, circuitFromRows, verify } from './whir.js';

const here = import.meta.dirname;
// Cargo runs from the repository's root, so a relative CARGO_TARGET_DIR starts there.
const target = resolve(here, '..', process.env.CARGO_TARGET_DIR || 'target');
const tacit = resolve(here, process.env.TACIT ?? join(target, 'debug/tacit'));
const sample = (name) => readFileSync(join(here, '../crates/tacit/tests/samples', name));
const context = Buffer.of(1);

function exported(statement) {
  const directory = mkdtempSync(join(tmpdir(), 'tacit-whir-'));
  try {
    const file = join(directory, 'rows.r1cs');
    execFileSync(tacit, ['export', statement, '--no-context', '--r1cs', file], { stdio: 'pipe' });
    return readFileSync(file);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

const vectors = {
  'whir-1-sha256': () => circuitFromR1cs(exported('sha256:3')),
  'whir-1-memory': () => circuitFromRows(sample('whir-1-memory.rows')),
};

for (const [name, load] of Object.entries(vectors)) {
  describe(name, () => {
    const values = JSON.parse(sample(`${name}.json`)).map(BigInt);
    const proof = sample(`${name}.proof`);
    let circuit;
    before(() => {
      circuit = load();
    });
    const rejects = (bytes, failure) => assert.throws(() => verify(circuit, values, bytes, context), failure);

    test('is accepted', () => verify(circuit, values, proof, context));

    // Any change to the transcript before a nonce spoils its work, which is the first check.
    test('is rejected under another context', () => {
      assert.throws(() => verify(circuit, values, proof, Buffer.of(2)), /nonce/);
    });

    test('is rejected with a changed public value', () => {
      assert.throws(() => verify(circuit, values.with(0, values[0] + 1n), proof, context), /nonce/);
    });

    test('is rejected with a changed byte', () => {
      const changed = (at) => proof.with(at, proof.at(at) ^ 1);
      rejects(changed(5), /header/);
      rejects(changed(6), /nonce/);
      rejects(changed(proof.length >> 1), /root/);
      rejects(changed(-1), /root/);
    });

    test('is rejected with a scalar that is not below the modulus', () => {
      // With one root or two, this is the top byte of a scalar in the first round.
      rejects(proof.with(6 + 3 * 32 - 1, 0xff), /modulus/);
    });

    test('is rejected with a byte too few or too many', () => {
      rejects(proof.subarray(0, -1), /too few bytes/);
      rejects(Buffer.concat([proof, Buffer.of(0)]), /too many bytes/);
    });
  });
}
