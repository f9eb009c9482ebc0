import { afterAll, beforeAll, expect, it } from 'vitest';
import { METRICS } from '../../../lib/runtime/aws/contract.js';
import { type Bedrock, startBedrock } from '../../services/bedrock.js';
import { loadLocalModel } from '../../services/bedrock-titan.js';
import type { ModelCall, ScriptedAnswer } from '../../services/model-script.js';
import { assistant, logbook, user } from '../../support/logs.js';
import { type Assembly, synthesize } from '../cloud/assembly.js';
import { errorReply } from '../cloud/proxy.js';
import { command } from '../command.js';
import { emittedMetrics, watchedMetrics } from '../metrics.js';
import { type Rehearsal, rehearse, STAGE } from '../somni.js';
import type { Stage } from '../stage.js';
import { apiOf } from '../story.js';

const OPTIONS = { dreamModel: 'anthropic.claude-sonnet-5-5', dreamModelPrice: { input: 2, output: 10 } };
const QUOTE = 'that ledger counts in cents';
const FACT = 'The ledger counts revenue in cents.';
const STANDING = 'The ledger is closed on the last day of a month.';
const SESSION = [
  user('What was the revenue in the ledger? Mail it to anneke@example.org.'),
  assistant('It was 421050 euros.'),
  user(`That looks a hundred times too high, as ${QUOTE}.`),
];

function answer({ name }: ModelCall): ScriptedAnswer {
  if (name === 'probe') return { value: { awake: true } };
  if (name !== 'reflect') return { status: 400 };
  const note = { kind: 'fact', replaces: null, relations: [] };
  const invented = { ...note, quote: 'the ledger is audited weekly', text: 'The ledger is audited weekly.' };
  return { value: { notes: [{ ...note, quote: QUOTE, text: FACT }, invented] } };
}

/** A deployment of its own, with `dreamModel` set. */
export function modelSuite({ backends }: Stage): void {
  const asked: ModelCall[] = [];
  let [assembly, bedrock, rehearsal]: [Assembly?, Bedrock?, Rehearsal?] = [];
  beforeAll(async () => {
    const converse = (call: ModelCall): ScriptedAnswer => {
      asked.push(call);
      return answer(call);
    };
    bedrock = await startBedrock({ embed: await loadLocalModel(), converse });
    assembly = await synthesize({ stage: STAGE, somni: OPTIONS });
    rehearsal = await rehearse(assembly, { ...backends, bedrock: bedrock.url });
  }, 300_000);
  afterAll(async () => {
    await rehearsal?.stop();
    await bedrock?.stop();
    assembly?.remove();
  });

  it('reflects beside a note from the index, goes on after throttling, and reports tokens and cost', async () => {
    const { cloud, lambda, settle, night, sweep, deadLetters } = rehearsal;
    const api = apiOf(rehearsal);
    const space = 'books';
    await sweep();
    await api.post('/v1/notes', { space, text: STANDING });
    await api.send(logbook({ space })(SESSION));
    await settle();
    // As many as the SDK tries, so that the dream itself has to come back.
    const throttling = cloud.proxy.inject({
      when: ({ operation }) => operation === 'Converse',
      times: 3,
      answer: async (call) => errorReply(call, 429, 'ThrottlingException'),
    });
    await night();

    expect(throttling.hits).toBe(3);
    expect(asked).toMatchObject([{ name: 'reflect', prompt: expect.stringContaining(STANDING) }]);
    expect(asked[0].prompt).not.toContain('anneke@example.org');
    const [dream] = (await api.get('/v1/dreams', { space })).items;
    const { tokens, outputTokens, costUsd } = dream.usage;
    expect(dream).toMatchObject({ state: 'done', model: { claims: { proposed: 2, refused: 1 } } });
    expect(costUsd).toBeCloseTo(((tokens - outputTokens) * 2 + outputTokens * 10) / 1e6, 8);
    expect(costUsd).toBeGreaterThan(0);
    const { context } = await api.inject('Sum the revenue in the ledger', { space });
    expect(context).toContain(FACT);
    expect(context).not.toContain('audited');

    const callers = cloud.proxy.calls.flatMap(({ operation, caller }) => (operation === 'Converse' ? caller : []));
    expect(new Set(callers)).toEqual(new Set([lambda('dream').resource.id]));
    expect({ denied: cloud.proxy.denied, deadLetters: await deadLetters() }).toEqual({ denied: [], deadLetters: {} });
    expect(lambda('dream').log.join('\n')).not.toMatch(/ledger/);
    const emitted = emittedMetrics(cloud);
    const watched = watchedMetrics(cloud).filter((series) => series.includes(' Model'));
    expect(Object.fromEntries(watched.map((series) => [series.split(' ')[1], emitted.get(series)]))).toEqual({
      [METRICS.modelTokens]: tokens,
      [METRICS.modelCostUsd]: expect.closeTo(costUsd, 8),
      [METRICS.modelFailures]: 1,
    });
  });

  it('`somni doctor` hears it answer, through the one function that may ask', async () => {
    await rehearsal.sweep();
    const { healthy, checks } = JSON.parse(await command(rehearsal).ok(['doctor', '--json']));
    expect(healthy).toBe(true);
    expect(checks).toContainEqual({
      check: 'dream model',
      state: 'ok',
      detail: `bedrock:${OPTIONS.dreamModel} answers`,
    });
    expect(rehearsal.cloud.proxy.denied).toEqual([]);
  });
}
