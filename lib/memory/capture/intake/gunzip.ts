import { once } from 'node:events';
import { createGunzip } from 'node:zlib';
import { SomniError } from '../../errors.js';
import { UnreadableFile } from './finding.js';

export type Chunks = AsyncIterable<Buffer>;

/** `head` has one character a byte. */
export function isGzip(head: string): boolean {
  return head.startsWith('\x1f\x8b');
}

/** Gives all that comes before a fault. A stream that fails would drop what it had buffered. */
export async function* gunzip(
  chunks: Chunks | Iterable<Buffer>,
  mostBytes = Number.POSITIVE_INFINITY,
): AsyncGenerator<Buffer> {
  const output: Buffer[] = [];
  let bytes = 0;
  const stream = createGunzip().on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > mostBytes) stream.destroy(tooLarge(mostBytes));
    else output.push(chunk);
  });
  const failure = once(stream, 'end').then(
    () => undefined,
    (error: NodeJS.ErrnoException) => error,
  );
  for await (const chunk of chunks) {
    await Promise.race([new Promise((written) => stream.write(chunk, written)), failure]);
    if (stream.destroyed) break;
    yield* output.splice(0);
  }
  stream.end();
  const error = await failure;
  if (error instanceof SomniError) throw error;
  yield* output.splice(0);
  if (!error) return;
  const cut = error.code === 'Z_BUF_ERROR' ? 'end' : undefined;
  throw new UnreadableFile('its gzip data is cut off or damaged, so the rest could not be read', cut);
}

function tooLarge(mostBytes: number): SomniError {
  return new SomniError('too_large', `A request may unpack to at most ${mostBytes / 2 ** 20} MB. Split it.`);
}
