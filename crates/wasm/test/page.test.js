import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { data, launch, packageFolder, scratch, serve } from './tools.js';

const { path, read, write, tacit } = scratch();
cpSync(join(packageFolder, 'dist'), path('site'), { recursive: true });
const [browser, server] = [await launch(), await serve(path('site'))];
after(() => Promise.all([browser.close(), server.close()]));
const MARKUP = '<img src=x onerror=alert(1)>';

async function open(options) {
  const [page, requests] = [await browser.newPage(options), []];
  page.setDefaultTimeout(120_000);
  page.context().on('request', (request) => requests.push(`${request.method()} ${request.url().replace(server.url, '')}`));
  await page.goto(server.url);
  const ended = async (id) => (await page.waitForSelector(`#${id}:is(.good, .bad, .unsure)`)).textContent();
  const give = (input, files) => page.setInputFiles(input, Object.entries(files).map(([name, bytes]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(bytes) })));
  return {
    page,
    requests,
    give,
    prove: () => page.click('#prove').then(() => ended('proved')),
    verify: (files) => (files ? give('#proof-file', files) : page.click('#check')).then(() => ended('verdict')),
    handOver: () => page.click('#hand-over').then(() => ended('verdict')),
    async save() {
      for (const [place, name] of ['proof', 'public'].entries()) {
        const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#saved a').nth(place).click()]);
        await download.saveAs(path(name));
      }
    },
  };
}

test('a hash is proven in a sentence, is known again after a reload, and nothing is sent', async () => {
  const { page, requests, prove, verify, save } = await open();
  await page.fill('#secret', MARKUP);
  await page.selectOption('#hash', 'blake2s');
  assert.match(await prove(), /^Proved that you know 28 bytes with this BLAKE2s digest/);
  assert.match(await page.textContent('#times'), /Committing to every value/);
  await save();
  tacit('verify blake2s --proof proof --public public');
  await page.reload();
  assert.match(await verify({ [MARKUP]: read('proof'), public: read('public') }), /^Accepted.*BLAKE2s/);
  await page.fill('#digest', '0'.repeat(64));
  assert.equal(await page.textContent('#verdict'), '');
  assert.match(await verify(), /^Rejected/);
  assert.match(await verify({ [MARKUP]: '{"digest' }), /^Could not check: <img/);
  assert.equal(await page.locator('img').count(), 0);
  assert.deepEqual(requests.filter((request) => !/^GET (|[a-z_/]+\.(js|css|wasm))$/.test(request)), []);
  assert.deepEqual([...new Set(requests.filter((request) => request.endsWith('.wasm')))], ['GET modules/vole.wasm']);

  const code = [...new Set(requests)].map((request) => request.slice(4)).filter((name) => /^(?!page).*\.(js|wasm)$/.test(name));
  const size = code.reduce((sum, name) => sum + gzipSync(read(`site/${name}`)).length, 0);
  assert.ok(size <= 231_000, `vole's download has ${size} bytes`);
});

test('the examples prove, and say what stays secret', async () => {
  const { page, prove, handOver } = await open();
  for (const [example, system, secrets] of [['membership', 'whir', /key, is_right, siblings/], ['age', 'groth16', /birth_date, salt/]]) {
    await page.check(`[value=${example}]`);
    await page.waitForFunction(() => document.getElementById('secret').value.includes('# Public'));
    await page.selectOption('#system', system);
    assert.match(await prove(), /^Proved that you know/);
    assert.match(await page.textContent('#hidden'), secrets);
    assert.match(await handOver(), /^Accepted/);
  }
  await page.selectOption('#system', 'whir');
  await page.fill('#secret', (await page.inputValue('#secret')).replace('least_age = 18', 'least_age = 30'));
  assert.match(await prove(), /^Not proved/);
});

test("a dropped program is proven, and never hashed", async () => {
  const { page, prove, handOver, save } = await open();
  const files = ['circuit.zkey', 'witness.wtns'].map((name) => [name, [...data(`circom/preimage/${name}`)]]);
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    files.forEach(([name, bytes]) => transfer.items.add(new File([Uint8Array.from(bytes)], name)));
    return transfer;
  }, files);
  await page.dispatchEvent('#proving', 'drop', { dataTransfer });
  await page.waitForSelector('#chosen li:nth-child(2)');
  assert.match(await prove(), /inputs that satisfy circuit.zkey.*groth16/);
  await save();
  write({ key: data('circom/preimage/verification_key.json') });
  tacit('verify key --proof proof --public public');
  assert.match(await handOver(), /^Accepted/);
});

test('on a phone and by keyboard, a long proof is cancelled, while checks go on', async () => {
  write({ secret: 'from the command' });
  tacit('prove sha256 --profile small --secret secret --proof proof --public public');
  const { page, give, prove, verify } = await open({ viewport: { width: 360, height: 740 } });
  const focused = () => page.evaluate(() => document.activeElement.id);
  await give('#secret-file', { huge: Buffer.alloc(5_000_000) });
  await page.waitForSelector('#chosen li');
  assert.match(await prove(), /has 5,?000,?000 bytes, and the limit is [\d,]+\b/);
  await give('#secret-file', { ['x'.repeat(200)]: Buffer.alloc(900_000) });
  await page.waitForSelector('#chosen li:has-text("xxx")');
  await page.press('#prove', 'Enter');
  assert.equal(await focused(), 'prove');
  assert.match(await verify({ proof: read('proof'), public: read('public') }), /^Accepted.*SHA-256/);
  await page.press('#cancel', 'Enter');
  assert.deepEqual([await page.textContent('#proved'), await focused()], ['Cancelled.', 'prove']);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test('a module that does not arrive rejects nothing', async () => {
  write({ secret: 'abc' });
  tacit('prove sha256 --system whir --secret secret --proof proof --public public');
  const { page, verify } = await open();
  await page.route('**/circuits.wasm', (route) => route.abort());
  assert.match(await verify({ proof: read('proof'), public: read('public') }), /^Could not check: .*could not be downloaded/);
  await page.unroute('**/circuits.wasm');
  assert.match(await verify(), /^Accepted/);
});

test('a key is fetched with progress, and again only once it has changed', async () => {
  const { page, requests } = await open();
  const fetchKey = () =>
    page.evaluate(async () => {
      let done = 0;
      const key = await (await import('./index.js')).fetchKey('key', { onProgress: (progress) => (done = progress.done) });
      return [key.length, done];
    });
  write({ 'site/key': Buffer.alloc(300_000) });
  assert.deepEqual([await fetchKey(), await fetchKey()], [[300_000, 300_000], [300_000, 0]]);
  write({ 'site/key': Buffer.alloc(7) });
  assert.deepEqual(await fetchKey(), [7, 7]);
  assert.equal(requests.filter((request) => request === 'GET key').length, 2);
});
