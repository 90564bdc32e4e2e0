// `compile.js FOLDER` puts each example's artifact, source and inputs there.

import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, createFileManager } from '@noir-lang/noir_wasm';

const quiet = () => undefined;
for (const name of ['membership', 'age']) {
  const [project, out] = [fileURLToPath(new URL(name, import.meta.url)), join(process.argv[2], name)];
  const { program } = await compile(createFileManager(project), undefined, quiet, quiet);
  // Its debug symbols name the folders of this machine.
  writeFileSync(`${out}.json`, JSON.stringify({ ...program, debug_symbols: '', file_map: {} }));
  copyFileSync(join(project, 'src/main.nr'), `${out}.nr`);
  copyFileSync(join(project, 'Prover.toml'), `${out}.toml`);
}
