import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { WRAPPER_TAG } from '../../lib/memory/inject/wrapper.js';
import { assistant, brief, calling, completion, pair, sessionsOf, system, user } from './chat-fixtures.js';
import { readValues } from './support.js';

const turns = (...texts: string[]) => texts.map((text, index) => (index % 2 ? assistant : user)(text));
const lines = (...texts: string[]) => texts.map((text, index) => `${index % 2 ? 'assistant' : 'user'}: ${text}`);
const numbered = (count: number, topic = 'pump') => Array.from({ length: count }, (_, n) => `${topic} ${n}`);
const together = (values: unknown[]) => sessionsOf(readValues(values));
const apart = (values: unknown[]) => sessionsOf(...values.map((value) => readValues([value])));

/** The model calls of a conversation, each sending at most the last `window` turns. */
function callsOf(texts: string[], request: object = {}, window = texts.length) {
  return texts.flatMap((text, index) =>
    index % 2
      ? [
          pair(
            turns(...texts)
              .slice(0, index)
              .slice(-window),
            text,
            request,
          ),
        ]
      : [],
  );
}

describe.each([
  ['in one file', together],
  ['in separate files', apart],
])('requests %s', (_where, read) => {
  it('store their history once, and keep a real repeat', () => {
    const texts = ['Restart the pumps', 'Pump A?', 'yes', 'Sure?', 'yes', 'Sure?', 'yes', 'Done'];
    expect(read(callsOf(texts))).toEqual([lines(...texts)]);
  });

  it('keep apart two conversations with one greeting', () => {
    const [first, second] = [
      ['Hi', 'Hello!', ...numbered(4)],
      ['Hi', 'Hello!', ...numbered(4, 'valve')],
    ];
    const long = read([...callsOf(first), ...callsOf(second)]).filter((session) => session.length > 2);
    expect(long).toEqual([lines(...first), lines(...second)]);
  });

  it('keep apart two users who say the same', () => {
    const texts = numbered(4);
    expect(read([...callsOf(texts, { user: 'a' }), ...callsOf(texts, { user: 'b' })])).toEqual([
      lines(...texts),
      lines(...texts),
    ]);
  });

  it('keep apart two runs of one task, by the ids of their calls', () => {
    const run = (id: string) => ({
      messages: [user('Deploy'), assistant('On it.'), calling(id.repeat(20), 'deploy', {})],
    });
    expect(read([run('a'), run('b')])).toHaveLength(2);
  });

  it('are not repeated by a system prompt with the time or injected memory', () => {
    const memory = (text: string) => `<${WRAPPER_TAG}>\n${text}\n</${WRAPPER_TAG}>`;
    const calls = [
      pair([system(`It is 09:00. ${memory('old')}`), user(`${memory('more')}\npump 0`)], 'pump 1'),
      pair([system(`It is 09:05. ${memory('new')}`), user(memory('apart')), ...turns(...numbered(3))], 'pump 3'),
    ];
    expect(read(calls).map((session) => session.map((line) => line.split(':')[0]))).toEqual([
      ['system', 'user', 'assistant', 'user', 'assistant'],
    ]);
  });

  it('are not repeated by dropped reasoning, other spacing or a shortened result', () => {
    const id = `call_${'x'.repeat(20)}`;
    const result = (content: string) => ({ role: 'tool', tool_call_id: id, content });
    const asked = { ...calling(id, 'ls', { all: true }), reasoning_content: 'List.' };
    const calls = [
      { request: { messages: [user('What is here?')] }, response: completion(asked) },
      pair([user('What is here?'), calling(id, 'ls', { all: true }), result('a b c')], 'Three  files.'),
      pair(
        [
          user('What is here?'),
          calling(id, 'ls', { all: true }),
          result('[cut]'),
          assistant('Three files.\n'),
          user('Good'),
        ],
        'Bye',
      ),
    ];
    expect(read(calls).map((session) => session.length)).toEqual([7]);
  });

  it('are not repeated by a sliding window in a named session', () => {
    const texts = [...numbered(4), 'first ask', 'first answer', 'next ask', 'next answer', 'last ask', 'last answer'];
    expect(read(callsOf(texts, { metadata: { session_id: 's' } }, 3))).toEqual([lines(...texts)]);
  });
});

