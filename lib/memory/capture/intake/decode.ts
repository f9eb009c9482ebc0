import { UnreadableFile } from './finding.js';
import { type Chunks, gunzip, isGzip } from './gunzip.js';

const HEAD_BYTES = 512;

/** Files that are often taken for logs: where each kind signs itself, with what, and what it is. */
const OTHER_FILES: readonly [number, string, string][] = [
  [0, 'PK\x03\x04', 'a zip archive or a spreadsheet; unpack it, or export it as JSON'],
  [0, '\x1f\xef\xbf\xbd', 'gzip that was spoiled as text on its way; send it as `Content-Type: application/gzip`'],
  [257, 'ustar', 'a tar archive; unpack it first'],
  [0, '\x28\xb5\x2f\xfd', 'compressed with zstd; pipe it in through `zstd -dc`'],
  [0, '\xfd7zXZ', 'compressed with xz; pipe it in through `xz -dc`'],
  [0, 'BZh', 'compressed with bzip2; pipe it in through `bzip2 -dc`'],
  [0, 'SQLite format 3', 'an SQLite database; export its logs as JSON'],
  [0, 'PAR1', 'a Parquet file; export it as JSON Lines'],
  [0, '%PDF', 'a PDF document, and Somni reads JSON'],
  [0, '\x89PNG', 'an image, and Somni reads JSON'],
  [0, '\xff\xd8\xff', 'an image, and Somni reads JSON'],
  [0, '\xff\xfe\0\0', 'in UTF-32; save it as UTF-8'],
  [0, '\0\0\xfe\xff', 'in UTF-32; save it as UTF-8'],
];

/**
 * A file's text as UTF-8 with `\n` line ends, one character a byte.
 * Decoding waits for each log, so that a broken character spoils no other.
 */
export async function* byteText(file: Chunks, mostUnpackedBytes?: number): AsyncGenerator<string> {
  let [head, chunks] = await peek(file);
  if (isGzip(head)) [head, chunks] = await peek(gunzip(chunks, mostUnpackedBytes));
  const other = OTHER_FILES.find(([at, signature]) => head.startsWith(signature, at) && !/^\s*[{[]/.test(head));
  if (other) throw new UnreadableFile(`is ${other[2]}`);
  const encoding = wideEncodingOf(head);
  const decoder = encoding && new TextDecoder(encoding);
  let afterReturn = false;
  for await (const chunk of chunks) {
    const text = (decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk).toString('latin1');
    yield (afterReturn && text.startsWith('\n') ? text.slice(1) : text).replace(/\r\n?/g, '\n');
    if (text) afterReturn = text.endsWith('\r');
  }
}

/** JSON begins with ASCII, so UTF-16 shows even without its byte-order mark. */
function wideEncodingOf(head: string): string | undefined {
  if (/^(\xff\xfe|[\s{[]\0)/.test(head)) return 'utf-16le';
  return /^(\xfe\xff|\0[\s{[])/.test(head) ? 'utf-16be' : undefined;
}

/** The first bytes, and all of them again. A fault waits until the bytes before it have been read. */
async function peek(chunks: Chunks): Promise<[string, Chunks]> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  let failure: unknown;
  try {
    while (head.length < HEAD_BYTES) {
      const { done, value } = await iterator.next();
      if (done) break;
      head = Buffer.concat([head, value]);
    }
  } catch (error) {
    failure = error;
  }
  async function* again(): AsyncGenerator<Buffer> {
    yield head;
    if (failure) throw failure;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [head.toString('latin1', 0, HEAD_BYTES), again()];
}
