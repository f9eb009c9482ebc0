import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fullHistory } from '../../bench/learning/arms/history.js';
import { runBenchmark } from '../../bench/learning/benchmark.js';
import { CHINOOK_QUESTIONS } from '../../bench/learning/chinook-questions.js';
import type { ArmFigures } from '../../bench/learning/figures.js';
import { readOptions } from '../../bench/learning/options.js';
import { report } from '../../bench/learning/report.js';
import { loadRuns } from '../../bench/learning/results.js';
import type { Model } from '../../lib/memory/ports/model.js';
import { readConfig } from '../../lib/runtime/config.js';
import { tempFolder } from '../support/temp-folder.js';
import { DEFINITION, QUESTIONS, scriptedAgent, writeShop } from './shop.js';

// Nothing listens there, so a dream that asked this model would fail.
const CONFIG = readConfig({ SOMNI_EMBEDDER: 'none', SOMNI_MODEL: 'openai:m', SOMNI_MODEL_URL: 'http://127.0.0.1:1' });

function benchmark(questions: unknown = QUESTIONS) {
  const folder = tempFolder();
  const files = writeShop(folder, questions);
  const out = join(folder, 'out');
  const fixed = ['--database', files.database, '--questions', files.questions, '--out', out, '--dream-model', 'none'];
  return {
    out,
    files,
    run: (flags: string, model: Model = scriptedAgent()) =>
      runBenchmark(model, CONFIG, readOptions([...fixed, ...flags.split(' ')])),
    sessions: () => loadRuns(out).flatMap(({ sessions }) => sessions),
    figures: (): ArmFigures[] => {
      report(out);
      return JSON.parse(readFileSync(join(out, 'result.json'), 'utf8')).arms;
    },
  };
}

const rightByQuarter = ({ quarters }: ArmFigures): number[] => quarters.map(({ all }) => all.right);

describe('the arms, with an agent that only follows its context', () => {
  it('learns nothing with no memory, and repeats its error in every quarter', async () => {
    const { run, figures } = benchmark();
    const agent = scriptedAgent();
    await run('--arms none', agent);
    const [none] = figures();
    expect(rightByQuarter(none)).toEqual([1, 1, 1, 1]);
    expect(none.quarters.map(({ repeatedErrors }) => repeatedErrors)).toEqual([0, 1, 1, 1]);
    expect(none.total).toMatchObject({
      definitions: { right: 0, asked: 4 },
      toolCalls: 12,
      errors: 4,
      promptTokens: agent.requests.map(({ prompt }) => prompt).join('').length,
    });
  });

  it('learns from the history, whose prompts grow', async () => {
    const { run, figures, sessions } = benchmark();
    await run('--arms history');
    const [history] = figures();
    expect(rightByQuarter(history)).toEqual([1, 2, 2, 2]);
    expect(history.total).toMatchObject({ toolCalls: 9, repeatedErrors: 0 });
    expect(history.quarters[3].promptTokens).toBeGreaterThan(2 * Number(history.quarters[0].promptTokens));
    expect(sessions().flatMap(({ feedback }) => feedback ?? [])).toEqual([DEFINITION]);
  });

  it("learns from Somni's dreams, within the budget", async () => {
    const { run, figures, sessions } = benchmark();
    await run('--arms somni --budget-bytes 800');
    const [somni] = figures();
    expect(somni).toMatchObject({ arm: 'somni-miners', settings: { dreamModel: 'none' } });
    expect(rightByQuarter(somni)).toEqual([1, 2, 2, 2]);
    expect(somni.total).toMatchObject({ toolCalls: 9, repeatedErrors: 0 });
    expect(somni.dreams).toMatchObject({ dreams: 8, tokens: 0, failedSessions: 0 });
    expect(somni.dreams?.proposed).toBeGreaterThan(0);
    expect(Math.max(...sessions().map(({ recalled }) => recalled.bytes))).toBeLessThanOrEqual(800);
  });

  it('is warned off a known error when no context fits', async () => {
    const { run, figures } = benchmark();
    await run('--arms somni --budget-bytes 1');
    expect(figures()[0].total).toMatchObject({ definitions: { right: 0 }, errors: 1, heldBack: 3, toolCalls: 9 });
  });

  it('runs a query that the agent insists on, and shows the known fix after it fails', async () => {
    const { run, sessions } = benchmark();
    await run('--arms somni --budget-bytes 1 --stop-after 2');
    const prompts: string[] = [];
    const ask: Model['ask'] = async ({ prompt }) => {
      prompts.push(prompt);
      return { value: { sql: 'SELECT max(total) FROM orders' } };
    };
    await run('--arms somni --budget-bytes 1 --stop-after 3', scriptedAgent({ ask }));
    expect(sessions()[2].steps.map(({ type }) => type)).toEqual(['warned', 'error', 'error']);
    expect(prompts[2]).toMatch(/Known fix: .*amount/);
  });

  it('gives up after two unreadable replies, and reports no tokens that were not counted', async () => {
    const { run, figures, sessions } = benchmark();
    await run('--arms none --stop-after 1', scriptedAgent({ ask: async () => ({ flaw: 'cut-off' }) }));
    expect(sessions()).toMatchObject([{ correct: false, steps: Array(2).fill({ type: 'unreadable' }) }]);
    expect(figures()[0].total).toMatchObject({ toolCalls: 0, promptTokens: null });
  });

  it('drops the oldest sessions from a full window, a block at a time', async () => {
    const { run, sessions } = benchmark();
    await run('--arms none --stop-after 1');
    const [session] = sessions();
    const earlier = Array.from({ length: 40 }, (_, index) => ({ ...session, question: `Number ${index}?` }));
    const { context, dropped = 0 } = await fullHistory(2048, '').recall(session, earlier);
    expect(dropped).toBeGreaterThan(0);
    expect(dropped % 8).toBe(0);
    expect(context.match(/Number \d+\?/g)).toEqual(earlier.slice(dropped).map(({ question }) => question));
  });
});

