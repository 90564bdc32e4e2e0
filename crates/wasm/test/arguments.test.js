import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as tacit from 'tacit';
import { fails } from './tools.js';

const { lattice, prove, Prover, range, setup, Verifier, verify } = tacit;
const [statement, secret, context] = ['sha256:3', 'abc', 'order 8'];
const [prover, verifier] = [await Prover.open({ statement }), await Verifier.open({ statement })];
const made = await prover.prove({ secret });

/** The arguments before a call's object, where there are any. */
const LEADING = { identify: [''], fetchKey: [''], 'range.commit': [1], 'range.combine': [[]], 'prover.proveEach': [[]], 'verifier.verifyEach': [[]] };
/** All the arguments of the calls that take no object. */
const PLAIN = { setThreads: [1], 'range.add': ['', ''], 'range.subtract': ['', ''], 'range.multiply': ['', 1], 'prover.close': [], 'verifier.close': [] };

/** Every exported function and method, so that a new one cannot be forgotten. */
function* calls(owner, prefix = '', names = Object.keys(owner)) {
  for (const name of names.filter((name) => !['TacitError', 'constructor', 'run'].includes(name))) {
    const value = owner[name];
    if (typeof value === 'object') {
      yield* calls(value, `${name}.`);
    } else if (value.open) {
      yield* calls(value, `${name}.`, ['open']);
      yield* calls({ Prover: prover, Verifier: verifier }[name], `${name.toLowerCase()}.`, [...Object.getOwnPropertyNames(value.prototype), 'close']);
    } else {
      yield [prefix + name, async (...all) => owner[name](...all)];
    }
  }
}

for (const [name, call] of calls(tacit)) {
  test(`${name} refuses what it would not read`, async () => {
    const leading = LEADING[name] ?? [];
    await fails(call(...(PLAIN[name] ?? [...leading, {}]), { context }), 'input', 'too many arguments');
    if (!PLAIN[name]) {
      await fails(call(...leading, { ctx: context }), 'input', 'ctx: unknown field');
      for (const other of [context, null, new Map([['context', context]])]) {
        await fails(call(...leading, other), 'input', 'expected an object');
      }
    }
  });
}

test("one call's field is refused by another that would drop it", async () => {
  await fails(verifier.verifyEach([made], { context }), 'input', /^context: unknown/);
  await fails(prover.proveEach([{ secret }], { context }), 'input', /^context: unknown/);
  await fails(Verifier.open({ statement, public: made.public }), 'input', /^public: unknown/);
  await fails(verifier.verify({ ...made, system: 'whir' }), 'input', /^system: unknown/);
  await fails(prove({ statement, secret, public: made.public }), 'input', /^public: unknown/);
  await fails(setup({ statement, context }), 'input', /^context: unknown/);
  await fails(lattice.decrypt({ secretKey: '', ciphertext: '', unproven: true, context }), 'input', /^context: only a proof/);
});

test('the members of a list are checked too', async () => {
  const [bad, good] = await prover.proveEach([{ secret, ctx: context }, { secret }]);
  assert.equal(bad.message, 'ctx: unknown field');
  await verify({ statement, ...good });
  await fails(verifier.verifyEach([{ ...made, ctx: context }]), 'input', /^ctx: unknown/);

  const proven = await range.prove({ values: [5], bits: 8 });
  const [opening] = proven.openings;
  await range.verify({ ...proven, bits: 8 });
  assert.deepEqual(await range.verifyEach({ bits: 8, claims: [proven] }), [{ accepted: true }]);
  await fails(range.verifyEach({ bits: 8, claims: [{ ...proven, min: 18 }] }), 'input', /^min: unknown/);
  await fails(range.prove({ values: [{ ...opening, min: 18 }], bits: 8 }), 'input', /^min: unknown/);
  await fails(range.combine([[1, opening, opening]]), 'input', 'too many arguments');
});
