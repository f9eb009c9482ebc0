import { describe, expect, test } from 'vitest';
import { assistant, logbook, sql, user, works, wrongTable } from '../support/logs.js';
import { always, answering, fact, handleOf, saidIn, somniWithModel } from '../support/reasoning.js';
import { testSomni } from '../support/test-somni.js';

/** Takes each thing that the user said as a fact, in their own words. */
const echo = (prompt) => ({ notes: saidIn(prompt).map((text) => fact(text, text)) });

describe.each(['openai', 'bedrock'])('through %s', (protocol) => {
  const somniWith = (script, options = {}) => somniWithModel(script, { protocol, ...options });

  test.each([
    ['in one dream', (somni, logs) => somni.learn(...logs)],
    [
      'in five dreams',
      (somni, logs) => logs.reduce((done, log) => done.then(() => somni.learn(log)), Promise.resolve()),
    ],
  ])('one fact in five wordings is one note with five sources, %s', async (_, learn) => {
    const somni = await somniWith({ reflect: echo, compare: always('same') });
    const wordings = [
      'Remember that amounts are in cents.',
      'All amounts here are stored as cents.',
      'FYI, amounts are in cents, not dollars.',
      'We keep amounts in integer cents.',
      'Every amount is a number of cents.',
    ];
    const log = logbook({ user: 'u1' });
    await learn(
      somni,
      wordings.map((text) => log([user(text)])),
    );

    const notes = await somni.notes();
    expect(notes).toMatchObject([{ text: 'Amounts are in cents.', sources: 5, status: 'verified' }]);
    expect(notes[0].evidence.map(({ session }) => session)).toEqual(['s1', 's2', 's3', 's4', 's5']);
    expect((await somni.inject('What unit are amounts in?', { user: 'u1' })).context).not.toContain('[outdated]');
  });

  test('a region that goes from A to B to C gives C, and history keeps all three', async () => {
    const somni = await somniWith({
      reflect: (prompt) => {
        const [said] = saidIn(prompt);
        const region = /\w+-\w+-\d/.exec(said)[0];
        return {
          notes: [fact(`The shop is hosted in ${region}.`, said, { replaces: handleOf(prompt, 'hosted') ?? null })],
        };
      },
    });
    const log = logbook({ user: 'u1' });
    for (const region of ['us-east-1', 'eu-west-2', 'ap-south-3'])
      await somni.learn(log([user(`We host the shop in ${region} these days.`)]));

    const { context } = await somni.inject('Where is the shop hosted?', { user: 'u1' });
    const current = context
      .split('\n')
      .filter((line) => !line.includes('[outdated]'))
      .join('\n');
    expect(current.match(/\w+-\w+-\d\b(?<!\d-\d)/g).every((region) => region === 'ap-south-3')).toBe(true);
    const history = (await somni.notes({ status: 'all' }))
      .map(({ text, status, validTo }) => [text, status, validTo])
      .sort();
    expect(history).toEqual([
      ['The shop is hosted in ap-south-3.', 'hypothesis', undefined],
      ['The shop is hosted in eu-west-2.', 'superseded', '2026-10-01T03:00:00.000Z'],
      ['The shop is hosted in us-east-1.', 'superseded', '2026-10-01T02:00:00.000Z'],
    ]);
  });

  test.each(['same', 'conflict'])(
    'two facts about one person both stand, though the model says "%s"',
    async (verdict) => {
      const somni = await somniWith({
        reflect: (prompt) => {
          const [said] = saidIn(prompt);
          const note = handleOf(prompt, 'CFO');
          return {
            notes: [fact(said, said, { replaces: note ?? null })],
            ...(note && { checks: [{ note, quote: said, verdict: 'contradicts' }] }),
          };
        },
        compare: always(verdict),
      });
      const log = logbook();
      await somni.learn(log([user('Ana is the CFO.')]));
      await somni.learn(log([user('Ana runs the wiki.')]));

      expect(somni.asked('reflect')[1].prompt).toContain('N1 (fact): Ana is the CFO.');
      expect((await somni.notes()).map(({ text, version }) => [text, version]).sort()).toEqual([
        ['Ana is the CFO.', 1],
        ['Ana runs the wiki.', 1],
      ]);
    },
  );

  test('an answer that is cut off and then whole is stored once', async () => {
    const whole = answering({ reflect: echo });
    const somni = await somniWith((call, n) =>
      n === 0 ? { cutOff: '{"notes": [{"kind": "fact", "text": "Half' } : whole(call),
    );
    const report = await somni.learn(logbook()([user('Invoices close on Fridays.')]));

    expect(report).toMatchObject({
      counts: { add: 1 },
      usage: { modelCalls: 2 },
      model: { claims: { proposed: 1, refused: 0 } },
    });
    expect(await somni.notes()).toMatchObject([{ text: 'Invoices close on Fridays.', version: 1, sources: 1 }]);
  });

  test.each([
    [{ text: 'I found nothing worth keeping.' }, 'not JSON'],
    [{ value: {} }, 'lacked the fields'],
    [{ cutOff: '{"notes": [' }, 'cut off'],
    [{ refused: true }, 'refused'],
  ])('a model that always answers %j fails visibly, and the log can be read later', async (broken, cause) => {
    let script = () => broken;
    const somni = await somniWith((call) => script(call));
    await somni.send(logbook()([user('Invoices close on Fridays.'), ...wrongTable()]));

    const report = await somni.dream();
    expect(report).toMatchObject({
      sessions: { read: 0, failed: 1, pending: 0 },
      usage: { modelCalls: 2 },
      counts: { add: 1 },
    });
    expect(await somni.session('s1')).toMatchObject({ state: 'failed', reason: expect.stringContaining(cause) });

    script = answering({ reflect: (prompt) => ({ notes: echo(prompt).notes.slice(0, 1) }) });
    expect(await somni.dream()).toMatchObject({ sessions: { read: 1, failed: 0 }, counts: { add: 1 } });
    expect((await somni.session('s1')).state).toBe('dreamed');
  });

  test.each([
    ['The release shipped yesterday.', 'The release shipped yesterday (2024-02-29).'],
    ['The release shipped on 2024-02-29.', 'The release shipped on 2024-02-29.'],
    ['The release shipped on 2026-12-24.', undefined],
  ])('"shipped yesterday" counts from its event, where the model writes "%s"', async (text, stored) => {
    const somni = await somniWith({ reflect: () => ({ notes: [fact(text, 'shipped yesterday')] }) });
    await somni.learn({
      session: 's1',
      events: [{ ...user('The release shipped yesterday.'), at: '2024-03-01T10:00:00Z' }],
    });
    expect((await somni.notes()).map((note) => note.text)).toEqual(stored ? [stored] : []);
  });

  test('a 5 MB result and a failing model stay within 50,000 tokens, and the stop is visible', async () => {
    const somni = await somniWith((call, n) =>
      n % 4 < 2 ? { cutOff: 'x'.repeat(4 * call.maxTokens) } : answering({})(call),
    );
    const log = logbook();
    await somni.send(
      log([user('Dump the table'), works(...sql('SELECT * FROM t'), 'row 1 | some words\n'.repeat(240_000))]),
    );
    for (let n = 0; n < 60; n++) await somni.send(log([user(`Question number ${n}`), assistant('word '.repeat(300))]));
    const report = await somni.dream({ budget: { tokens: 50_000 } });

    expect(report.usage.tokens).toBeLessThanOrEqual(50_000);
    expect(report.usage.modelCalls).toBe(somni.calls.length);
    expect(Math.max(...somni.calls.map(({ prompt }) => prompt.length))).toBeLessThan(4000);
    const { read, failed, pending } = report.sessions;
    expect([read + failed + pending, failed > 0]).toEqual([61, true]);
    expect(report.reasons).toContainEqual({
      about: 'pending',
      reason: expect.stringContaining('The budget of tokens does not cover another call'),
      count: pending,
    });
  });

  test('a model that answers 429 halfway is waited for, to the same result', async () => {
    const run = async (isThrottled) => {
      const script = answering({ reflect: echo });
      const somni = await somniWith((call, n) => (isThrottled(n) ? { status: 429 } : script(call)));
      const log = logbook();
      const texts = [
        'Invoices close on Fridays.',
        'Refunds need a manager.',
        'Stock counts run nightly.',
        'Returns ship free.',
      ];
      const { sessions, counts, claims, usage } = await somni.learn(...texts.map((text) => log([user(text)])));
      const notes = (await somni.notes()).map(({ id, text, version, sources }) => [id, text, version, sources]).sort();
      return { sessions, counts, claims, notes, tokens: usage.tokens };
    };
    const undisturbed = await run(() => false);
    expect(undisturbed.notes).toHaveLength(4);
    // More refusals than the SDK retries by itself, so the dream has to stop and resume.
    expect(await run((n) => n >= 2 && n < 8)).toEqual(undisturbed);
  });
});

