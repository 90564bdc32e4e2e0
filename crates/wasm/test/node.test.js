import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { bfv, lattice, prove, range, ring, verify } from 'tacit';
import { data, fails, sample, scratch } from './tools.js';

const { read, write, tacit } = scratch();
const FILES = '--proof proof --public public';
const stored = () => ({ proof: read('proof'), public: read('public') });
const circom = (name) => data(`circom/preimage/${name}`);

test('proofs of statements pass both ways', async () => {
  const secret = randomBytes(150);
  const methods = ['sha256', 'keccak256', 'blake2s'].flatMap((statement) => ['fast', 'small'].map((profile) => ({ statement, profile })));
  for (const method of [...methods, { statement: 'poseidon', system: 'wrap' }, { statement: 'blake2s', system: 'wrap' }]) {
    const flags = `${method.statement} ${FILES} --context 617a ${method.profile ? `--profile ${method.profile}` : '--system wrap'}`;
    const made = await prove({ ...method, secret, context: 'az' });
    write({ ...made, secret });
    tacit(`verify ${flags}`);
    tacit(`prove ${flags} --secret secret`);
    assert.equal(read('public').toString(), made.public);
    await verify({ statement: method.statement, ...stored(), context: 'az' });
    await fails(verify({ statement: method.statement, ...stored() }), 'rejected', /./);
  }
  const statement = sample('full-adder.txt');
  await verify({ statement, publicInputs: [1], proof: sample('vole-1-adder.proof'), public: sample('vole-1-adder.json'), context: Uint8Array.of(1) });
});

test("proofs under our keys and snarkjs's pass both ways", async () => {
  write({ secret: 'abc', zkey: circom('circuit.zkey'), wtns: circom('witness.wtns'), 'key.json': circom('verification_key.json') });
  for (const system of ['groth16', 'honk-kzg']) {
    tacit(`setup sha256:3 --system ${system} --out ${system}`);
  }
  const ours = (system) => [`${system}/proving.key`, `${system}/verifying.key`, 'secret'];
  for (const [provingKey, verifyingKey, secret] of [ours('groth16'), ours('honk-kzg'), ['zkey', 'key.json', 'wtns']]) {
    const made = await prove({ key: read(provingKey), secret: new Blob([read(secret)]) });
    write({ ...made, proof: made.proofJson ?? made.proof });
    tacit(`verify ${verifyingKey} ${FILES}`);
    tacit(`prove ${provingKey} --secret ${secret} ${FILES}`);
    await Promise.all([provingKey, verifyingKey].map((key) => verify({ key: read(key), ...stored() })));
  }
  await fails(verify({ key: read('key.json'), proof: circom('proof.json'), public: '["1"]' }), 'rejected', /does not hold/);
});

test('range proofs pass both ways', async () => {
  for (const system of ['digits', 'qesa', 'bulletproofs']) {
    const made = await range.prove({ secret: [18, 2n ** 60n], min: -5, max: 2n ** 60n, system });
    write(made);
    tacit(`range verify --min -5 --max ${2n ** 60n} ${FILES}`);
    tacit(`range prove --secret openings --bits 64 --system ${system} ${FILES}`);
    await range.verify({ bits: 64, proof: read('proof'), public: made.public });
    await fails(range.verify({ bits: 63, ...stored() }), 'rejected', /./);
  }
  await fails(range.prove({ secret: [256], bits: 8 }), 'unsatisfied', /./);
  await fails(range.prove({ secret: [2 ** 60], bits: 64 }), 'input', /below 2\^53/);
});

test('lattice proofs pass both ways', async () => {
  const keys = await lattice.keygen();
  write({ ...keys, ...(await lattice.encrypt({ ...keys, message: 'yes' })), message: 'no' });
  tacit('lattice verify --public-key publicKey --in ciphertext --proof proof');
  tacit('lattice encrypt --public-key publicKey --message message --out ciphertext --proof proof --curve secp256k1');
  const ciphertext = read('ciphertext');
  await lattice.verify({ ...keys, ciphertext, proof: read('proof') });
  await fails(lattice.verify({ ...keys, ciphertext, proof: read('proof'), context: 'x' }), 'rejected', /does not hold/);
  for (const assurance of [{ proof: read('proof') }, { unproven: true }]) {
    assert.equal(Buffer.from(await lattice.decrypt({ ...keys, ciphertext, ...assurance })).toString(), 'no');
  }
  await fails(lattice.decrypt({ ...keys, ciphertext }), 'input', /give either the proof/);
  ciphertext[31] ^= 1;
  await fails(lattice.decrypt({ ...keys, ciphertext, proof: read('proof') }), 'rejected', /./);
});

