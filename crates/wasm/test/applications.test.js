import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { election, prove, range, relay, verify } from 'tacit';
import { command, fails, samples, scratch, serve } from './tools.js';

const { folder, path, read, write, tacit } = scratch();

test('ranges take and give plain objects, and commitments follow their openings', async () => {
  const [a, b] = [await range.commit(70n), await range.commit(100)];
  const difference = await range.subtract(await range.multiply(a, 3), b);
  assert.equal(difference.value, 110n);
  assert.equal(difference.commitment, await range.combine([[3, a.commitment], [-1, b.commitment]]));
  assert.deepEqual(await range.add(difference, b), await range.commit({ value: 210n, blinding: (await range.multiply(a, 3n)).blinding }));
  const { proof, commitments, openings } = await range.prove({ values: [difference, 2n ** 63n], bits: 64 });
  assert.deepEqual([commitments[0], openings[1].value], [difference.commitment, 2n ** 63n]);
  const verdicts = await range.verifyEach({ bits: 64, claims: [{ proof, commitments }, { proof, commitments: commitments.toReversed() }] });
  assert.deepEqual(verdicts.map(({ accepted }) => accepted), [true, false]);
  await fails(range.verifyEach({ bits: 64, context: 'now', claims: [{ proof, commitments, context: 'old' }] }), 'input', /differs/);
  await fails(range.add(a, b.commitment), 'input', /^terms: /);
});

test('hidden amounts balance', async () => {
  const [coin, terms] = [await range.commit(120n), { fee: 3n, context: 'transfer' }];
  const made = await range.proveBalance({ ...terms, inputs: [coin], outputs: [100n, 17] });
  assert.deepEqual([made.inputs, made.openings.map(({ value }) => value)], [[coin.commitment], [100n, 17n]]);
  await range.verifyBalance({ ...terms, ...made });
  await fails(range.verifyBalance({ ...terms, ...made, fee: 2 }), 'rejected', /./);
  for (const outputs of [[200, -83], [100, 18]]) {
    await fails(range.proveBalance({ ...terms, inputs: [coin], outputs }), 'unsatisfied', /./);
  }
});

test('a voter needs only the address of the folder and the announced digest', async (t) => {
  cpSync(join(samples, 'election-1'), path('public'), { recursive: true, filter: (name) => !/(box|mix\.\d|part\.\d)$/.test(name) });
  const server = await serve(path('public'));
  t.after(server.close);
  const request = { folder: server.url, election: JSON.parse(tacit(`election audit ${join(samples, 'election-1')} --json`)).election };
  assert.deepEqual(await election.describe(request), { title: 'Lunch', trustees: ['Ann', 'Bob', 'Cy'], threshold: 2, maxBytes: 40 });
  write(await election.vote({ ...request, voter: 'Di', message: 'yes' }));
  assert.equal(JSON.parse(tacit('election close public --ballot ballot --json')).ballots, 1);
  await assert.rejects(election.vote({ ...request, election: '0'.repeat(64), voter: 'Di', message: 'yes' }), { name: 'TacitError' });
  await fails(election.vote({ ...request, voter: 'Di', message: 'x'.repeat(41) }), 'input', /40/);
});

test("a relayer wraps a client's proof, and is not trusted", async (t) => {
  tacit('setup and:9 --system wrap --out keys');
  const relayer = spawn(command, 'relay keys/proving.key --data store --listen 127.0.0.1:0'.split(' '), { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  t.after(() => relayer.kill('SIGKILL'));
  const url = await new Promise((found) => createInterface(relayer.stderr).on('line', (line) => line.startsWith('listening on ') && found(line.split(' ')[2])));
  const [key, made] = [read('keys/verifying.key'), await prove({ statement: 'and:9', system: 'wrap', secret: [7], context: 'use' })];
  const relayed = await relay({ url, ...made, context: 'use' });
  const { proof } = relayed;
  await verify({ key, ...made, ...relayed, context: 'use' });
  await fails(relay({ url, key, ...made }), 'rejected', /refused/);

  const liar = createServer((_, response) => response.end(JSON.stringify({ id: 'a', state: 'done', proof: Buffer.from(proof).toString('base64') })));
  await once(liar.listen(0, '127.0.0.1'), 'listening');
  const lie = { url: `http://127.0.0.1:${liar.address().port}`, key, ...made, context: 'another' };
  await fails(relay(lie), 'input', /the relayer's proof is false/);
  for (const key of ['', null]) {
    await fails(relay({ ...lie, key }), 'input', /^key/);
  }
  liar.closeAllConnections();
  await once(liar.close(), 'close');
  await fails(relay({ ...lie, timeoutMs: 500 }), 'resources', /gave up/);
});
