import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { identify, prove, Prover, setThreads, setup, Verifier, verify } from 'tacit';
import { data, fails, sample, scratch } from './tools.js';

const { read, write, tacit } = scratch();
const [square, inputs] = [sample('noir-square.json'), { root: 5n, offset: -3, digits: [7, 8, '0x09'] }];
const checks = (name) => data(`circom/programs/checks/${name}`);

test('every system proves a Noir program from a plain object, for the command too', async () => {
  for (const system of [undefined, 'qesa', 'honk-ipa', 'wrap', 'groth16', 'honk-kzg']) {
    const keys = ['groth16', 'honk-kzg'].includes(system) && (await setup({ statement: square, system }));
    const made = await prove({ ...(keys ? { key: keys.provingKey } : { statement: square, system }), secret: inputs });
    assert.deepEqual(JSON.parse(made.public), ['253', '25', '9']);
    write({ ...made, basis: keys ? keys.verifyingKey : square });
    tacit('verify basis --proof proof --public public');
    const verifier = await Verifier.open(keys ? { key: keys.verifyingKey } : { statement: square });
    assert.deepEqual(verifier.description.publicNames, ['offset', 'return.0', 'return.1']);
    await verifier.verify(made);
    await fails(verifier.verify({ ...made, public: '["253", "25", "8"]' }), 'rejected', /./);
    verifier.close();
    await fails(verifier.verify(made), 'input', /closed/);
  }
  await fails(prove({ statement: square, secret: { ...inputs, root: 0.5 } }), 'input', /^secret/);
  await fails(prove({ statement: square, secret: { ...inputs, more: 1 } }), 'input', /^secret: .*more/);
});

test("the command's stored proofs verify, whatever their system", async () => {
  const context = Uint8Array.of(1);
  await verify({ statement: 'poseidon', proof: sample('qesa-1-poseidon.proof'), public: sample('qesa-1-poseidon.json'), context });
    await verify({ statement: sample('full-adder.txt'), publicInputs: [1], proof: sample('whir-1-adder.proof'), public: sample('vole-1-adder.json'), context });
});

test('a circom program takes a plain object', async () => {
  const [program, secret] = [checks('circuit.wasm'), { a: 1000003, b: 97n }];
  const made = await prove({ key: checks('circuit.zkey'), program, secret });
  assert.deepEqual(JSON.parse(made.public), ['10309', '30', '97']);
  await verify({ key: checks('verification_key.json'), ...made });
  const statement = checks('circuit.r1cs');
  await verify({ statement, ...(await prove({ statement, program, secret })) });
  await fails(prove({ statement, program, secret: { a: 13, b: 97 } }), 'unsatisfied', /./);
  await assert.rejects(prove({ statement, secret }), { kind: 'input', help: /program/ });
});

test('one bad job or claim of a batch spoils no other', async () => {
  const prover = await Prover.open({ statement: 'sha256:3', context: 'shared' });
  const [first, bad, own] = await prover.proveEach([{ secret: 'abc' }, { secret: 'long' }, { secret: 'xyz', context: 'own' }]);
  assert.equal(bad.kind, 'input');
  const other = await prove({ statement: 'sha256:3', system: 'whir', secret: 'abc', context: 'shared' });
  const verifier = await Verifier.open({ statement: 'sha256:3', context: 'shared' });
  const verdicts = await verifier.verifyEach([first, own, { ...first, context: 'shared' }, { ...first, proof: 'junk' }, other]);
  assert.deepEqual(verdicts.map(({ accepted }) => accepted), [true, false, true, false, true]);
  await fails(verifier.verify({ ...own, context: 'own' }), 'input', /differs from the verifier's/);
  await verify({ statement: 'sha256:3', ...own, context: 'own' });
});

test('a call takes its arguments as they were, whatever happens to them next', async () => {
  const [statement, secret] = [new Blob([sample('full-adder.txt')]), Buffer.from('abc')];
  const proving = prove({ statement: 'sha256:3', secret });
  secret.fill(0);
  const made = await proving;
  assert.match(made.public, /ba7816bf/);
  const [proof, context] = [Buffer.from(sample('vole-1-adder.proof')), Uint8Array.of(2)];
  const verifying = verify({ statement, publicInputs: [1], proof, public: sample('vole-1-adder.json'), context });
  context.fill(1);
  await fails(verifying, 'rejected', /./);
});

test('any number of workers make proofs that the command accepts', async () => {
  write({ secret: randomBytes(55) });
  tacit('setup sha256:55 --system groth16 --out keys');
  for (const threads of [1, 3]) {
    setThreads(threads);
    for (const [subject, basis] of [[{ key: read('keys/proving.key') }, 'keys/verifying.key'], [{ statement: 'sha256:55' }, 'sha256:55']]) {
      const made = await prove({ ...subject, secret: read('secret') });
      write(made);
      tacit(`verify ${basis} --proof proof --public public`);
      await verify({ ...subject, ...made });
      made.proof[made.proof.length >> 1] ^= 1;
      await fails(verify({ ...subject, ...made }), 'rejected', /./);
    }
  }
});

test('a file is known by its content', async () => {
  const files = { statement: square, 'proving key': checks('circuit.zkey'), program: checks('circuit.wasm'), witness: checks('witness.wtns'), proof: sample('qesa-1-adder.proof'), unknown: 'abc' };
  for (const [role, file] of Object.entries(files)) {
    assert.equal((await identify(file)).role, role);
  }
});