describe('results', () => {
  it('resumes where a run broke off, and reports arms of several runs together', async () => {
    const { run, figures, out } = benchmark();
    await run('--arms none,somni --stop-after 3');
    const failing = scriptedAgent({ ask: () => Promise.reject(new Error('The model is down.')) });
    await expect(run('--arms somni', failing)).rejects.toThrow('The model is down.');
    const resumed = scriptedAgent();
    await run('--arms somni', resumed);
    expect(resumed.requests[0].prompt).toContain(`Question: ${QUESTIONS[3].text}`);
    expect(figures().map(rightByQuarter)).toEqual([
      [1, 0, 0, 0],
      [1, 2, 2, 2],
    ]);
    expect(report(out)).toMatch(/Right in all +\| 1\/3 +\| 7\/8 /);
    expect(report(out)).toContain('none: unfinished, after 3 of 8 questions.');
    expect(readFileSync(join(out, 'plot.svg'), 'utf8')).toContain('>none (unfinished)</text>');
  });

  it('starts Somni empty once its results are deleted', async () => {
    const { run, sessions, out } = benchmark();
    await run('--arms somni --stop-after 2');
    rmSync(join(out, 'somni-miners.json'));
    await run('--arms somni --stop-after 1');
    expect(sessions()).toMatchObject([{ correct: false, recalled: { bytes: 0 } }]);
  });

  it('refuses to mix models, settings or questions', async () => {
    const { run, files } = benchmark();
    await run('--arms somni --stop-after 1');
    await expect(run('--arms none', scriptedAgent({ name: 'other' }))).rejects.toThrow(/cannot be mixed.*other/);
    await expect(run('--arms somni --dream-every 2')).rejects.toThrow(/cannot be mixed.*"dreamEvery":2/);
    writeFileSync(files.questions, JSON.stringify(QUESTIONS.toReversed()));
    await expect(run('--arms none')).rejects.toThrow('cannot be mixed');
  });
});

describe('questions', () => {
  it.each([
    ['an answer that repeats', { text: 'One?', sql: 'SELECT 1.0' }, 'have the same answer, 1'],
    ['SQL that gives several values', { text: 'All?', sql: 'SELECT region FROM orders' }, 'must give one value'],
    ['a question with no SQL', { text: 'Why?' }, 'is not a list of questions'],
  ])('refuses %s', async (_, question, message) => {
    await expect(benchmark([...QUESTIONS, question]).run('--arms none')).rejects.toThrow(message);
  });

  it('asks about each of the six Chinook definitions once in every quarter', () => {
    const quarters = [0, 10, 20, 30].map((start) =>
      CHINOOK_QUESTIONS.slice(start, start + 10).flatMap(({ feedback }) => feedback ?? []),
    );
    expect(new Set(CHINOOK_QUESTIONS.map(({ text }) => text)).size).toBe(40);
    expect(new Set(quarters[0]).size).toBe(6);
    expect(quarters).toEqual(Array(4).fill(quarters[0]));
  });
});
