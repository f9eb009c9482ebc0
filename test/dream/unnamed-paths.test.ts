import { expect, test } from 'vitest';
import { fails, logbook, shell, works } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const read = (name: string) => ['Read', { file_path: `/home/dev/api/${name}` }] as const;

test.each([[['auth']], [['auth', 'cart', 'tax']]])('missing files %j say nothing of their extension', async (names) => {
  const somni = testSomni();
  const log = logbook();
  const missing = '<tool_use_error>File does not exist.</tool_use_error>';
  await somni.learn(
    ...names.map((name) => log([fails(...read(`src/${name}.js`), missing), works(...read(`src/${name}.ts`))])),
  );
  expect(await somni.check(...read('eslint.config.js'))).toEqual([]);
  expect(await somni.notes()).toEqual([]);
});

test('an error about another file does not blame the extension that they share', async () => {
  const somni = testSomni();
  const log = logbook();
  const session = () => log([fails(...shell('node start.js'), "Error: Cannot find module '/app/lib/db.js'")]);
  await somni.learn(session(), session());
  expect(await somni.check(...shell('node build.js'))).toEqual([]);
});

test('a kind of file that a tool refuses is still learned', async () => {
  const somni = testSomni();
  await somni.learn(
    logbook()([fails('load', { path: 'in/may.xls' }, 'Unsupported format'), works('load', { path: 'in/may.csv' })]),
  );
  expect(await somni.check('load', { path: 'in/june.xls' })).toHaveLength(1);
});

test('so is a step after which the same path worked', async () => {
  const somni = testSomni();
  const log = logbook();
  const serve = shell('serve dist/app.js');
  const session = () => log([fails(...serve, 'File not found'), works(...shell('make build')), works(...serve)]);
  await somni.learn(session(), session());
  expect(await somni.notes()).toMatchObject([{ fix: 'Run `make build` first.' }]);
});
