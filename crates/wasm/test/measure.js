// One case of the suite `browser`: `measure.js RUNS CASE PATH` prints its samples as JSON.
// PATH.zkey and PATH.wtns are circomlib's SHA-256 of 55 bytes. For whir and bb, PATH is a Noir program's folder,
// as peers/programs/prepare leaves it.

import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { build } from 'vite';
import { launch, packageFolder, root, scratch, serve } from './tools.js';

const [runs, name, source] = process.argv.slice(2);
const { folder, path, read, write } = scratch();
cpSync(join(packageFolder, 'dist'), folder, { recursive: true });
cpSync(join(root, 'peers/snarkjs/node_modules/snarkjs/build/snarkjs.min.js'), path('snarkjs.js'));
const files = ['whir', 'bb'].includes(name) ? [join(source, 'program.json'), join(source, 'Prover.toml')] : [`${source}.zkey`, `${source}.wtns`];
['subject', 'secret'].forEach((role, place) => cpSync(files[place], path(role)));
write({ 'blank.html': '<!doctype html><link rel="icon" href="data:,">' });

if (name === 'bb') {
  const input = { bb: join(source, '../node_modules/@aztec/bb.js/dest/browser/index.js') };
  const rolldownOptions = { input, preserveEntrySignatures: 'strict', output: { entryFileNames: 'bb.js' } };
  await build({ root: folder, configFile: false, logLevel: 'silent', worker: { format: 'es' }, build: { outDir: '.', emptyOutDir: false, modulePreload: false, rolldownOptions } });
  const [bytecode, witness, key, points] = [Buffer.from(JSON.parse(read('subject')).bytecode, 'base64'), ...['witness.gz', 'vk', '../crs/bn254_g1.dat'].map((name) => readFileSync(join(source, name)))];
  write({ subject: gunzipSync(bytecode), secret: gunzipSync(witness), key, points });
}

// bb.js has one thread without these.
const isolation = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const [browser, server] = [await launch(), await serve(folder, name === 'bb' ? isolation : {})];
const [page, fetched] = [await browser.newPage(), []];
page.context().on('request', (request) => request.url().startsWith(server.url) && fetched.push(request.url().slice(server.url.length)));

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
    } else if (system === 'bb') {
    const api = await (await import('./bb.js')).Barretenberg.new({ skipSrsInit: true, threads: navigator.hardwareConcurrency });
    const [pointsBuf, verificationKey] = [await file('points'), await file('key')];
    await api.srsInitSrs({ pointsBuf, numPoints: pointsBuf.length / 64, g2Point: new Uint8Array(128) });
    const settings = { ipaAccumulation: false, oracleHashType: 'poseidon2', disableZk: false, optimizedSolidityVerifier: false };
    prove = () => api.circuitProve({ witness: secret, circuit: { name: 'circuit', bytecode: subject, verificationKey }, settings });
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
  for (const start = performance.now(); samples.prove_ms.length < runs; ) {
    const before = performance.now();
    const [made, proven] = [await prove(), performance.now()];
    samples.first_ms ??= [proven - before];
    await verify?.(made);
    const again = performance.now();
    await verify?.(made);
    if (before - start > 2000) {
      samples.prove_ms.push(proven - before);
      samples.verify_ms.push(performance.now() - again);
    }
  }
    return verify ? samples : { ...samples, verify_ms: undefined };
}, { runs: Number(runs), name });

const code = fetched.filter((name) => /\.(js|wasm)$/.test(name));
samples.download_bytes = [[...new Set(code)].reduce((sum, name) => sum + gzipSync(read(name)).length, 0)];
if (/^(groth16|snarkjs)/.test(name)) {
  samples.proving_key_bytes = [statSync(path('subject')).size];
}
const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
const peakOf = ({ id }) => 1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1];
samples.peak_rss_bytes = [Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(peakOf))];
console.log(JSON.stringify(samples));
await Promise.all([browser.close(), server.close()]);
