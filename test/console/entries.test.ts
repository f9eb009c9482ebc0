import { describe, expect, it } from 'vitest';
import { entriesOf } from '../../lib/console/pages/sessions/entries.js';
import { assistant, outcome, user } from '../support/logs.js';

const entries = (events, notes = []) =>
  entriesOf({ session: 's1', user: 'u1', events: events.map((event, n) => ({ id: `e${n}`, ...event })) }, notes);
const call = (tool, input = {}) => ({ type: 'tool_call', call: 'c', tool, input });
const result = (more = {}) => ({ type: 'tool_result', call: 'c', text: 'ok', ...more });

describe('entriesOf', () => {
  it('gives a result the tool of the latest call with its id', () => {
    const events = [result(), call('sql'), result(), call('shell'), result(), user('Thanks.')];
    expect(entries(events).map(({ tool }) => tool)).toEqual([undefined, 'sql', 'sql', 'shell', 'shell', undefined]);
  });

  it.each([
    [
      call('t', { query: 'SELECT 1', page: { size: 2 }, blank: '' }),
      [
        { name: 'query', text: 'SELECT 1' },
        { name: 'page', text: '{"size":2}' },
        { name: 'blank', text: '' },
      ],
    ],
    [call('t', 'ls -l'), [{ text: 'ls -l' }]],
    [call('t', ['a', 1]), [{ text: '["a",1]' }]],
    [call('t', null), [{ text: 'null' }]],
    [outcome(false, { expected: '42' }), [{ name: 'expected', text: '42' }]],
    [outcome(true), []],
  ])('cuts %j into parts', (event, parts) => {
    expect(entries([event])[0].parts).toEqual(parts);
  });

  it('counts failed results, failed outcomes and bad ratings as errors', () => {
    const bad = [result({ error: true }), outcome(false), { type: 'feedback', rating: 'bad' }];
    const fine = [result(), outcome(true), { type: 'feedback', text: 'Hm.' }, assistant('Error.')];
    expect(entries(bad).map(({ isError }) => isError)).toEqual([true, true, true]);
    expect(entries(fine).filter(({ isError }) => isError)).toEqual([]);
  });

  it('finds a mask in words and in any field of a call', () => {
    const mask = '[email:0a1b2c3d]';
    const events = [user(`Write to ${mask}.`), call('mail', { subject: 'Hi', to: [mask] }), user('Write to me.')];
    expect(entries(events).map(({ isMasked }) => isMasked)).toEqual([true, true, false]);
  });

  it("gives an event its own quotes, and not those of another session's or user's event with its id", () => {
    const quote = { session: 's1', user: 'u1', event: 'e1', quote: 'vault-2', stance: 'for' };
    const others = [{ session: 's2' }, { user: 'u2' }, { user: undefined }].map((other) => ({ ...quote, ...other }));
    const notes = [
      { id: 'new', evidence: [quote, ...others] },
      { id: 'old', evidence: [{ ...quote, stance: 'against' }] },
    ];
    expect(entries([user('Hello.'), user('It is vault-2.')], notes).map(({ citations }) => citations)).toEqual([
      [],
      [
        { note: notes[0], quote: 'vault-2', stance: 'for' },
        { note: notes[1], quote: 'vault-2', stance: 'against' },
      ],
    ]);
  });
});
