import { describe, expect, it } from 'vitest';
import { testSomni } from '../support/test-somni.js';
import { bash, MISSING_SCRIPT, MISTAKE, type Step, turnLines } from './transcript.js';

const ROOT = '/home/dev/api';
const read = (file: string): Step => ['Read', { file_path: `${ROOT}/${file}` }, '1\texport const total = 0;'];
const edit = (file: string, from: string, error?: string): Step => [
  'Edit',
  { file_path: `${ROOT}/${file}`, old_string: from, new_string: `${from} + tax`, replace_all: false },
  error ? `<tool_use_error>${error}</tool_use_error>` : `The file ${ROOT}/${file} has been updated successfully.`,
  error !== undefined,
];
const failing = (name: string) =>
  ` FAIL  test/${name}.test.ts > adds tax\nAssertionError: expected 10 to be 12\n\n Test Files  1 failed | 4 passed (5)\n      Tests  1 failed | 30 passed (31)`;

/** The failures of ordinary work, none of which says that the call was wrong. */
const ordinaryWork = (name: string): Step[] => [
  bash('npm test', 'Run the tests', failing(name), 1),
  bash(`npm test -- test/${name}.test.ts`, 'Run the failing test', failing(name), 1),
  [
    'Read',
    { file_path: `${ROOT}/src/${name}.js` },
    `File does not exist. Note: your current working directory is ${ROOT}.`,
    true,
  ],
  edit(`src/${name}.ts`, 'const sum', 'File has not been read yet. Read it first before writing to it.'),
  read(`src/${name}.ts`),
  edit(`src/${name}.ts`, 'const sum', 'String to replace not found in file.\nString: const sum'),
  edit(`src/${name}.ts`, 'total', 'Found 3 matches of the string to replace, but replace_all is false.\nString: total'),
  edit(`src/${name}.ts`, 'const total'),
  bash('npx tsc --noEmit', 'Check the types', `src/${name}.ts(4,21): error TS2304: Cannot find name 'tax'.`, 2),
  edit(`src/${name}.ts`, 'import'),
  bash('npx tsc --noEmit 2>&1 | head -20', 'Check the types again', ''),
  bash('grep -rn legacyTotal src', 'Look for other callers', '', 1),
  bash('grep -rn total src', 'Look more widely', `src/${name}.ts:1:export const total = 0;`),
  bash(
    `pytest tests/test_${name}.py`,
    'Run the Python tests',
    `FAILED tests/test_${name}.py::test_tax - assert 10 == 12\n1 failed, 3 passed in 0.2s`,
    1,
  ),
  edit(`${name}.py`, 'return net'),
  bash(`pytest tests/test_${name}.py -q`, 'Run them again', '4 passed in 0.2s'),
  bash('npm test 2>&1 | tail -5', 'Run all the tests', ' Test Files  5 passed (5)'),
];

async function learnFrom(...sessions: Step[][]) {
  const somni = testSomni();
  for (const [n, steps] of sessions.entries())
    await somni.post('/v1/logs', turnLines(`s${n}`, ROOT, 'Add tax to the totals.', steps, { turn: n }));
  await somni.dream();
  return somni;
}

describe('what coding sessions teach', () => {
  it('warns of nothing in ordinary work, where tests, searches and edits fail on the way', async () => {
    const somni = await learnFrom(ordinaryWork('cart'), ordinaryWork('invoice'), ordinaryWork('order'));
    expect(await somni.notes({ kind: 'pitfall' })).toEqual([]);
  });

  it('still learns what a test run lacked, when it passes with nothing edited', async () => {
    const somni = await learnFrom([
      bash('npm test', 'Run the tests', failing('dates'), 1),
      bash('TZ=UTC npm test', 'Try once more in another time zone', ' Test Files  5 passed (5)'),
    ]);
    const [warning] = await somni.check('Bash', { command: 'npm test' }, { error: failing('dates') });
    expect(warning?.fix).toContain('TZ=UTC');
    expect(warning?.fix).not.toContain('zone');
  });

  it.each([
    ['npm test', 'npm error Missing script: "test"', 'npm run test:unit', 'test:unit'],
    ['npm run test', 'npm error Missing script: "test"', 'npm run test:unit', 'test:unit'],
    ['pytest tests/', 'bash: pytest: command not found', 'uv run pytest tests/', 'uv run pytest'],
    ['cd web && tsc', 'bash: tsc: command not found', 'cd web && npx tsc', 'npx tsc'],
  ])('learns a correction of `%s` that keeps the wrong name in it', async (wrong, error, right, fix) => {
    const somni = await learnFrom([bash(wrong, 'Check', error, 1), bash(right, 'Check again', 'Done')]);
    expect(await somni.check('Bash', { command: wrong })).toMatchObject([
      { fix: expect.stringContaining(`\`${fix}\``) },
    ]);
    for (const command of [right, 'ls test']) expect(await somni.check('Bash', { command })).toEqual([]);
  });

  it('does not take installing a program for a way to run it', async () => {
    const somni = await learnFrom([
      bash('jq', 'Try', 'bash: jq: command not found', 127),
      bash('brew install jq', 'Get it', 'Done'),
    ]);
    expect(JSON.stringify((await somni.notes()).map(({ text }) => text))).not.toContain('use `brew');
  });

  it('takes no lesson from how the agent described a call', async () => {
    const refused = "fatal: unable to access 'origin': Connection reset by peer";
    const flaky = [
      bash('git fetch --all', 'Fetch origin', refused, 128),
      bash('git fetch --all', 'Fetch again', 'Fetching'),
    ];
    expect((await (await learnFrom(flaky)).notes({ kind: 'pitfall' })).map(({ text }) => text)).toEqual([]);
  });

  it('warns of a wrong command whatever the agent calls it, and not of the right one', async () => {
    const somni = await learnFrom([
      ...MISTAKE,
      ...ordinaryWork('cart'),
      bash('python scripts/seed.py', 'Seed the database', '/bin/bash: line 1: python: command not found', 127),
      bash('python3 scripts/seed.py', 'Seed it with Python 3', 'Seeded 40 rows'),
    ]);
    const told = async (command: string, more = {}) =>
      (await somni.check('Bash', { command, description: 'Try python tests' }, more)).map(({ fix }) => fix).join('\n');
    expect(await told('npm run tests')).toContain('test:unit');
    expect(await told('cd api && npm run tests', { error: MISSING_SCRIPT })).toContain('test:unit');
    expect(await told('python manage.py migrate')).toContain('python3');
    for (const command of ['npm run test:unit', 'python3 manage.py migrate', 'ls tests', 'npm run build']) {
      expect(await told(command), command).toBe('');
    }
  });
});
