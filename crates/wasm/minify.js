// Every caller downloads all the scripts in dist/. Bundlers must find the addresses in the two platforms as they are written.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { minifySync } from 'vite';

for (const name of readdirSync('dist').filter((name) => /^(?!platform|node).*\.js$/.test(name))) {
  writeFileSync(`dist/${name}`, minifySync(name, readFileSync(`dist/${name}`, 'utf8'), { module: true }).code);
}
