import { Readable } from 'node:stream';
import type { Conversion } from '../memory/capture/intake/conversion.js';
import type { Finding, Place } from '../memory/capture/intake/finding.js';
import { valuesIn } from '../memory/capture/intake/read-values.js';
import { formatOf, OWN_FORMAT } from '../memory/capture/intake/recognise.js';
import { CAPTURE_LIMITS } from '../memory/capture/log.js';
import { createPace } from '../memory/capture/pace.js';
import { SomniError } from '../memory/errors.js';
import { isRecord } from '../memory/json.js';
import { MOST_UNPACKED_BYTES } from './gunzip-body.js';
import { requireAtMost } from './take-logs.js';

const CHUNK_BYTES = 64 * 1024;
/** Of any format. A transcript has more lines than events, and each costs time to judge. */
const MOST_VALUES = 5 * CAPTURE_LIMITS.requestEvents;

/** The logs in a body, and what is wrong with the rest of it. */
export async function readBody(body: ArrayBuffer, conversion: Conversion): Promise<Finding[]> {
  const batches: Finding[][] = [];
  const count = { values: 0, logs: 0, events: 0 };
  const pace = createPace();
  for await (const item of valuesIn(Readable.from(chunksOf(Buffer.from(body))), MOST_UNPACKED_BYTES)) {
    // Counted first, as judging a million bad events would take long.
    if ('value' in item) count.events += ownEventsIn(item.value);
    requireAtMost(count.events, 'events');
    const isLog = !conversion.format || conversion.format === OWN_FORMAT;
    if (isLog && ++count.logs > CAPTURE_LIMITS.requestEvents) throw tooMany(CAPTURE_LIMITS.requestEvents, 'logs');
    if (++count.values > MOST_VALUES) throw tooMany(MOST_VALUES, 'JSON values');
    const line = lineInReceipt(item);
    batches.push(conversion.read('value' in item ? { ...item, line, lineOf: undefined } : { ...item, line }));
    await pace();
  }
  return [...batches, conversion.end()].flat();
}

function* chunksOf(body: Buffer): Generator<Buffer> {
  for (let at = 0; at < body.length; at += CHUNK_BYTES) yield body.subarray(at, at + CHUNK_BYTES);
}

function ownEventsIn(value: unknown): number {
  return isRecord(value) && Array.isArray(value.events) && formatOf(value) === OWN_FORMAT ? value.events.length : 0;
}

/** A program that sent an array knows its items by their places, and not by lines. */
function lineInReceipt({ line = 1, array, item = line }: Partial<Place>): number {
  return array === 1 ? item : line;
}

function tooMany(most: number, what: string): SomniError {
  return new SomniError('too_large', `A request may hold at most ${most} ${what}. Split it.`);
}
