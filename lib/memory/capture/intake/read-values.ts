import { isUtf8 } from 'node:buffer';
import { byteText } from './decode.js';
import { fieldLines } from './field-lines.js';
import { type Fault, type Place, UnreadableFile, type Value } from './finding.js';
import type { Chunks } from './gunzip.js';
import { jsonValues } from './json-values.js';

const NOT_UTF_8 = 'is not in UTF-8; save the file as UTF-8, or convert it with `iconv -t UTF-8`';

/** The JSON values in a file's or a request's bytes, however they were saved, and what is wrong with the rest. */
export async function* valuesIn(
  bytes: Chunks,
  mostUnpackedBytes?: number,
): AsyncGenerator<Value | (Fault & Partial<Place>)> {
  try {
    for await (const found of jsonValues(byteText(bytes, mostUnpackedBytes))) {
      if (!('json' in found)) {
        yield found;
        continue;
      }
      const { json, ...place } = found;
      const encoded = Buffer.from(json, 'latin1');
      if (!isUtf8(encoded)) yield { ...place, reason: NOT_UTF_8 };
      else yield { ...place, value: JSON.parse(encoded.toString()), lineOf: fieldLines(json, place.line) };
    }
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    yield { reason: error.message, cut: error.cut };
  }
}
