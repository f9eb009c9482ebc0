import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hasMask, rangeOf, spansOf } from '../../lib/console/ui/spans.js';

const MASK = '[email:0a1b2c3d]';
const joined = (spans) => spans.map(({ text }) => text).join('');

describe('rangeOf', () => {
  it.each([
    ['its first place', 'no table, no table', 'no table', [0, 8]],
    ['it whatever the spacing', 'say no \n  table', 'no table', [4, 15]],
    ['one that was cut', 'there is no such table here', '…no such…', [9, 16]],
    ['one that looks like a pattern', 'sum(a.*) [x]+ \\d', '(a.*) [x]+ \\d', [3, 16]],
    ['no text that only its pattern would match', 'abc', 'a.c', undefined],
    ['no empty quote', 'abc', ' ', undefined],
  ])('finds %s', (_, text, quote, range) => {
    expect(rangeOf(text, quote)).toEqual(range);
  });
});

describe('spansOf', () => {
  it('tells masks from other brackets', () => {
    expect([MASK, '[email]', '[1:0a1b2c3d]', MASK].map(hasMask)).toEqual([true, false, false, true]);
  });

  it('marks a mask inside a quote as both', () => {
    expect(spansOf(`Write to ${MASK} now.`, [`to ${MASK}`])).toEqual([
      { start: 0, text: 'Write ', isMask: false, isQuoted: false },
      { start: 6, text: 'to ', isMask: false, isQuoted: true },
      { start: 9, text: MASK, isMask: true, isQuoted: true },
      { start: 25, text: ' now.', isMask: false, isQuoted: false },
    ]);
  });

  it('marks the whole of quotes that overlap, and no more', () => {
    const spans = spansOf('one two three four', ['one two', 'two three', 'five']);
    expect(joined(spans.filter(({ isQuoted }) => isQuoted))).toBe('one two three');
  });

  it('gives spans that join to the text, and keeps each mask marked wherever a quote cuts it', () => {
    const piece = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom(MASK, ' ', '\n', '…', '(', '\\'));
    const cuts = fc.array(fc.tuple(fc.nat(60), fc.nat(30)), { maxLength: 4 });
    const property = fc.property(fc.array(piece), cuts, (pieces, places) => {
      const text = pieces.join('');
      const quotes = places.map(([start, length]) => text.slice(start, start + length));
      const spans = spansOf(text, quotes);
      expect(joined(spans)).toBe(text);
      for (const span of spans) expect(span.text && text.startsWith(span.text, span.start)).toBe(true);
      expect(joined(spans.filter(({ isMask }) => isMask))).toBe(pieces.filter((piece) => piece === MASK).join(''));
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
