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
/** Whether the user has put anything on the verifier's side. */
let hasOwnClaim = false;
// A result belongs to the inputs that made it. Each of these stops the work on inputs that have gone.
let proving = new AbortController();
let checking = new AbortController();

function say(id: string, tone: 'plain' | 'good' | 'bad', text: string): void {
  element(id).className = `status ${tone}`;
  element(id).textContent = text;
}

function cause(thrown: unknown): string {
  return thrown instanceof TacitError ? [thrown.message, thrown.help].filter(Boolean).join('; ') : String(thrown);
}

function offer(id: string, contents: BlobPart): void {
  element<HTMLAnchorElement>(id).href = URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' }));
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

/** Takes away the proof, made or under way, of a secret or a choice that has changed. */
function forgetProof(): AbortSignal {
  proving.abort();
  proving = new AbortController();
  say('proved', 'plain', '');
  showWork(false);
  element('result').hidden = true;
  for (const link of ['save-proof', 'save-public'].map(element<HTMLAnchorElement>)) {
    URL.revokeObjectURL(link.href);
    link.removeAttribute('href');
  }
  return proving.signal;
}

/** Takes away the verdict, given or under way, on a claim that has changed. */
function forgetVerdict(): AbortSignal {
  checking.abort();
  checking = new AbortController();
  say('verdict', 'plain', '');
  return checking.signal;
}

function showWork(isWorking: boolean): void {
  element('working').hidden = !isWorking;
  field('prove').disabled = isWorking;
}

function chooseSecret(file?: File): void {
  forgetProof();
  secretFile = file;
  element('chosen').textContent = file ? `${file.name}, ${count(file.size)} bytes` : '';
  field('secret').value = file ? '' : field('secret').value;
}

function readClaim(json: string): { digest: string; length: string } {
  const { digest, length } = JSON.parse(json) as { digest?: unknown; length?: unknown };
  if (digest === undefined) {
    throw new Error('it has no digest');
  }
  return { digest: String(digest), length: String(length ?? '') };
}

async function makeProof(): Promise<void> {
  const signal = forgetProof();
  const [hash, start] = [field('hash').value, performance.now()];
  const secret = secretFile ?? field('secret').value;
  if (secret === '') {
    return say('proved', 'bad', 'Type a secret, or choose a file.');
  }
  const onProgress = ({ phase, done, steps }: Progress): void => {
    say('proved', 'plain', `Working: ${phase}`);
    element<HTMLProgressElement>('bar').value = steps === 0 ? 0 : done / steps;
  };
  showWork(true);
  try {
    const profile = field('profile').value as 'fast' | 'small';
    const proven = await prove({ statement: hash, profile, secret, signal, onProgress });
    signal.throwIfAborted();
    const { digest, length } = readClaim(proven.public);
    say('proved', 'good', `Proved in ${since(start)}. The proof has ${count(proven.proof.length)} bytes.`);
    offer('save-proof', proven.proof);
    offer('save-public', proven.public);
    element('made-digest').textContent = digest;
    element('result').hidden = false;
    showWork(false);
    // The other side is filled in only while it has no claim of its own.
    if (!hasOwnClaim) {
      [field('claimed-hash').value, field('digest').value, field('length').value] = [hash, digest, length];
    }
  } catch (thrown) {
    if (!signal.aborted) {
      showWork(false);
      say('proved', 'bad', cause(thrown));
    }
  }
}

async function checkProof(signal: AbortSignal): Promise<void> {
  const start = performance.now();
  const [hash, digest, length] = ['claimed-hash', 'digest', 'length'].map((id) => field(id).value.trim());
  if (!proofFile || !digest || !length) {
    return say('verdict', 'plain', proofFile ? 'Now add public.json, or fill in the digest and the length.' : 'Add a proof.');
  }
  try {
    say('verdict', 'plain', 'Checking…');
    await verify({ statement: `${hash}:${length}`, proof: proofFile, public: JSON.stringify({ digest }), signal });
    signal.throwIfAborted();
    say('verdict', 'good', `Accepted in ${since(start)}: its maker knew ${length} bytes with the ${hash} digest ${digest}.`);
  } catch (thrown) {
    if (!signal.aborted) {
      const isRejected = thrown instanceof TacitError && thrown.kind === 'rejected';
      say('verdict', 'bad', `${isRejected ? 'Not accepted' : 'Not checked'}: ${cause(thrown)}`);
    }
  }
}

function changeClaim(): AbortSignal {
  hasOwnClaim = true;
  return forgetVerdict();
}

/** Files are taken in the order that they were given, however long each takes to read. */
let taking = Promise.resolve();

async function takeClaim(files: File[]): Promise<void> {
  const texts = await Promise.all(files.map((file) => file.slice(0, 2 ** 20).text().catch(() => '{')));
  const signal = forgetVerdict();
  let fault: string | undefined;
  files.forEach((file, place) => {
    const text = texts[place] ?? '';
    if (!text.trimStart().startsWith('{')) {
      proofFile = file;
      element('dropped').textContent = `${file.name}, ${count(file.size)} bytes`;
      return;
    }
    try {
      field('digest').value = '';
      const { digest, length } = readClaim(text);
      [field('digest').value, field('length').value] = [digest, length || field('length').value];
    } catch {
      fault = `${file.name} is not a public file.`;
    }
  });
  return fault ? say('verdict', 'bad', fault) : void checkProof(signal);
}

// A file that misses its target would otherwise replace the page.
['dragover', 'drop'].forEach((type) => addEventListener(type, (event) => event.preventDefault()));
acceptFiles('proving', 'secret-file', ([file]) => chooseSecret(file));
acceptFiles('verifying', 'proof-file', (files) => {
  changeClaim();
  taking = taking.then(() => takeClaim(files));
});
element('secret').addEventListener('input', () => chooseSecret());
['hash', 'profile'].forEach((id) => element(id).addEventListener('input', forgetProof));
element('prove').addEventListener('click', () => void makeProof());
element('cancel').addEventListener('click', () => {
  forgetProof();
  say('proved', 'plain', 'Cancelled.');
});
['claimed-hash', 'digest', 'length'].forEach((id) => element(id).addEventListener('input', () => void checkProof(changeClaim())));
