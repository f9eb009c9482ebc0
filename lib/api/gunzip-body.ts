import { buffer } from 'node:stream/consumers';
import { UnreadableFile } from '../memory/capture/intake/finding.js';
import { gunzip, isGzip } from '../memory/capture/intake/gunzip.js';
import { SomniError } from '../memory/errors.js';

/** More than a request may hold, as spans and requests repeat their history and shrink in conversion. */
export const MOST_UNPACKED_BYTES = 20 * 1024 * 1024;

/** Goes by the first bytes, as a proxy may have unpacked the body and left its header. */
export async function gunzipBody(body: ArrayBuffer): Promise<Buffer> {
  const bytes = Buffer.from(body);
  if (!isGzip(bytes.toString('latin1', 0, 2))) return bytes;
  return buffer(gunzip([bytes], MOST_UNPACKED_BYTES)).catch((error: unknown) => {
    if (!(error instanceof UnreadableFile)) throw error;
    throw new SomniError('invalid_request', "The body's gzip data is cut off or damaged.");
  });
}
