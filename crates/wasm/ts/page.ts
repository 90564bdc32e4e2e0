// The demonstration page. All that a user chose reaches it through textContent or value.

import { prove, TacitError, verify, type Progress } from './index.js';

function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

const field = (id: string): HTMLInputElement => element(id);
const count = (value: number): string => value.toLocaleString('en');
const since = (start: number): string => `${count(Math.max(1, Math.round(performance.now() - start)))} ms`;

let secretFile: File | undefined;
let proofFile: Blob | undefined;
let running: AbortController | undefined;

function say(id: string, tone: 'plain' | 'good' | 'bad', text: string): void {
  element(id).className = `status ${tone}`;
  element(id).textContent = text;
}

function cause(thrown: unknown): string {
  return thrown instanceof TacitError ? [thrown.message, thrown.help].filter(Boolean).join('; ') : String(thrown);
}

function offer(id: string, contents: BlobPart): void {
  const link = element<HTMLAnchorElement>(id);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' }));
}

/** Calls `take` with the files that are dropped on a section, or chosen in its input. */
function acceptFiles(section: string, input: string, take: (files: File[]) => void): void {
  const zone = element(section);
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    zone.addEventListener(type, (event) => zone.classList.toggle('over', event.type === 'dragover'));
  }
  zone.addEventListener('drop', (event) => take([...(event.dataTransfer?.files ?? [])]));
  field(input).addEventListener('change', () => {
    take([...(field(input).files ?? [])]);
    field(input).value = '';
  });
}

function chooseSecret(file?: File): void {
  secretFile = file;
  element('chosen').textContent = file ? `${file.name}, ${count(file.size)} bytes` : '';
  field('secret').value = file ? '' : field('secret').value;
}

function showClaim(json: string): void {
  const { digest, length } = JSON.parse(json) as { digest?: unknown; length?: unknown };
  field('digest').value = String(digest ?? '');
  field('length').value = String(length ?? field('length').value);
}

async function makeProof(): Promise<void> {
  const [hash, { signal }, start] = [field('hash').value, (running = new AbortController()), performance.now()];
  const bar = element<HTMLProgressElement>('bar');
  const onProgress = ({ phase, done, steps }: Progress): void => {
    say('proved', 'plain', `Working: ${phase}`);
    bar.value = steps === 0 ? 0 : done / steps;
  };
  [element('result').hidden, element('working').hidden, field('prove').disabled] = [true, false, true];
  try {
    const profile = field('profile').value as 'fast' | 'small';
    const proven = await prove({ statement: hash, profile, secret: secretFile ?? field('secret').value, signal, onProgress });
    say('proved', 'good', `Proved in ${since(start)}. The proof has ${count(proven.proof.length)} bytes.`);
    offer('save-proof', proven.proof);
    offer('save-public', proven.public);
    showClaim(proven.public);
    field('claimed-hash').value = hash;
    element('made-digest').textContent = field('digest').value;
    element('result').hidden = false;
    say('verdict', 'plain', '');
  } catch (thrown) {
    say('proved', signal.aborted ? 'plain' : 'bad', signal.aborted ? 'Cancelled.' : cause(thrown));
  } finally {
    [element('working').hidden, field('prove').disabled] = [true, false];
  }
}

/** Counts the checks, so that a slow one cannot give its verdict on a later claim. */
let checks = 0;

async function checkProof(): Promise<void> {
  const [own, start] = [++checks, performance.now()];
  const [hash, digest, length] = ['claimed-hash', 'digest', 'length'].map((id) => field(id).value.trim());
  const conclude = (tone: 'plain' | 'good' | 'bad', text: string): unknown => own === checks && say('verdict', tone, text);
  if (!proofFile || !digest || !length) {
    conclude('plain', proofFile ? 'Now add public.json, or fill in the digest and the length.' : 'Add a proof.');
    return;
  }
  try {
    conclude('plain', 'Checking…');
    await verify({ statement: `${hash}:${length}`, system: 'vole', proof: proofFile, public: JSON.stringify({ digest }) });
    conclude('good', `Accepted in ${since(start)}: its maker knew ${length} bytes with this digest.`);
  } catch (thrown) {
    conclude('bad', `Not accepted: ${cause(thrown)}`);
  }
}

async function takeClaim(files: File[]): Promise<void> {
  for (const file of files) {
    if (!(await file.slice(0, 64).text()).trimStart().startsWith('{')) {
      proofFile = file;
      element('dropped').textContent = `${file.name}, ${count(file.size)} bytes`;
      continue;
    }
    try {
      showClaim(await file.slice(0, 2 ** 20).text());
    } catch {
      return say('verdict', 'bad', `${file.name} is not a public file.`);
    }
  }
  await checkProof();
}

// A file that misses its target would otherwise replace the page.
['dragover', 'drop'].forEach((type) => addEventListener(type, (event) => event.preventDefault()));
acceptFiles('proving', 'secret-file', ([file]) => chooseSecret(file));
acceptFiles('verifying', 'proof-file', (files) => void takeClaim(files));
element('secret').addEventListener('input', () => chooseSecret());
element('prove').addEventListener('click', () => void makeProof());
element('cancel').addEventListener('click', () => running?.abort());
['claimed-hash', 'digest', 'length'].forEach((id) => element(id).addEventListener('input', () => void checkProof()));
