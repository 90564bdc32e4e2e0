import type { Control } from './calls.js';
import { TacitError } from './errors.js';
import { only } from './inputs.js';
import type { File } from './messages.js';

const CACHE = 'tacit-keys';

/** What tells one version of a file from another, if its server says. */
function versionOf({ ok, headers }: Response): string | undefined {
  const tags = ['etag', 'last-modified'].map((name) => headers.get(name) ?? '').join('');
  return ok && tags ? `${tags} ${headers.get('content-length')}` : undefined;
}

/** Fetches a key, with the phase `download` as its progress. A browser keeps it for as long as its server has the same. */
export async function fetchKey(url: string | URL, control: Control = {}, ...surplus: []): Promise<File> {
  only(surplus, control);
  const { signal, onProgress } = control;
  const start = performance.now();
  const report = (done: number, steps: number): void => onProgress?.({ phase: 'download', done, steps, elapsedMs: performance.now() - start });
  // There is none in Node, or on a page that is not secure.
  const cache = await globalThis.caches?.open(CACHE).catch(() => undefined);
  try {
    const kept = await cache?.match(url);
    // A server that packs the file gives a GET other headers, so only those of a HEAD are compared.
    const version = cache && versionOf(await fetch(url, { method: 'HEAD', cache: 'no-store', signal }));
    if (kept && version === kept.headers.get('version')) {
      return new Uint8Array(await kept.arrayBuffer());
    }
    const response = await fetch(url, { cache: 'no-store', signal });
    if (!response.ok || !response.body) {
      throw new TacitError('input', `${url}: status ${response.status}`);
    }
    const [pieces, size, reader] = [[] as File[], Number(response.headers.get('content-length')), response.body.getReader()];
    for (let done = 0, read = await reader.read(); !read.done; read = await reader.read()) {
      pieces.push(read.value);
      done += read.value.length;
      // A packed file has more bytes than its header says.
      report(done, done > size ? 0 : size);
    }
    const whole = new Blob(pieces);
    // A full cache only costs another download.
    await (version ? cache?.put(url, new Response(whole, { headers: { version } })) : cache?.delete(url))?.catch(() => undefined);
    return new Uint8Array(await whole.arrayBuffer());
  } catch (thrown) {
    signal?.throwIfAborted();
    throw thrown instanceof TacitError ? thrown : new TacitError('resources', `${url} could not be downloaded: ${String(thrown)}`);
  }
}
