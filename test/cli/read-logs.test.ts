import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readLogs } from '../../lib/cli/ingest/read-logs.js';
import { scanValue } from '../../lib/memory/capture/intake/json-syntax.js';
import { jsonLines, pretty, said } from './logs.js';

const logs = [said('a', 'Grüße, 東京 🙂 "quoted" {[\\'), said('b', 'two\nlines \ufffd'), said('c')];
const [a, b, c] = logs;
const lines = jsonLines(...logs);

async function read(content, chunkBytes = 65_536) {
  const bytes = Buffer.from(content);
  function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const found = { logs: [], skips: [] };
  for await (const item of readLogs({ name: 'f', open: () => Readable.from(chunks()) })) {
    if ('log' in item) found.logs.push(item.sent);
    else found.skips.push(`${item.line}: ${item.reason}`);
  }
  return found;
}

describe('a file as people save it', () => {
  it.each(
    Object.entries({
      'JSON Lines': lines,
      'no last line break': lines.trim(),
      'blank lines and CRLF': `\r\n${lines.replaceAll('\n', '\r\n \r\n')}`,
      'lone carriage returns': lines.replaceAll('\n', '\r'),
      'an array on one line': JSON.stringify(logs),
      'a pretty-printed array': pretty(logs),
      'several arrays': jsonLines([a], [], [b, c]),
      'pretty-printed logs in a row': logs.map(pretty).join(''),
      'pretty-printed without indentation': logs.map(pretty).join('').replace(/^ +/gm, ''),
      'joined files with byte-order marks': logs.map((log) => `\ufeff${jsonLines(log)}`).join(''),
      'UTF-16LE': Buffer.from(`\ufeff${pretty(logs)}`, 'utf16le'),
      'UTF-16LE without a mark': Buffer.from(lines, 'utf16le'),
      'UTF-16BE': Buffer.from(`\ufeff${lines}`, 'utf16le').swap16(),
      gzip: gzipSync(lines),
      'joined gzip files': Buffer.concat(logs.map((log) => gzipSync(jsonLines(log)))),
      'gzipped UTF-16': gzipSync(Buffer.from(`\ufeff${lines}`, 'utf16le')),
    }),
  )('%s', async (_, content) => {
    expect(await read(content)).toEqual({ logs, skips: [] });
    expect(await read(content, 1)).toEqual({ logs, skips: [] });
  });

  it('is read as it streams', async () => {
    let chunksRead = 0;
    async function* endless() {
      yield Buffer.from('[');
      for (; ; chunksRead++) yield Buffer.from(`${JSON.stringify(a)},`.repeat(100));
    }
    expect((await readLogs({ name: 'f', open: () => Readable.from(endless()) }).next()).value).toMatchObject({
      sent: a,
    });
    expect(chunksRead).toBeLessThan(50);
  });
});

describe('bad input', () => {
  it('loses no other line, wherever a line is cut', async () => {
    const whole = JSON.stringify({ ...b, offset: 12, tags: ['x', 'y'] });
    for (let length = 1; length < whole.length; length++) {
      const cut = whole.slice(0, length);
      const skips = [expect.stringMatching(/^2: is (cut off|not valid JSON)/)];
      expect(await read(`${jsonLines(a)}${cut}\n${jsonLines(c, a)}`), cut).toEqual({ logs: [a, c, a], skips });
      expect(await read(`${jsonLines(a)}${cut}\n${jsonLines(c)}`), cut).toEqual({ logs: [a, c], skips });
      expect(await read(jsonLines(a) + cut), cut).toEqual({ logs: [a], skips });
    }
  });

  it('names the line of a field in a pretty-printed file', async () => {
    const bad = { session: 'x', events: [a.events[0], { type: 'user', text: 'hi', at: 'noon' }, { type: 'user' }] };
    const text = pretty([a, bad, c]);
    const line = text.split('\n').findIndex((content) => content.includes('noon')) + 1;
    expect(await read(text)).toEqual({ logs: [a, c], skips: [expect.stringContaining(`${line}: events[1].at: must`)] });
  });

  it.each([
    ['an array', pretty(logs)],
    ['a row', logs.map(pretty).join('')],
  ])('goes on after a syntax error in %s of pretty-printed logs', async (_, text) => {
    const line = text.split('\n').findIndex((content) => content.includes('"b"')) + 1;
    const skips = [expect.stringContaining(`${line}: is not valid JSON at column`)];
    expect(await read(text.replace('"b"', 'b'))).toEqual({ logs: [a, c], skips });
  });

  it('keeps what precedes the cut in an array or in gzip data', async () => {
    expect(await read(pretty(logs).slice(0, -3))).toEqual({ logs, skips: [expect.stringContaining('cut off')] });
    expect(await read(gzipSync(lines).subarray(0, -6))).toEqual({ logs, skips: [expect.stringContaining('gzip')] });
  });

  it('spoils one line with a character that is not UTF-8', async () => {
    const content = Buffer.concat([Buffer.from(jsonLines(said('x', 'café')), 'latin1'), Buffer.from(lines)]);
    expect(await read(content)).toEqual({ logs, skips: [expect.stringContaining('1: is not in UTF-8')] });
  });

  it.each([
    [jsonLines({ round: 1, log: a }), 'jq -c .log'],
    [pretty({ logs }), "jq -c '.logs[]'"],
    [jsonLines({ messages: [{ who: 'me', said: 'hi' }] }), 'chat transcript'],
    [jsonLines(a.events[0]), 'one event'],
    [jsonLines(JSON.stringify(a)), 'fromjson'],
    ['session,text\na,hi\nb,ho\n', '1: is not a JSON object, nor is any line up to 3; it looks like CSV'],
    ['{"session": "a", "events": [],}', 'remove the comma'],
    ["{'session': 'a'}", 'double quotes'],
    ['{"session": "a", "offset": NaN}', 'no NaN or Infinity'],
    ['<html>\n</html>', 'HTML'],
    ['PK\x03\x04rest', 'zip archive'],
    [`{"session":"a","events":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 'nest at most 64'],
  ])('names the cause %#', async (content, cause) => {
    expect(await read(content)).toEqual({ logs: [], skips: [expect.stringContaining(cause)] });
  });
});

it('accepts the JSON that JSON.parse accepts, and no other', () => {
  const parses = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  const stray = fc.constantFrom('', ...'{}[]",:\\-.e0 \n');
  fc.assert(
    fc.property(fc.json(), fc.nat(), fc.nat(1), stray, (json, place, removed, added) => {
      const at = place % json.length;
      const text = json.slice(0, at) + added + json.slice(at + removed);
      const scan = scanValue(text, 0);
      expect(scan.valid && /^[ \n]*$/.test(text.slice(scan.at))).toBe(parses(text));
    }),
    { numRuns: 2000 },
  );
});
