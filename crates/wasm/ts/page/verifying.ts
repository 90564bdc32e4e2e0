// The verifier's side.

import { TacitError, Verifier, type Control, type Subject } from '../index.js';
import { cause, duration, element, field, made, say, showPairs } from './dom.js';
import { exampleFile, fileClaim, hashClaim, HASHES, PROGRAMS, publicValues, type Program } from './examples.js';
import { acceptFiles, inOrder, Tray, type Known } from './files.js';
import { Work, type Follow } from './work.js';

/** Something that a proof may be about, and what its maker would then know. */
type Candidate = [subject: () => Promise<Subject>, claim: string];

const work = new Work({ start: 'check', cancel: 'cancel-check', bar: 'check-bar', status: 'verdict' }, () => void check());
const tray = new Tray<'proof' | 'public' | 'subject'>('dropped', 'proof-file', changed);
/** Whether the public file has a digest, which the fields then hold. */
let hasDigest = false;

const isHash = (): boolean => !tray.get('subject') && (hasDigest || !tray.get('public'));

/** Takes away the verdict, given or under way. */
function changed(): void {
  work.stop();
  showPairs('accepted', []);
  element('digest-box').hidden = !isHash() || !(tray.get('proof') ?? tray.get('public'));
}

async function take(files: Known[]): Promise<void> {
  for (const known of files) {
    const { file, role, description } = known;
    if (role === 'statement' || role === 'proving key' || role === 'verifying key') {
      tray.set('subject', known);
    } else if (role === 'proof') {
      tray.set('proof', known);
    } else {
      tray.set('public');
      const parsed: unknown = ['public', 'unknown'].includes(role) ? await file.text().then(JSON.parse).catch(() => undefined) : undefined;
      if (!parsed || typeof parsed !== 'object') {
        changed();
        throw new Error(`${file.name} is ${description ?? 'damaged, or something else'}, and not a proof, a whole public file, a key or a program`);
      }
      const { digest, length } = parsed as { digest?: unknown; length?: unknown };
      hasDigest = digest !== undefined;
      [field('digest').value, field('length').value] = [String(digest ?? ''), String(length ?? '')];
      tray.set('public', known);
    }
  }
  changed();
  void check();
}

/** A public file does not say which hash or example it is for, so each is tried, and the verdict names it. */
function candidates(): Candidate[] {
  const own = tray.get('subject');
  if (own) {
    return [[async () => (own.role === 'statement' ? { statement: own.file } : { key: own.file }), fileClaim(own.file.name)]];
  } else if (!isHash()) {
    return Object.entries(PROGRAMS).map(([name, { claim }]) => [async () => ({ statement: await exampleFile(name as Program, 'json') }), claim]);
  }
  const [chosen, length] = [field('claimed-hash').value, field('length').value.trim()];
  return (chosen ? [chosen] : Object.keys(HASHES)).map((hash) => [async () => ({ statement: `${hash}:${length}` }), hashClaim(hash, Number(length))]);
}

async function check(): Promise<void> {
  const [start, proof, digest] = [performance.now(), tray.get('proof')?.file, field('digest').value.trim()];
  const values = isHash() ? digest && field('length').value.trim() && new Blob([JSON.stringify({ digest })]) : tray.get('public')?.file;
  showPairs('accepted', []);
  if (!proof || !values) {
    return say('verdict', 'plain', !proof ? 'Add a proof.' : isHash() ? 'Add its public file, or fill in the digest and the length.' : 'Add its public file.');
  }
  const attempt = async ([subject, claim]: Candidate, control: Control) => {
    const verifier = await Verifier.open({ ...(await subject()), ...control });
    await verifier.verify({ proof, public: values, ...control }).finally(() => verifier.close());
    return { claim, shown: publicValues(await values.text(), verifier.description.publicNames) };
  };
  const [all, isExample] = [candidates(), !isHash() && !tray.get('subject')];
  const job = async (follow: Follow) => {
    const failures: unknown[] = [];
    for (const [place, candidate] of all.entries()) {
      const control = follow([place / all.length, (place + 1) / all.length], 'Checking');
      const found = await attempt(candidate, control).catch((thrown: unknown) => void failures.push(thrown));
      if (found) {
        return found;
      }
    }
    const isOurs = (thrown: unknown): boolean => thrown instanceof TacitError && thrown.kind !== 'resources';
    if (isExample && failures.every(isOurs)) {
      throw new Error("the proof holds for none of this page's examples; add the program or the key that it is for");
    }
    throw failures.find((thrown) => !isRejection(thrown)) ?? (all.length > 1 ? new TacitError('rejected', 'the proof does not hold for this digest and length, in any of the four hashes') : failures[0]);
  };
  await work.run(job, (outcome) => {
    if ('thrown' in outcome) {
      return isRejection(outcome.thrown) ? say('verdict', 'bad', `Rejected: ${cause(outcome.thrown)}`) : say('verdict', 'unsure', `Could not check: ${cause(outcome.thrown)}`);
    }
    say('verdict', 'good', `Accepted in ${duration(performance.now() - start)}: its maker knew ${outcome.value.claim}.`);
    showPairs('accepted', outcome.value.shown);
  });
}

function isRejection(thrown: unknown): boolean {
  return thrown instanceof TacitError && thrown.kind === 'rejected';
}

/** Gives a function that replaces all the files. */
export function startVerifying(): (files: File[]) => void {
  const takeInOrder = inOrder(take, (thrown) => say('verdict', 'unsure', `Could not check: ${cause(thrown)}`));
  const add = (files: File[]): void => {
    changed();
    void takeInOrder(files);
  };
  element('claimed-hash').append(...Object.entries(HASHES).map(([value, textContent]) => made('option', { value, textContent })));
  acceptFiles('verifying', 'proof-file', add);
  ['claimed-hash', 'digest', 'length'].forEach((id) => element(id).addEventListener('input', changed));
  return (files) => {
    tray.clear();
    field('claimed-hash').value = '';
    element('check').focus();
    add(files);
  };
}
