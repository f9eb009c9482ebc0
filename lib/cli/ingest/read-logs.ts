import type { Readable } from 'node:stream';
import { Conversion } from '../../memory/capture/intake/conversion.js';
import type { Finding } from '../../memory/capture/intake/finding.js';
import { valuesIn } from '../../memory/capture/intake/read-values.js';
import { causeOf, codeOf } from '../errors.js';
import { interruption } from '../process.js';
import type { Source } from './sources.js';

/** A source's logs, and what is wrong with the rest of it. Each is checked whole, before it may be split. */
export async function* readLogs({ open }: Source, conversion = new Conversion()): AsyncGenerator<Finding> {
  let stream: Readable | undefined;
  try {
    stream = open();
    for await (const item of valuesIn(stream)) {
      interruption.throwIfAborted();
      yield* conversion.read(item);
    }
  } catch (error) {
    interruption.throwIfAborted();
    if (!codeOf(error)) throw error;
    yield* conversion.read({ reason: `cannot be read: ${causeOf(error)}` });
  } finally {
    stream?.destroy();
  }
  yield* conversion.end();
}