describe('within a file', () => {
  it('follows a window with no session, through real repeats', () => {
    const texts = [
      'Restart the pumps',
      'Next?',
      ...Array.from({ length: 4 }, () => ['yes', 'Next?']).flat(),
      'no',
      'Done',
    ];
    expect(together(callsOf(texts, {}, 3))).toEqual([lines(...texts)]);
  });

  it('follows a window that keeps the first turn', () => {
    const all = turns(...numbered(9));
    const late = pair([...all.slice(0, 1), ...all.slice(5)], 'pump 9');
    expect(together([...callsOf(numbered(8)), late, late])).toEqual([lines(...numbered(10))]);
  });

  it('folds a request into the later one that it begins', () => {
    const requests = [1, 3, 5].map((count) => ({ messages: turns(...numbered(count)) }));
    expect(together(requests)).toEqual([lines(...numbered(5))]);
    expect(together(requests.toReversed())).toEqual([lines(...numbered(5))]);
  });

  it('keeps apart conversations that share examples', () => {
    const asks = (text: string) => pair(turns('Rate: fine soup', 'good', text), 'bad');
    expect(together([asks('Rate: cold tea'), asks('Rate: stale bread')])).toEqual([
      lines('Rate: fine soup', 'good', 'Rate: cold tea', 'bad'),
      lines('Rate: fine soup', 'good', 'Rate: stale bread', 'bad'),
    ]);
  });

  it('keeps apart conversations that were answered alike for several turns', () => {
    const [first, second] = [
      [...numbered(4), 'mine', 'fine'],
      [...numbered(4), 'yours', 'fine'],
    ];
    expect(together([...callsOf(first), ...callsOf(second)])).toEqual([lines(...first), lines(...second)]);
  });

  it('keeps an answer tried again and an edited turn in their session', () => {
    const calls = [
      ...callsOf(numbered(6)),
      pair(turns(...numbered(5)), 'again'),
      pair(turns(...numbered(4), 'edited'), 'fine'),
    ];
    expect(together(calls)).toEqual([[...lines(...numbered(6)), 'assistant: again', ...lines('edited', 'fine')]]);
  });

  it("gives each call's time and tokens to its own events, in whatever order the calls were logged", () => {
    const calls = [1, 3].map((count) =>
      pair(
        turns(...numbered(count)),
        `pump ${count}`,
        {},
        { created: 1_790_000_000 + count, usage: { total_tokens: count } },
      ),
    );
    for (const order of [calls, calls.toReversed()]) {
      expect(readValues(order).events.map(({ at, tokens }) => [at?.slice(17, 19), tokens])).toEqual([
        ['21', undefined],
        ['21', 1],
        ['23', undefined],
        ['23', 3],
      ]);
    }
  });

  const responds = (id: string, input: string, request: object) => ({
    request: { model: 'm', input, ...request },
    response: { id, object: 'response', output: [{ type: 'message', role: 'assistant', content: 'Next?' }] },
  });

  it('links responses by previous_response_id, but not to those of another user', () => {
    const { logs } = readValues([
      responds('r1', 'yes', { user: 'a' }),
      responds('r2', 'yes', { previous_response_id: 'r1' }),
      responds('r2', 'yes', { previous_response_id: 'r1' }),
      responds('r3', 'mine', { previous_response_id: 'r2', user: 'b' }),
    ]);
    expect(logs.map((log) => [log.user, log.events.map(brief)])).toEqual([
      ['a', lines('yes', 'Next?', 'yes', 'Next?')],
      ['b', lines('mine', 'Next?')],
    ]);
  });

  it('keeps every turn of a conversation that the provider stores', () => {
    const calls = ['r1', 'r2', 'r2'].map((id) => responds(id, 'yes', { conversation: { id: 'conv_1' } }));
    expect(readValues(calls).logs.map((log) => log.session)).toEqual(['conv_1']);
    for (const read of [together, apart]) expect(read(calls)).toEqual([lines('yes', 'Next?', 'yes', 'Next?')]);
  });

  it('hands on a long conversation in parts, with the ids that it has as one', () => {
    const messages = turns(...numbered(2100, 'pump'.repeat(500)));
    const { logs, events } = readValues(messages);
    expect(logs.length).toBeGreaterThan(1);
    expect(logs[1]).toMatchObject({ session: logs[0]?.session, offset: logs[0]?.events.length });
    expect(events.map(({ id }) => id)).toEqual(readValues([{ messages }]).events.map(({ id }) => id));
  });

  it('gives back any interleaved conversations, and a longer copy only adds to them', () => {
    const conversation = fc.array(fc.constantFrom('yes', 'no', 'Go on with the next one, please'), { maxLength: 6 });
    const cases = fc.tuple(fc.array(conversation, { minLength: 1, maxLength: 4 }), fc.infiniteStream(fc.nat()));
    const check = fc.property(cases, ([tails, picks]) => {
      const texts = tails.map((tail, n) => [`task ${n}`, `begun ${n}`, ...tail, ...(tail.length % 2 ? ['end'] : [])]);
      const queues = texts.map((each) => callsOf(each));
      const calls: unknown[] = [];
      while (queues.some((queue) => queue.length > 0)) {
        const open = queues.filter((queue) => queue.length > 0);
        calls.push(open[picks.next().value % open.length]?.shift());
      }
      const stored = sessionsOf(readValues(calls.slice(0, 2)), readValues(calls));
      expect(stored.sort()).toEqual(texts.map((each) => lines(...each)));
    });
    fc.assert(check, { seed: 6, numRuns: 60 });
  });
});
