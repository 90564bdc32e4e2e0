// One case of the suite `browser`: `measure.js RUNS CASE PREFIX` prints its samples as JSON.
// PREFIX.zkey and PREFIX.wtns are circomlib's SHA-256 of 55 bytes.

import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { launch, packageFolder, root, scratch, serve } from './tools.js';

const [runs, name, prefix] = process.argv.slice(2);
const { folder, path, read, write } = scratch();
cpSync(join(packageFolder, 'dist'), folder, { recursive: true });
cpSync(join(root, 'peers/snarkjs/node_modules/snarkjs/build/snarkjs.min.js'), path('snarkjs.js'));
['zkey', 'wtns'].forEach((extension) => cpSync(`${prefix}.${extension}`, path(extension)));
write({ 'blank.html': '<!doctype html><link rel="icon" href="data:,">' });

const [browser, server] = [await launch(), await serve(folder)];
const [page, fetched] = [await browser.newPage(), []];
page.context().on('request', (request) => request.url().startsWith(server.url) && fetched.push(request.url().slice(server.url.length)));
await page.goto(`${server.url}blank.html`);
if (name.startsWith('snarkjs')) {
  await page.addScriptTag({ url: 'snarkjs.js' });
}

const samples = await page.evaluate(async ({ runs, name }) => {
  const file = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
  const [system, variant] = name.split('-');
  const [key, secret] = ['vole', 'wrap'].includes(system) ? [undefined, Uint8Array.from({ length: 55 }, (_, index) => index * 101 + 7)] : [await file('zkey'), await file('wtns')];
  let prove, verify;
  if (system === 'snarkjs') {
    const { groth16, zKey } = globalThis.snarkjs;
    const verifyingKey = await zKey.exportVerificationKey(key);
    prove = () => groth16.prove(key, secret, undefined, { singleThread: variant === 'single' });
    verify = async ({ proof, publicSignals }) => (await groth16.verify(verifyingKey, publicSignals, proof)) || Promise.reject(new Error('rejected'));
  } else {
    const tacit = await import('./index.js');
    const subject = key ? { key } : { statement: 'sha256:55', system, profile: variant };
    prove = () => tacit.prove({ ...subject, secret });
    verify = (made) => tacit.verify({ ...subject, ...made });
  }
  const samples = { prove_ms: [], verify_ms: [] };
  // The engine compiles hot code in the background, so the first second only warms up.
  for (const start = performance.now(); samples.prove_ms.length < runs; ) {
    const before = performance.now();
    const [made, proven] = [await prove(), performance.now()];
    await verify(made);
    samples.first_ms ??= [proven - before];
    if (before - start > 1000) {
      samples.prove_ms.push(proven - before);
      samples.verify_ms.push(performance.now() - proven);
    }
  }
  return samples;
}, { runs: Number(runs), name });

const code = fetched.filter((name) => /\.(js|wasm)$/.test(name));
samples.download_bytes = [[...new Set(code)].reduce((sum, name) => sum + gzipSync(read(name)).length, 0)];
if (fetched.includes('zkey')) {
  samples.proving_key_bytes = [statSync(path('zkey')).size];
}
console.log(JSON.stringify(samples));
await Promise.all([browser.close(), server.close()]);
