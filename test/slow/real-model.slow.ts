import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { wordsOf } from '../../lib/memory/sanitize/sanitizer.js';
import { startLlama } from '../services/llama.js';
import { assistant, logbook, outcome, sql, user, works } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const { SOMNI_TEST_DATA: dataFolder, SOMNI_TEST_SESSIONS: sessions = '4', SOMNI_MODEL } = process.env;
const given = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('SOMNI_MODEL')));

let llama = { env: given, stop: async () => undefined };
beforeAll(async () => {
  if (!SOMNI_MODEL) llama = await startLlama();
});
afterAll(() => llama.stop());

const print = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);

function printingAnswers({ model, ...ports }) {
  const ask = async (request, signal) => {
    const reply = await model.ask(request, signal);
    print({ asked: request.answer.name, ...reply });
    return reply;
  };
  return { ...ports, model: { ...model, ask } };
}

/** Dreams, prints what the model wrote, and holds each of its quotes against the evidence. */
async function dreamOn(logs) {
  const somni = testSomni({ env: { SOMNI_MODEL_TIMEOUT: '1500', ...llama.env }, adapt: printingAnswers });
  const { space = 'default' } = logs[0];
  await somni.send(...logs);
  const { state, sessions, model, usage, reasons } = await somni.dream({ space, budget: { seconds: 7200 } });
  const notes = (await somni.notes({ space, status: 'all' })).filter((note) => note.model);
  const written = notes.map(({ kind, status, text }) => `${kind} (${status}): ${text}`);
  print({ space, sessions, model, usage, reasons, written });

  expect({ state, pending: sessions.pending }).toEqual({ state: 'done', pending: 0 });
  expect(model.claims.proposed).toBeGreaterThan(0);
  for (const { session, user, event, quote } of notes.flatMap(({ evidence }) => evidence)) {
    const { events } = await somni.session(session, { space, ...(user && { user }) });
    expect(wordsOf(events.find(({ id }) => id === event))).toContain(quote);
  }
  return notes;
}

test('a real model draws a definition from a verdict', async () => {
  const notes = await dreamOn([
    logbook()([
      user('How many big accounts do we have in Spain?'),
      works(...sql("SELECT count(*) FROM accounts WHERE country = 'Spain'"), '41'),
      assistant('41'),
      outcome(false, { expected: '7', text: 'A big account is one with more than 50 seats.' }),
    ]),
  ]);
  expect(notes.map(({ text }) => text).join('\n')).toContain('50 seats');
});

/** The shortest sessions of tasks that some tries solved and others failed, so that a small machine gets to induce. */
function sampleOf(file) {
  const logs = readFileSync(join(dataFolder, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).log);
  const taskOf = (log) => log.user ?? log.events.find(({ type }) => type === 'user').text;
  const sizeOf = (tries) => JSON.stringify(tries).length / tries.length;
  return [...new Set(logs.map(taskOf))]
    .map((task) =>
      logs
        .filter((log) => taskOf(log) === task)
        .sort((a, b) => sizeOf([a]) - sizeOf([b]))
        .slice(0, 4),
    )
    .filter((tries) => new Set(tries.map(({ events }) => events.at(-1).success)).size > 1)
    .sort((a, b) => sizeOf(a) - sizeOf(b))
    .flat()
    .slice(0, Number(sessions));
}

test.runIf(dataFolder).each(['clbench.jsonl', 'tau.jsonl'])('a real model dreams on %s', async (file) => {
  await dreamOn(sampleOf(file));
});
