import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { build, createServer } from 'vite';
import { data, launch, packageFolder, root, sample, scratch, serve } from './tools.js';

const MAIN = `
import { prove, verify } from 'tacit';

const made = await prove({ statement: 'sha256:3', secret: 'abc' });
await verify({ statement: 'sha256:3', ...made });
console.log(JSON.parse(made.public).digest);
`;

test('the tarball works in a new project: in Node, and under Vite while developing and once built', async (t) => {
  const { folder, path, write } = scratch();
  const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: 'utf8' });
  write({ 'package.json': '{"type": "module"}', 'main.js': MAIN, 'main.ts': MAIN, 'index.html': '<script type="module" src="main.js"></script>' });
  run('npm', 'install', '--offline', '--no-audit', `./${run('npm', 'pack', '--silent', packageFolder).trim()}`);
  assert.match(run('node', 'main.js'), /^ba7816bf/);
  const manual = [...readFileSync(`${root}/docs/guide/browser.md`, 'utf8').matchAll(/```js\n(.*?)```/gs)].map(([, block]) => block).join('');
  ['target', 'main_js'].forEach((name) => mkdirSync(path(name)));
  const checks = (ending) => data(`circom/programs/checks/circuit.${ending}`);
  write({ 'manual.js': `${manual}console.log(coin.value);`, 'target/program.json': sample('noir-square.json'), 'main.zkey': checks('zkey'), 'main_js/main.wasm': checks('wasm') });
  assert.equal(run('node', 'manual.js'), '120n\n');
  run(`${packageFolder}/node_modules/.bin/tsc`, '--noEmit', '--strict', '--module', 'nodenext', 'main.ts');

  const config = { root: folder, configFile: false, logLevel: 'warn' };
  await build(config);
  const developing = await (await createServer({ ...config, server: { host: '127.0.0.1', port: 0 } })).listen();
  const [browser, built] = [await launch(), await serve(path('dist'))];
  t.after(() => Promise.all([browser.close(), built.close(), developing.close()]));
  for (const url of [built.url, developing.resolvedUrls.local[0]]) {
    const page = await browser.newPage();
    page.on('pageerror', (error) => console.error(url, error));
    await Promise.all([page.waitForEvent('console', (message) => message.text().startsWith('ba7816bf')), page.goto(url)]);
  }
});
