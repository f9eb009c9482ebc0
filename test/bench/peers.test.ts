import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { addToReport } from '../../bench/peers/report.js';
import { SYSTEMS } from '../../bench/peers/systems/index.js';
import { tempFolder } from '../support/temp-folder.js';

const said = (session, text) => ({
  log: { space: 's', user: 'u', session, events: [{ id: 'e0', at: '2026-01-05T09:00:00Z', type: 'user', text }] },
});
const run = (system, suite, outcome) => ({
  system,
  suite,
  date: '2026-01-05',
  hardware: 'a box',
  versions: {},
  seconds: 1,
  ...outcome,
});
const RECALL = { figures: { recallAt2048: 50, recallAt4096: 60, recallAt8192: 70 } };

function reportOf(...batches) {
  const folder = tempFolder();
  for (const runs of batches) addToReport(folder, SYSTEMS, runs);
  return (file) => readFileSync(join(folder, file), 'utf8');
}

test('the command scores a system on its own server, and writes the table', async () => {
  const [data, out] = [tempFolder(), tempFolder()];
  const write = (name, rows) =>
    writeFileSync(join(data, `${name}.jsonl`), rows.map((row) => JSON.stringify(row)).join('\n'));
  write('memora', [said('a', 'My favourite fruit is quince.'), said('b', 'The boiler was serviced.')]);
  write('memora.questions', [
    {
      space: 's',
      user: 'u',
      task: 'Which fruit?',
      current: ['quince', 'medlar'],
      stale: [{ value: 'pear', retraction: [] }],
    },
  ]);
  await promisify(execFile)(process.execPath, ['bench/run.mjs', data, 'memora', '--systems', 'baseline', '--out', out]);
  expect(readFileSync(join(out, 'results.md'), 'utf8')).toMatch(/Baseline.*not run +\| 50\.0% +\| 0\.0%/);
});

test("bad data and another's files are refused before anything is measured or written", async () => {
  const [data, out] = [tempFolder(), tempFolder()];
  const args = ['bench/run.mjs', data, 'memora', '--systems', 'baseline', '--out', out];
  const refusal = (message) =>
    expect(promisify(execFile)(process.execPath, args)).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  writeFileSync(join(data, 'memora.jsonl'), '{}\n{"log":');
  await refusal('memora.jsonl:2 is not JSON');
  writeFileSync(join(data, 'memora.jsonl'), '{}\n');
  await refusal('memora.questions.jsonl does not exist');
  writeFileSync(join(data, 'memora.questions.jsonl'), '{}\n');
  writeFileSync(join(out, 'results.md'), 'Mine.');
  await refusal("results.md is not this benchmark's");
  expect(readdirSync(out)).toEqual(['results.md']);
});

test('a run that stopped replaces the earlier figures, says why, and leaves the plot', () => {
  const read = reportOf(
    [run('somni', 'locomo', RECALL), run('hindsight', 'locomo', RECALL)],
    [run('hindsight', 'locomo', { stopped: 'its database did not start' })],
  );
  expect(read('results.md')).toMatch(/\| Hindsight +\| stopped/);
  expect(read('results.md')).toContain('- Hindsight, `locomo`: stopped, because its database did not start');
  expect(read('recall.svg')).toContain('70.0%  Somni');
  expect(read('recall.svg')).not.toContain('Hindsight');
});

test.each([
  [{ selfRecallAt10000: 94 }, 'self-recall is under 95%'],
  [{ degradedAnswers: 2 }, '2 of the answers were degraded'],
])('timings with %j are void', (figures, reason) => {
  const read = reportOf([run('somni', 'latency', { figures: { p50At1000: 1, p95At1000: 2, ...figures } })]);
  expect(read('results.md')).toContain('1.0, 2.0 ms (void)');
  expect(read('results.md')).toContain(`void, because ${reason}`);
});