test('the same log beside 100 notes and beside 10,000 has the same ceiling on its prompt', async () => {
  const promptBeside = async (count) => {
    const somni = await somniWithModel({});
    const { memory } = somni;
    const model = await somni.post('/v1/notes', { text: 'Invoices of depot 10000 close on Fridays.' });
    const { record: _, ...stored } = model;
    for (let first = 1; first < count; first += 8) {
      const notes = Array.from({ length: Math.min(8, count - first) }, (_, n) => ({
        ...stored,
        id: `n_${first + n}`,
        text: `Invoices of depot ${10_000 + first + n} close on Fridays.`,
      }));
      const writes = notes.flatMap((note) => memory.notes.writes('default', undefined, note));
      await memory.table.transact([
        ...new Map(writes.map((write) => [JSON.stringify(write.put ?? write.delete), write])).values(),
      ]);
    }
    await somni.learn(logbook()([user('When do the invoices of a depot close?')]));
    expect(somni.calls).toHaveLength(1);
    return somni.calls[0].prompt;
  };
  const [few, many] = [await promptBeside(100), await promptBeside(10_000)];
  expect(few.match(/^N\d/gm)).toHaveLength(8);
  expect(many).toHaveLength(few.length);
}, 240_000);

test('with no model too, a kept fact has its date, and plain repeats merge', async () => {
  const somni = testSomni();
  const on = (day, text) => ({ session: day, events: [{ ...user(text), at: `${day}T10:00:00Z` }] });
  await somni.learn(
    on('2024-03-01', 'Remember that we shipped yesterday.'),
    on('2024-05-01', 'Remember that we shipped yesterday.'),
    on('2024-05-02', 'Remember that the daily report covers yesterday.'),
    on('2024-06-01', 'Remember that amounts are in cents.'),
    on('2024-06-02', 'Note that all our amounts are in cents.'),
    on('2024-06-03', 'Remember that backups run before deploys.'),
    on('2024-06-04', 'Remember that backups run after deploys.'),
  );
  expect((await somni.notes()).map(({ text, sources }) => [text, sources]).sort()).toEqual([
    ['Amounts are in cents.', 2],
    ['Backups run after deploys.', 1],
    ['Backups run before deploys.', 1],
    ['The daily report covers yesterday.', 1],
    ['We shipped yesterday (2024-02-29).', 1],
    ['We shipped yesterday (2024-04-30).', 1],
  ]);
});
