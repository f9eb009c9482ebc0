import { expect, test } from 'vitest';
import { fails, logbook, shell, works } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const misses = (program: string, path: string) =>
  fails(...shell(`${program} ${path}`), `${program}: ${path}: No such file or directory`);

async function learnFrom(...sessions) {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(...sessions.map((steps) => log(steps)));
  return somni;
}

test.each([
  ['ls', 'docs/adr', 'docs'],
  ['ls', 'docs/adr/', 'docs/'],
  ['ls', 'adr', 'docs'],
  ['cat', '.env.local', '.env'],
  ['cat', '.env', '.env.example'],
  ['cat', '.env.test', '.env.prod'],
  ['cat', 'src/tax.test.ts', 'src/tax.ts'],
])('after `%s %s`, looking at `%s` replaces nothing', async (program, missing, next) => {
  const steps = [misses(program, missing), works(...shell(`${program} ${next}`))];
  expect(await (await learnFrom(steps)).notes()).toEqual([]);
  for (const { fix } of await (await learnFrom(steps, steps)).notes()) expect(fix).not.toContain('instead');
});

test.each([
  ['src/tax.js', 'src/tax.ts'],
  ['test/unit', 'tests/unit'],
  ['.eslintrc.yml', '.eslintrc.json'],
])('`%s` is replaced by `%s`, and may still be made', async (wrong, right) => {
  const somni = await learnFrom([misses('ls', wrong), works(...shell(`ls ${right}`))]);
  expect(await somni.check(...shell(`wc ${wrong} 2>/dev/null`))).toMatchObject([{ fix: `Use \`${right}\` instead.` }]);
  for (const command of ['mkdir -p', 'touch', 'cp sample', 'echo hi >', 'echo hi >>']) {
    expect(await somni.check(...shell(`${command} ${wrong}`)), command).toEqual([]);
  }
  expect(await somni.check(...shell(`ls ${right}`))).toEqual([]);
});

test('a note on several missing paths spares the calls that make them', async () => {
  const somni = await learnFrom(...['a/x', 'b/y', 'c/z', 'a/x', 'b/y', 'c/z'].map((path) => [misses('ls', path)]));
  expect(await somni.check(...shell('ls b/y'))).toHaveLength(1);
  expect(await somni.check(...shell('mkdir -p b/y'))).toEqual([]);
});

test('a path that has since been made is not missing', async () => {
  const somni = await learnFrom(
    [misses('ls', 'docs/adr')],
    [misses('ls', 'docs/adr'), works(...shell('mkdir -p docs/adr'))],
  );
  expect(await somni.notes()).toEqual([]);
});

test('a tool that reads and writes is warned only of reading', async () => {
  const editor = (command: string, path: string) => ['editor', { command, path }] as const;
  const somni = await learnFrom([
    fails(...editor('view', 'src/tax.js'), 'The path src/tax.js does not exist.'),
    works(...editor('view', 'src/tax.ts')),
  ]);
  expect(await somni.check(...editor('view', 'src/tax.js'))).toHaveLength(1);
  expect(await somni.check(...editor('create', 'src/tax.js'))).toEqual([]);
});
