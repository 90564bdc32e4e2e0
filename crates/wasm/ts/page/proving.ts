// The prover's side.

import { Prover, setup, type Subject } from '../index.js';
import { cause, count, duration, element, field, made, say, showPairs } from './dom.js';
import { exampleFile, fileClaim, hashClaim, HASHES, parametersOf, PROGRAMS, publicValues, type Program } from './examples.js';
import { acceptFiles, inOrder, Tray, type Known } from './files.js';
import { Work, type Follow } from './work.js';

type Example = 'hash' | 'own' | Program;

const SYSTEMS: Record<string, string> = {
  'vole fast': 'vole: the fastest',
  'vole small': 'vole: a quarter of the size',
  whir: 'whir: any program, with no setup',
  qesa: 'qesa: a kilobyte, with no setup',
  'honk-ipa': 'honk-ipa: a few kilobytes, with no setup',
  groth16: 'groth16: the smallest, under a test key',
  'honk-kzg': 'honk-kzg: quick to check, under a test key',
};
const KEYED = ['groth16', 'honk-kzg'];
/** Systems other than vole take minutes and gigabytes for longer secrets. */
const MOST_BYTES_IN_ROWS = 2048;
const SOURCES = /\.(nr|circom|sym|js)$|^Nargo\.toml$/i;

const work = new Work({ start: 'prove', cancel: 'cancel', bar: 'bar', status: 'proved' }, () => void makeProof());
const tray = new Tray<'subject' | 'program' | 'secret'>('chosen', 'secret-file', changed);
/** What was typed for each example, while another is shown. */
const typed: Partial<Record<Example, string>> = {};
let example: Example = 'hash';
let result: File[] = [];

const hasKey = (): boolean => tray.get('subject')?.role === 'proving key';

function forgetResult(): void {
  element('result').hidden = true;
  element('saved').querySelectorAll('a').forEach((link) => URL.revokeObjectURL(link.href));
  element('saved').replaceChildren();
}

/** Takes away the proof, made or under way, and shows the fields that apply now. */
function changed(): void {
  work.stop();
  forgetResult();
  const [isHash, isOwn] = [example === 'hash', example === 'own'];
  const hidden = { 'hash-box': !isHash, 'source-box': isHash || isOwn, 'system-box': hasKey(), 'secret-box': tray.get('secret') !== undefined, 'secret-drop': !isHash && !isOwn };
  Object.entries(hidden).forEach(([id, isHidden]) => (element(id).hidden = isHidden));
}

async function show(next: Example): Promise<void> {
  typed[example] = field('secret').value;
  example = next;
  tray.clear();
  const [isHash, program] = [next === 'hash', PROGRAMS[next as Program] as (typeof PROGRAMS)[Program] | undefined];
  document.querySelector<HTMLInputElement>(`[name=example][value=${next}]`)!.checked = true;
  element('about').textContent = program?.about ?? (isHash ? 'Show that you know the text or the file behind a digest.' : 'Bring what your compiler wrote, and your inputs.');
  element('secret-hint').textContent = isHash ? 'Drop or choose a secret file' : "Drop or choose Noir's program.json and Prover.toml, or circom's .r1cs or .zkey with its .wasm and input.json, or with a .wtns";
  element('secret-label').textContent = isHash ? 'Or type a secret' : 'Inputs';
  element<HTMLTextAreaElement>('secret').rows = isHash ? 3 : 12;
  field('secret').value = typed[next] ?? '';
  const systems = Object.entries(SYSTEMS).filter(([name]) => isHash || !name.startsWith('vole'));
  element('system').replaceChildren(...systems.map(([value, textContent]) => made('option', { value, textContent })));
  changed();
  if (program) {
    const [source = '', inputs = ''] = await Promise.all((['nr', 'toml'] as const).map(async (ending) => (await exampleFile(next as Program, ending)).text()));
    if (example === next) {
      element('source').textContent = source;
      field('secret').value ||= inputs;
    }
  }
}

/** A program's files are never hashed, so they change the example. */
async function take(files: Known[]): Promise<void> {
  const misplaced = files.find(({ role }) => role === 'proof' || role === 'verifying key');
  if (misplaced) {
    throw new Error(`${misplaced.file.name} is ${misplaced.description}, which belongs under Verify`);
  }
  if (example !== 'own' && files.some(({ role }) => ['statement', 'proving key', 'program', 'witness'].includes(role))) {
    await show('own');
  } else if (example === 'hash' && files.length > 1) {
    throw new Error('a hash has one secret, so choose one file');
  }
  const usable = files.filter(({ file }) => example === 'hash' || !SOURCES.test(file.name));
  if (usable.length === 0) {
    throw new Error('this is source, and the page takes what `nargo compile` or `circom --r1cs --wasm` makes of it');
  }
  // Of a .r1cs and its key, the key counts.
  for (const known of usable.sort((a, b) => Number(a.role === 'proving key') - Number(b.role === 'proving key'))) {
    const { file, role } = known;
    if (role === 'statement' || role === 'proving key' || role === 'program') {
      tray.set(role === 'program' ? role : 'subject', known);
    } else if (example === 'hash' || role === 'witness' || file.name.endsWith('.gz')) {
      tray.set('secret', known);
    } else {
      tray.set('secret');
      field('secret').value = await textOf(file);
    }
  }
  changed();
}

