import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { launch, packageFolder, scratch, serve } from './tools.js';

const [browser, server, { path, read, write, tacit }] = [await launch(), await serve(join(packageFolder, 'dist')), scratch()];
after(() => Promise.all([browser.close(), server.close()]));
const MARKUP = '<img src=x onerror=alert(1)>';

async function drop(page, selector, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    files.forEach(([name, bytes]) => transfer.items.add(new File([Uint8Array.from(bytes)], name)));
    return transfer;
  }, Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]));
  await page.dispatchEvent(selector, 'drop', { dataTransfer });
}

test('the page proves and verifies, keeps markup as text, and sends nothing', async () => {
  const [page, requests] = [await browser.newPage(), []];
  page.context().on('request', (request) => requests.push(`${request.method()} ${request.url().replace(server.url, '')}`));
  await page.goto(server.url);
  await page.fill('#secret', MARKUP);
  await page.click('#prove');
  await page.waitForSelector('#proved.good');
  for (const name of ['proof', 'public']) {
    const [download] = await Promise.all([page.waitForEvent('download'), page.click(`#save-${name}`)]);
    await download.saveAs(path(name));
  }
  tacit(`verify sha256:${MARKUP.length} --proof proof --public public`);

  write({ secret: 'from the command' });
  tacit('prove sha256 --profile small --secret secret --proof proof --public public');
  await drop(page, '#verifying', { [MARKUP]: read('proof'), 'public.json': read('public') });
  await page.waitForSelector('#verdict.good');
  await page.fill('#digest', '0'.repeat(64));
  await page.waitForSelector('#verdict.bad');
  await drop(page, '#verifying', { [MARKUP]: JSON.stringify({ digest: MARKUP, length: MARKUP }) });
  await page.waitForSelector('#verdict.bad:has-text("<img")');
  await drop(page, '#proving', { [MARKUP]: 'abc' });
  await page.click('#prove');
  await page.waitForSelector('#made-digest:has-text("ba7816bf")');
  assert.equal(await page.textContent('#chosen'), `${MARKUP}, 3 bytes`);
  assert.equal(await page.locator('img').count(), 0);

  assert.deepEqual(requests.filter((request) => !/^GET (|[a-z_/]+\.(js|css|wasm))$/.test(request)), []);
  assert.deepEqual(requests.filter((request) => request.endsWith('.wasm')), ['GET modules/vole_bg.wasm']);
});

test('a long proof can be cancelled, and the page fits a phone', async () => {
  const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
  await page.goto(server.url);
  await page.setInputFiles('#secret-file', { name: 'x'.repeat(200), mimeType: 'text/plain', buffer: Buffer.alloc(200_000) });
  await page.click('#prove');
  await page.click('#cancel');
  await page.waitForSelector('#proved:has-text("Cancelled")');
  await page.fill('#secret', 'abc');
  await page.click('#prove');
  await page.waitForSelector('#proved.good');
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test('a result goes when its inputs change', async () => {
  write({ secret: 'from the command', long: Buffer.alloc(4096) });
  tacit('prove sha256 --secret secret --proof proof --public public');
  const [page, { digest }] = [await browser.newPage(), JSON.parse(read('public'))];
  await page.goto(server.url);
  const isForgotten = async () => assert.deepEqual([await page.textContent('#proved'), await page.isVisible('#result')], ['', false]);

  // A proof that ends does not touch the claim beside a verdict.
  await drop(page, '#proving', { long: read('long') });
  await page.click('#prove');
  await drop(page, '#verifying', { proof: read('proof'), public: read('public') });
  await Promise.all(['#proved.good', '#verdict.good'].map((selector) => page.waitForSelector(selector)));
  assert.equal(await page.inputValue('#digest'), digest);

  await page.selectOption('#hash', 'blake2s');
  await isForgotten();
  await page.click('#prove');
  await page.fill('#secret', 'another');
  await isForgotten();

  // A check waits behind a proof, and its inputs go meanwhile.
  await drop(page, '#proving', { long: read('long') });
  await page.click('#prove');
  await drop(page, '#verifying', { proof: read('proof') });
  await drop(page, '#verifying', { cut: read('proof').subarray(0, 99), broken: '{"digest' });
  await page.waitForSelector('#proved.good');
  await page.click('#prove');
  await page.waitForSelector('#proved.good');
  assert.equal(await page.textContent('#verdict'), 'broken is not a public file.');
  await drop(page, '#proving', { other: 'abc' });
  await isForgotten();
});
