// One case of the suite `browser`: `measure.js RUNS CASE PATH` prints its samples as JSON.
// PATH.zkey and PATH.wtns are circomlib's SHA-256 of 55 bytes. For whir, PATH is a Noir program's folder.

import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { launch, packageFolder, root, scratch, serve } from './tools.js';

const [runs, name, source] = process.argv.slice(2);
const { folder, path, read, write } = scratch();
cpSync(join(packageFolder, 'dist'), folder, { recursive: true });
cpSync(join(root, 'peers/snarkjs/node_modules/snarkjs/build/snarkjs.min.js'), path('snarkjs.js'));
const files = name === 'whir' ? [join(source, 'program.json'), join(source, 'Prover.toml')] : [`${source}.zkey`, `${source}.wtns`];
['subject', 'secret'].forEach((role, place) => cpSync(files[place], path(role)));
write({ 'blank.html': '<!doctype html><link rel="icon" href="data:,">' });

const [browser, server] = [await launch(), await serve(folder)];
const [page, fetched] = [await browser.newPage(), []];
page.context().on('request', (request) => request.url().startsWith(server.url) && fetched.push(request.url().slice(server.url.length)));

await page.exposeFunction('peakMemory', async () => {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peakOf = ({ id }) => 1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1];
  return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(peakOf));
});
await page.goto(`${server.url}blank.html`);
if (name.startsWith('snarkjs')) {
  await page.addScriptTag({ url: 'snarkjs.js' });
}

const samples = await page.evaluate(async ({ runs, name }) => {
  const file = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
  const [system, variant] = name.split('-');
  const isHash = ['vole', 'wrap'].includes(system);
  const [subject, secret] = isHash ? ['sha256:55', Uint8Array.from({ length: 55 }, (_, index) => index * 101 + 7)] : [await file('subject'), await file('secret')];
  const samples = { prove_ms: [], verify_ms: [] };
  let prove, verify;
  if (system === 'snarkjs') {
    const { groth16, zKey } = globalThis.snarkjs;
    const verifyingKey = await zKey.exportVerificationKey(subject);
    prove = () => groth16.prove(subject, secret, undefined, { singleThread: variant === 'single' });
    verify = async ({ proof, publicSignals }) => (await groth16.verify(verifyingKey, publicSignals, proof)) || Promise.reject(new Error('rejected'));
    } else {
    const tacit = await import('./index.js');
    if (variant === 'single') {
      tacit.setThreads(1);
    }
    const own = system === 'groth16' ? { key: subject } : { statement: subject, system, profile: system === 'vole' && variant !== 'single' ? variant : undefined };
    let verifier;
    prove = () => tacit.prove({ ...own, secret });
    verify = async (made) => (verifier ??= await tacit.Verifier.open(own)).verify(made);
  }
  // The engine compiles hot code in the background, so the first seconds only warm up.
  async function time(figure, work) {
    let result;
    for (const start = performance.now(); samples[figure].length < runs; ) {
      const before = performance.now();
      result = await work();
      if (!samples.first_ms) {
        [samples.first_ms, samples.peak_rss_bytes] = [[performance.now() - before], [await globalThis.peakMemory()]];
      } else if (before - start > 2000) {
        samples[figure].push(performance.now() - before);
      }
    }
    return result;
  }
  const made = await time('prove_ms', prove);
  await time('verify_ms', () => verify(made));
  return samples;
}, { runs: Number(runs), name });

const code = fetched.filter((name) => /\.(js|wasm)$/.test(name));
samples.download_bytes = [[...new Set(code)].reduce((sum, name) => sum + gzipSync(read(name)).length, 0)];
if (/^(groth16|snarkjs)/.test(name)) {
  samples.proving_key_bytes = [statSync(path('subject')).size];
}
console.log(JSON.stringify(samples));
await Promise.all([browser.close(), server.close()]);
