import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { preview } from 'vite';

export const packageFolder = resolve(import.meta.dirname, '..');
export const root = resolve(packageFolder, '../..');
export const command = process.env.TACIT ?? resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/tacit');

export const samples = join(root, 'crates/tacit/tests/samples');
export const sample = (name) => readFileSync(join(samples, name));
export const data = (name) => readFileSync(join(process.env.TACIT_DATA, name));
export const fails = (promise, kind, message) => assert.rejects(promise, { name: 'TacitError', kind, message });

/** A folder that is removed at exit, in which the command runs. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'tacit-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return {
    folder,
    path: (name) => join(folder, name),
    read: (name) => readFileSync(join(folder, name)),
    write: (files) => Object.entries(files).forEach(([name, bytes]) => writeFileSync(join(folder, name), bytes)),
    tacit: (line) => execFileSync(command, line.split(' '), { cwd: folder, encoding: 'utf8', stdio: 'pipe' }),
  };
}

export function launch() {
  const args = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update'];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium', args });
}

/** Serves a folder's files as they are, with no special headers. */
export async function serve(outDir) {
  const server = await preview({ configFile: false, logLevel: 'silent', appType: 'mpa', build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
