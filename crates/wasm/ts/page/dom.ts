// All that a user chose reaches the page through textContent or value.

import { TacitError } from '../index.js';

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export const field = (id: string): HTMLInputElement => element(id);
export const count = (value: number): string => value.toLocaleString('en');
export const duration = (ms: number): string => (ms < 1 ? 'under 1 ms' : `${count(Math.round(ms))} ms`);

export function made<K extends keyof HTMLElementTagNameMap>(tag: K, properties: Partial<HTMLElementTagNameMap[K]>): HTMLElementTagNameMap[K] {
  return Object.assign(document.createElement(tag), properties);
}

export function say(id: string, tone: 'plain' | 'good' | 'bad' | 'unsure', text: string): void {
  element(id).className = `status ${tone}`;
  // A screen reader would repeat it.
  if (element(id).textContent !== text) {
    element(id).textContent = text;
  }
}

export function cause(thrown: unknown): string {
  const words = thrown instanceof TacitError ? [thrown.message, thrown.help] : [thrown instanceof Error ? thrown.message : String(thrown)];
  return `${words.filter(Boolean).join('; ')}.`;
}

export function showPairs(id: string, pairs: [string, string][]): void {
  element(id).replaceChildren(...pairs.flatMap(([name, value]) => [made('dt', { textContent: name }), made('dd', { textContent: value })]));
}