test('a BFV ciphertext is proven to be in range', async () => {
  const terms = { parameters: sample('bfv-1.parameters'), publicKey: sample('bfv-1.key'), min: -3, max: 3, length: 4 };
  await bfv.verify({ ...terms, ciphertext: sample('bfv-1.ciphertext'), proof: sample('bfv-1.proof'), context: Uint8Array.of(1) });
  const made = await bfv.encrypt({ ...terms, message: [1, -3n] });
  assert.ok((await bfv.verify({ ...terms, ...made })).noiseBudgetBits > 0);
  await fails(bfv.verify({ ...terms, ...made, max: 2 }), 'rejected', /./);
  await fails(bfv.encrypt({ ...terms, message: [4] }), 'input', /outside the range/);
});

test('ring signatures verify', async () => {
  for (const name of ['ring-1-bls12-381', 'ring-1-bn254', 'ring-1-honk-ipa']) {
    const request = { ring: sample(`${name}.ring`), slot: 7, randao: Buffer.alloc(32, 0x11), message: 'abc', signature: sample(`${name}.signature`) };
    const { keyImage } = await ring.verify(request);
    assert.deepEqual(Buffer.from(keyImage), request.signature.subarray(0, keyImage.length));
    await fails(ring.verify({ ...request, slot: 8n }), 'rejected', /not of this list, chain, slot/);
  }
});

test("malformed input gives the command line's message, and the module stays usable", async () => {
  const [statement, good] = ['sha256:3', await prove({ statement: 'sha256:3', secret: 'abc' })];
  const huge = Buffer.from(circom('circuit.r1cs')).fill(0xff, 16, 24);
  write({ ...good, proof: 'junk', statement: '1 3\n2 1 1\n1 1\n\n2 1 0 9 2 AND\n' });
  const said = (line) => {
    try {
      return tacit(line);
    } catch ({ stderr }) {
      return stderr.split('\n')[0].replace(/^\w+: /, '');
    }
  };
  await fails(verify({ statement, ...stored() }), 'rejected', said(`verify ${statement} ${FILES}`));
  await fails(prove({ statement: read('statement'), secret: '[]' }), 'input', said('inspect statement'));
  await fails(prove({ statement: huge, system: 'wrap', secret: '' }), 'input', /^statement: /);
  await fails(prove({ statement: 'and:4294967297', secret: '["07"]' }), 'input', /limit/);
  await fails(prove({ key: circom('circuit.zkey'), system: 'wrap', secret: '' }), 'input', /a key fixes the system/);
  await fails(prove({ key: circom('circuit.zkey').subarray(0, 999), secret: '' }), 'input', /^key: /);
  await fails(prove({ statement, secret: 7 }), 'input', /^secret: expected/);
  await fails(prove({ statement: 'sha256', secret: new ArrayBuffer(2 ** 30 + 1) }), 'resources', /WebAssembly's memory/);
  await fails(prove({ statement: 'sha256', secret: new Uint8Array(5_000_000) }), 'input', /has 5,?000,?000 bytes, and the limit is/);
  await fails(prove({ statement: 'sha256', system: 'wrap', secret: new Uint8Array(100_000) }), 'resources', /takes about/);
  await verify({ statement, ...good });
});

test('a context that is empty or ambiguous is refused', async () => {
  const { publicKey } = await lattice.keygen();
  for (const [context, cause] of [['0x07', /ambiguous/], ['07', /ambiguous/], ['', /empty/], [new Uint8Array(), /empty/]]) {
    await fails(prove({ statement: 'sha256', secret: 'abc', context }), 'input', cause);
    await fails(range.prove({ secret: [1], bits: 8, context }), 'input', cause);
    await fails(lattice.encrypt({ publicKey, message: 'a', context }), 'input', cause);
  }
});

test('work reports its progress, and can be cancelled while others wait', async () => {
  const [running, waiting, phases] = [new AbortController(), new AbortController(), new Set()];
  const onProgress = ({ phase }) => phases.add(phase).size === 2 && running.abort();
  const secret = randomBytes(20_000);
  const calls = [{ signal: running.signal, onProgress }, { signal: waiting.signal }, {}].map((control) => prove({ statement: 'sha256', secret, ...control }));
  setTimeout(() => waiting.abort());
  const [first, second, third] = await Promise.allSettled(calls);
  assert.deepEqual([first.reason?.name, second.reason?.name], ['AbortError', 'AbortError']);
  assert.equal(JSON.parse(third.value.public).digest, createHash('sha256').update(secret).digest('hex'));
});
