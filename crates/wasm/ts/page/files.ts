// The files that a user has dropped on one side, one for each role.

import { identify, type Role } from '../index.js';
import { count, element, field, made } from './dom.js';

export interface Known {
  file: File;
  role: Role;
  description?: string;
}

export class Tray<Slot extends string> {
  private readonly held = new Map<Slot, Known>();

  constructor(
    private readonly list: string,
    private readonly input: string,
    private readonly onRemove: () => void,
  ) {}

  get(slot: Slot): Known | undefined {
    return this.held.get(slot);
  }

  set(slot: Slot, known?: Known): void {
    void (known ? this.held.set(slot, known) : this.held.delete(slot));
    element(this.list).replaceChildren(...Array.from(this.held, ([slot, known]) => this.row(slot, known)));
  }

  clear(): void {
    [...this.held.keys()].forEach((slot) => this.set(slot));
  }

  private row(slot: Slot, { file, description }: Known): HTMLElement {
    const remove = (): void => {
      field(this.input).focus();
      this.set(slot);
      this.onRemove();
    };
    const row = made('li', {});
    const words = made('span', { textContent: `${file.name}: ${description ? `${description}, ` : ''}${count(file.size)} bytes` });
    row.append(words, made('button', { textContent: 'Remove', className: 'quiet', ariaLabel: `Remove ${file.name}`, onclick: remove }));
    return row;
  }
}

/** Files are taken in the order that they were given, however long each takes to read. */
export function inOrder(take: (files: Known[]) => void | Promise<void>, fail: (thrown: unknown) => void): (files: File[]) => Promise<void> {
  let last = Promise.resolve();
  const know = async (file: File): Promise<Known> => ({ file, ...(await identify(file)) });
  return (files) => (last = last.then(async () => take(await Promise.all(files.map(know)))).catch(fail));
}

/** Calls `take` with the files that are dropped on a section, or chosen in its input. */
export function acceptFiles(section: string, input: string, take: (files: File[]) => void): void {
  const zone = element(section);
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    zone.addEventListener(type, (event) => zone.classList.toggle('over', event.type === 'dragover'));
  }
  const takeAny = (files?: FileList | null): void => void (files?.length && take([...files]));
  zone.addEventListener('drop', (event) => takeAny(event.dataTransfer?.files));
  field(input).addEventListener('change', () => {
    takeAny(field(input).files);
    field(input).value = '';
  });
}