/** `File.text` knows only UTF-8, and PowerShell writes UTF-16. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result as string), onerror: () => reject(reader.error) });
    reader.readAsText(file);
  });
}

/** What the fields say now. */
async function readFields(): Promise<{ statement: string | File; secret: Blob; name: string }> {
  const secret = tray.get('secret')?.file ?? new Blob([field('secret').value]);
  const own = tray.get('subject')?.file;
  if (example === 'own' && !own) {
    throw new Error("add a Noir program, or circom's .r1cs or .zkey");
  } else if (secret.size === 0 && !tray.get('secret')) {
    throw new Error(example === 'hash' ? 'type a secret, or choose a file' : 'add the inputs');
  } else if (example !== 'hash') {
    return { statement: own ?? (await exampleFile(example as Program, 'json')), secret, name: own?.name.replace(/\.\w+$/, '') ?? example };
  } else if (!field('system').value.startsWith('vole') && secret.size > MOST_BYTES_IN_ROWS) {
    throw new Error(`the secret has ${count(secret.size)} bytes, and this page takes up to ${count(MOST_BYTES_IN_ROWS)} in that system; vole takes more`);
  }
  return { statement: `${field('hash').value}:${secret.size}`, secret, name: field('hash').value };
}

async function makeProof(): Promise<void> {
  forgetResult();
  const [start, [system = '', profile]] = [performance.now(), field('system').value.split(' ')];
  const needsSetup = !hasKey() && KEYED.includes(system);
  const [isOfKey, half] = [hasKey(), needsSetup ? 0.5 : 0];
  const job = async (follow: Follow) => {
    const { statement, secret, name } = await readFields();
    const program = tray.get('secret')?.role === 'witness' ? undefined : tray.get('program')?.file;
    const keys = needsSetup ? await setup({ statement, system, ...follow([0, half], 'Making a test key') }) : undefined;
    const key = isOfKey ? statement : keys?.provingKey;
    const subject: Subject = key ? { key, program } : { statement, system, profile: profile as 'fast' | undefined, program };
    const prover = await Prover.open({ ...subject, ...follow([half, half]) });
    const proven = await prover.prove({ secret, ...follow([half, 1]) }).finally(() => prover.close());
    const values = example === 'hash' && !key ? `${JSON.stringify({ ...JSON.parse(proven.public), length: secret.size }, null, 2)}\n` : proven.public;
    const files = [new File([proven.proof], `${name}.proof`), new File([values], `${name}.public.json`)];
    const basis = keys ? [new File([keys.verifyingKey], `${name}.verifying.key`)] : typeof statement === 'string' ? [] : [statement];
    const privates = typeof statement === 'string' ? [] : (await parametersOf(statement)).filter(({ visibility }) => visibility === 'private');
    return { files: [...files, ...basis], values, privates, bytes: secret.size, ...prover.description };
  };
  await work.run(job, (outcome) => {
    if ('thrown' in outcome) {
      return say('proved', 'bad', `Not proved: ${cause(outcome.thrown)}`);
    }
    const [{ files, values, privates, bytes, system, publicNames }, total] = [outcome.value, performance.now() - start];
    const claim = example === 'hash' ? hashClaim(field('hash').value, bytes) : example === 'own' ? fileClaim(tray.get('subject')!.file.name) : PROGRAMS[example].claim;
    const warning = needsSetup ? ' Whoever makes such a key can forge proofs, so it would convince nobody else.' : '';
    say('proved', 'good', `Proved that you know ${claim}. The ${system} proof has ${count(files[0]!.size)} bytes, and took ${duration(total)}.${warning}`);
    showPairs('shown', publicValues(values, publicNames));
    const secrets = example === 'hash' ? 'The bytes themselves' : privates.length ? `The inputs ${privates.map(({ name }) => name).join(', ')}` : 'Every other input';
    element('hidden').textContent = `${secrets}, and all that was worked out on the way.`;
    const rest = total - [...work.times.values()].reduce((sum, ms) => sum + ms, 0);
    showPairs('times', [['Loading the code and the files', rest] as const, ...work.times].map(([label, ms]) => [label, duration(ms)]));
    result = files;
    const link = (file: File): HTMLElement => made('a', { download: file.name, textContent: `Save ${file.name}`, href: URL.createObjectURL(new Blob([file], { type: 'application/octet-stream' })) });
    element('saved').replaceChildren(...files.map(link));
    element('result').hidden = false;
  });
}

/** `verify` gets the files of a proof when the user asks for that. */
export function startProving(verify: (files: File[]) => void): void {
  const fail = (thrown: unknown): void => say('proved', 'bad', `Not taken: ${cause(thrown)}`);
  const takeInOrder = inOrder(take, fail);
  element('hash').replaceChildren(...Object.entries(HASHES).map(([value, textContent]) => made('option', { value, textContent })));
  acceptFiles('proving', 'secret-file', (files) => {
    changed();
    void takeInOrder(files);
  });
  document.querySelectorAll<HTMLInputElement>('[name=example]').forEach((choice) => choice.addEventListener('change', () => void show(choice.value as Example).catch(fail)));
  ['secret', 'hash', 'system'].forEach((id) => element(id).addEventListener('input', changed));
  element('hand-over').addEventListener('click', () => verify(result));
  void show('hash');
}
