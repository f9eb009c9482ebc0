import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Conversion } from '../../lib/memory/capture/intake/conversion.js';
import { valuesIn } from '../../lib/memory/capture/intake/read-values.js';
import { FORMAT_NAMES } from '../../lib/memory/capture/intake/recognise.js';
import { logSchema } from '../../lib/memory/capture/log.js';
import { jsonLines } from '../cli/logs.js';
import { EACH_FORMAT } from './each-format.js';
import { savedWays } from './intake-fixtures.js';
import { readValues } from './support.js';

const seeded = (numRuns) => ({ seed: 1, numRuns });

const odd = fc.constantFrom(
  ...[undefined, null, true, 0, -1, 0.5, 2 ** 32, 1e18, 1e308, -1e308, [], [null], [[]], {}, { toString: 1 }],
  ...['', ' ', '\0', '\ud800', '__proto__', 'constructor', '{', 'null', '1e999', '9'.repeat(30), 'x'.repeat(300)],
  ...['0000-00-00', '+275760-09-13T00:00:00Z'],
);

/** Reads bytes in small chunks, as the command and the API do, and insists on sound logs and faults with a reason. */
async function expectSoundFindings(bytes: Uint8Array, format?: string) {
  const chunks = Array.from({ length: Math.ceil(bytes.length / 509) }, (_, n) =>
    bytes.subarray(509 * n, 509 * (n + 1)),
  );
  const conversion = new Conversion(format);
  const findings = [];
  for await (const item of valuesIn(Readable.from(chunks))) findings.push(...conversion.read(item));
  for (const found of [...findings, ...conversion.end()]) {
    // As JSON, since a log travels so, and a figure that is not finite would not arrive.
    if ('log' in found) expect(logSchema.safeParse(JSON.parse(JSON.stringify(found.log))).error).toBeUndefined();
    else expect(found.reason).toMatch(/\w/);
  }
}

const holdsJson = (value) => typeof value === 'string' && /^(\{".*\}|\[\{.*\])$/s.test(value);

/** Every value inside, also inside a text that holds JSON, with its path. */
function partsOf(value, path = []) {
  const opened = holdsJson(value) ? JSON.parse(value) : value;
  const entries = typeof opened === 'object' && opened !== null ? Object.entries(opened) : [];
  return entries.flatMap(([key, part]) => [{ path: [...path, key], part }, ...partsOf(part, [...path, key])]);
}

function replaced(value, [key, ...rest], part) {
  if (key === undefined) return part;
  if (holdsJson(value)) return JSON.stringify(replaced(JSON.parse(value), [key, ...rest], part));
  if (typeof value !== 'object' || value === null) return value;
  return Object.assign(structuredClone(value), { [key]: replaced(value[key], rest, part) });
}

const asFile = (values) => Buffer.from(jsonLines(...values.map((value) => value ?? null)));

it('any bytes give only faults and sound logs, also after the mark of an encoding or of gzip', async () => {
  const mark = fc.constantFrom('', 'efbbbf', 'fffe', 'feff', '1f8b08').map((hex) => Buffer.from(hex, 'hex'));
  const syntax = fc.string({ unit: fc.constantFrom(...'{}[]",:\\\n 1e-u', '"role"', 'null'), size: 'medium' });
  const rest = fc.oneof(fc.uint8Array({ size: 'medium' }), syntax.map(Buffer.from));
  const property = fc.asyncProperty(mark, rest, (...parts) => expectSoundFindings(Buffer.concat(parts)));
  await fc.assert(property, seeded(500));
});

describe.each(FORMAT_NAMES)('the %s reader gives only faults and sound logs', (format) => {
  const values = EACH_FORMAT[format];
  const parts = partsOf(values);
  const forcedOrNot = fc.constantFrom(format, undefined);

  it('and no fault for the file that the others damage', () => {
    const read = readValues(values);
    expect(read).toMatchObject({ format, faults: [] });
    expect(read.events.map(({ type }) => type)).toEqual(expect.arrayContaining(['user', 'tool_call', 'tool_result']));
  });

  it('for any JSON, also of its own field names and words', async () => {
    const key = fc.constantFrom('__proto__', ...new Set(parts.map(({ path }) => path.at(-1))));
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(odd, fc.constantFrom(...parts.map(({ part }) => part))),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(key, tie('value'), { maxKeys: 6 }),
      ),
    }));
    const file = fc.array(fc.oneof(fc.jsonValue(), value), { maxLength: 5 }).map(asFile);
    await fc.assert(fc.asyncProperty(file, forcedOrNot, expectSoundFindings), seeded(100));
  });

  it('for its file with values replaced, removed or moved, and lines in any order', async () => {
    const place = fc.constantFrom(...parts);
    const change = fc.tuple(
      place,
      fc.oneof(
        odd,
        odd,
        place.map(({ part }) => part),
      ),
    );
    const changed = fc
      .array(change, { minLength: 1, maxLength: 6 })
      .map((changes) => changes.reduce((file, [{ path }, part]) => replaced(file, path, part), values));
    const shuffled = changed.chain((file) => fc.shuffledSubarray([...file, ...file]));
    const file = fc.oneof(changed, changed, shuffled).map(asFile);
    await fc.assert(fc.asyncProperty(file, forcedOrNot, expectSoundFindings), seeded(300));
  });

  it('for its file with bytes cut out or put in, however it was saved', async () => {
    const saved = fc.constantFrom(...Object.values(savedWays(values)));
    const file = fc
      .tuple(saved, fc.noBias(fc.nat()), fc.oneof(fc.nat(3), fc.nat()), fc.uint8Array({ maxLength: 3 }))
      .map(([bytes, place, length, added]) => {
        const start = place % bytes.length;
        return Buffer.concat([bytes.subarray(0, start), added, bytes.subarray(start + length)]);
      });
    await fc.assert(fc.asyncProperty(file, forcedOrNot, expectSoundFindings), seeded(60));
  });
});
