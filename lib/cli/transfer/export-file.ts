import { createReadStream, createWriteStream, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { byteText } from '../../memory/capture/intake/decode.js';
import { UnreadableFile } from '../../memory/capture/intake/finding.js';
import { SomniError } from '../../memory/errors.js';
import {
  type FileRecord,
  parseHeader,
  parseLine,
  parseRecord,
  requireEnd,
} from '../../memory/govern/transfer/format.js';
import { CommandError, causeOf, codeOf, UsageError } from '../errors.js';
import { interruption } from '../process.js';
import { STANDARD_INPUT, standardInput } from '../standard-input.js';

/** No record of an export comes near this, and with it a request still fits. */
const MAX_LINE_BYTES = 2_500_000;

/** Runs `work` on a file that has been checked to its end, so that nothing of a damaged one is sent. */
export async function withCheckedFile(
  named: string,
  work: (path: string, records: number) => Promise<void>,
): Promise<void> {
  const name = named === STANDARD_INPUT ? 'standard input' : named;
  let spool: string | undefined;
  try {
    let [path, records] = [named, 0];
    try {
      // A pipe can be read only once.
      if (named === STANDARD_INPUT || !statSync(named).isFile()) {
        spool = mkdtempSync(join(tmpdir(), 'somni-'));
        path = join(spool, 'export');
        await pipeline(named === STANDARD_INPUT ? standardInput() : createReadStream(named), createWriteStream(path));
      }
      records = await check(path);
    } catch (error) {
      if (error instanceof SomniError || error instanceof UnreadableFile) {
        throw new UsageError(`${name}: ${error.message.replace(/\.?$/, '.')} Nothing was imported.`);
      }
      throw codeOf(error)?.startsWith('E') ? new CommandError(`Cannot read ${name}: ${causeOf(error)}.`) : error;
    }
    await work(path, records);
  } finally {
    if (spool) rmSync(spool, { recursive: true, force: true });
  }
}

async function check(path: string): Promise<number> {
  let last: FileRecord | undefined;
  let line = 0;
  for await (const text of linesOf(path)) {
    const value = parseLine(text, `line ${++line}`);
    if (last?.type === 'end')
      throw new UnreadableFile(`line ${line}: follows the \`end\` record, and a file holds one export`);
    last = line === 1 ? parseHeader(value) : parseRecord(value, line);
  }
  if (line === 0) throw new UnreadableFile('is empty');
  requireEnd(last, line - 2);
  return line - 2;
}

/** Without blank lines, and without a byte-order mark. */
export async function* linesOf(path: string): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of byteText(addAbortSignal(interruption, createReadStream(path)))) {
    const lines = (rest + chunk).split('\n');
    if (lines.some((line) => line.length > MAX_LINE_BYTES))
      throw new UnreadableFile('has a line longer than any in an export');
    rest = lines.pop() ?? '';
    yield* decoded(lines);
  }
  yield* decoded([rest]);
}

function decoded(lines: readonly string[]): string[] {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    return lines.map((bytes) => decoder.decode(Buffer.from(bytes, 'latin1'))).filter((line) => line.trim() !== '');
  } catch {
    throw new UnreadableFile('is not whole text in UTF-8, so it is cut off or damaged');
  }
}
