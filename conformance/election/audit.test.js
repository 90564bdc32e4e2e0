import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { blake3 } from '@noble/hashes/blake3.js';
import { audit, readFolder, readRow } from './audit.js';
import { B, Transcript, dot, encode, hash, header, mod, powers, sum, toBytes, toInteger } from './basics.js';

const changed = (bytes, at) => Buffer.from(bytes.with(at, bytes.at(at) ^ 1));

describe('election-1', () => {
  let files;
  /** With only two parts, so that every file is needed. */
  let fewest;
  const named = (step) => [...files.keys()].filter((name) => name.split('.')[0] === step).sort();
  const without = (names) => new Map([...files].filter(([name]) => !names.includes(name)));
  const tally = { votes: new Map([['yes', 2], ['no', 1]]), spoiled: 0 };
  before(() => {
    files = readFolder(join(import.meta.dirname, '../../crates/tacit/tests/samples/election-1'));
    fewest = without(named('part').slice(2));
  });

  test('gives its digests and its tally', () => {
    const report = audit(files);
    assert.deepEqual(report.faults, new Map());
    assert.deepEqual(report.tally, tally);
    // Every deal is signed under the roster, and every ballot holds the election.
    assert.match(report.roster, /^[0-9a-f]{64}$/);
    assert.ok(files.get('box').includes(report.election, 'hex'));
    assert.equal(report.box, hash(files.get('box')).toString('hex'));
    assert.equal(new Set(report.receipts).size, 3);
  });

  test('has a tally just if two parts are left', () => {
    const parts = named('part');
    for (const part of parts) assert.deepEqual(audit(without([part])).tally, parts.length > 2 ? tally : undefined);
    assert.deepEqual(audit(fewest).tally, tally);
  });

  for (const step of ['manifest', 'join', 'deal', 'confirm', 'box', 'mix', 'part']) {
    test(`loses its tally with a changed ${step}`, () => {
      const name = named(step).findLast((name) => fewest.has(name));
      const file = files.get(name);
      const changes = [4, file.length >> 1, -32].map((at) => changed(file, at));
      for (const bytes of [...changes, file.subarray(0, -1), Buffer.concat([file, Buffer.of(0)])]) {
        const report = audit(new Map(fewest).set(name, bytes));
        assert.equal(report.tally, undefined);
        // A manifest has no proof, so a change may show only in the joins.
        assert.ok(report.faults.has(name) || (step === 'manifest' && report.faults.has('join.1')));
      }
    });
  }

  test('ignores a complaint once all have confirmed, and a mix after the second', () => {
    const report = audit(new Map(files).set('complaint.1', header(29)).set('mix.3', header(32)));
    assert.deepEqual([report.faults.size, report.tally], [0, tally]);
  });
});

// A finished election has no complaint, so these files are written here, from the page and with toy secrets.
describe('a complaint', () => {
  const number = (i) => toBytes(i, 4);
  const text = (string) => Buffer.concat([number(string.length), Buffer.from(string)]);
  const points = (secrets) => encode(secrets.map((x) => sum([[x, B]])));
  const trustees = [1, 2].map((i) => ({ i, I: BigInt(10 + i), P: BigInt(20 + i), E: BigInt(30 + i), A: BigInt(40 + i) }));

  /** Ends a file with a proof whose z is `answer(e)`, plus the nonce. `bases` are the logarithms of its bases. */
  function proved(parts, step, scope, i, secrets, bases = [1n], answer = (e) => e * dot(secrets, powers(e, secrets.length))) {
    const [nonce, file, transcript] = [7n, Buffer.concat(parts), new Transcript('tacit election 1')];
    const commitments = points(bases.map((base) => nonce * base));
    const events = { step, scope, author: number(i), points: points(secrets), file, commitments };
    for (const [label, data] of Object.entries(events)) transcript.absorb(label, data);
    return Buffer.concat([file, commitments, toBytes(mod(nonce + answer(toInteger(transcript.draw('e', 64)))), 32)]);
  }

  /** Trustee 2 complains of trustee 1, with these errors in the shares and in D. */
  function attempt(shareError, keyError) {
    const manifest = Buffer.concat([header(24), text('t'), number(2), text('a'), text('b'), number(1), number(1), Buffer.alloc(32)]);
    const joins = trustees.map(({ i, I, P, A }) =>
      proved([header(26), number(i), points([I, P]), hash(points([A]))], 'join', hash(manifest), i, [I, P]),
    );
    const roster = hash(Buffer.from('roster'), hash(manifest), ...joins);
    const deals = trustees.map(({ i, I, E, A }) => {
      const shares = trustees.map(({ i: j, P }) => {
        const input = Buffer.concat([roster, number(i), number(j), points([E, E * P])]);
        const mask = toInteger(blake3(input, { context: Buffer.from('tacit election share 1'), dkLen: 64 }));
        return toBytes(mod(A + shareError + mask), 32);
      });
      return proved([header(27), number(i), points([E]), number(1), points([A]), ...shares], 'deal', roster, i, [I, E, A]);
    });
    const election = hash(Buffer.from('election'), roster, ...deals);
    const [{ E }, { P }] = trustees;
    const D = E * P + keyError;
    const parts = [header(29), number(2), number(1), points([D])];
    const complaint = proved(parts, 'complaint', election, 2, [P, E, D], [1n, E], (e) => e * P);
    const numbered = (step, list) => list.map((file, i) => [`${step}.${i + 1}`, file]);
    return audit(new Map([['manifest', manifest], ...numbered('join', joins), ...numbered('deal', deals), ['complaint.2', complaint]]));
  }

  test('of a false share names the dealer', () => assert.equal(attempt(1n, 0n).liar, 1));

  test('of a true share names the accuser', () => assert.equal(attempt(0n, 0n).liar, 2));

  test('with another D is false', () => {
    const { liar, faults } = attempt(0n, 1n);
    assert.equal(liar, undefined);
    assert.match(faults.get('complaint.2'), /logarithms/);
  });
});

test('a row is read, or is spoiled', () => {
  function point(piece, length = Buffer.from(piece).length) {
    const encoding = Buffer.alloc(32);
    encoding.set(Buffer.from(piece), 1);
    return encoding.fill(0xfe, 0, 1).fill(0x60 | length, 31);
  }
  const full = 'a'.repeat(30);
  assert.equal(readRow([point(''), point('')], 40), '');
  assert.equal(readRow([point('\ufeff\t')], 4), '\ufeff\t');
  assert.equal(readRow([point(full), point('é')], 32), `${full}é`);
  const spoiled = [
    [point(full, 31)],
    [point('ab', 1)],
    [point('a'), point('b')],
    [point(full), point('abc')],
    [point([0xc3])],
    ...['\n', '\r', '\x1c', '\x85', '\u2029'].map((end) => [point(`a${end}`)]),
  ];
  for (const row of spoiled) assert.equal(readRow(row, 32), null);
});
