import { describe, expect, test } from 'vitest';
import { fails, logbook, shell, sql, user, works, wrongTable } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

const ONE_SESSION = [
  {
    name: 'a wrong table',
    steps: wrongTable(),
    text: 'In sql, `purchase` fails with "no such table: purchase"; use `purchases` instead.',
    bad: sql('select count(*) from Purchase where id = 3'),
    fine: sql('SELECT purchase_id FROM purchases'),
  },
  {
    name: 'a qualified column, as PostgreSQL reports it',
    steps: [
      fails(...sql('SELECT o.amount FROM orders o'), 'ERROR:  column o.amount does not exist\nLINE 1: SELECT o.amount'),
      works(...sql('SELECT o.amount_cents FROM orders o')),
    ],
    text: 'In sql, `amount` fails with "column o.amount does not exist"; use `amount_cents` instead.',
    bad: sql('SELECT amount FROM orders'),
    fine: sql('SELECT amount_cents FROM orders'),
  },
  {
    name: 'a missing program',
    steps: [
      fails(...shell('python report.py'), 'Exit code 127\nbash: line 1: python: command not found'),
      works(...shell('python3 report.py')),
    ],
    text: 'In shell, `python` fails with "bash: line 1: python: command not found"; use `python3` instead.',
    bad: shell('cd tools && python other.py'),
    fine: shell('pip install python-dotenv'),
  },
  {
    name: 'a wrong flag',
    steps: [
      fails(...shell('deployctl push --env=prod --dryrun'), 'error: unknown flag: --dryrun'),
      works(...shell('deployctl push --env=prod --dry-run')),
    ],
    text: 'In shell, `--dryrun` fails with "unknown flag: --dryrun"; use `--dry-run` instead.',
    bad: shell('deployctl pull --dryrun'),
    fine: shell('deployctl pull --dry-run'),
  },
  {
    name: 'a wrong path',
    steps: [
      fails(...shell('cat conf/app.yaml'), 'cat: conf/app.yaml: No such file or directory'),
      works(...shell('cat config/app.yaml')),
    ],
    text: 'In shell, `conf/app.yaml` fails with "cat: conf/app.yaml: No such file or directory"; use `config/app.yaml` instead.',
    bad: shell('grep port conf/app.yaml'),
    fine: shell('cat README.md'),
  },
  {
    name: 'a flag that the error asks for',
    steps: [
      fails(...shell('make deploy'), 'deploy refuses to run without --confirm'),
      works(...shell('make deploy --confirm')),
    ],
    text: 'In shell, `make deploy` without `--confirm` fails with "deploy refuses to run without --confirm"; add `--confirm`.',
    bad: shell('make deploy -j4'),
    fine: shell('make deploy -j4 --confirm'),
  },
  {
    name: 'a wrong value in JSON arguments',
    steps: [
      fails('create_ticket', { title: 'Disk full', priority: 'urgent' }, '{"error": "invalid priority \\"urgent\\""}'),
      works('create_ticket', { title: 'Disk full', priority: 'high' }),
    ],
    text: 'In create_ticket, `urgent` fails with "invalid priority \\"urgent\\""; use `high` instead.',
    bad: ['create_ticket', { title: 'CPU', priority: 'urgent' }],
    fine: ['create_ticket', { title: 'An urgent matter', priority: 'low' }],
  },
  {
    name: 'a missing field',
    steps: [
      fails('refund', { order: 'A17', amount: 20 }, "Error: 'currency' is required"),
      works('refund', { order: 'A17', amount: 20, currency: 'EUR' }),
    ],
    text: 'In refund, a call without `currency` fails with "\'currency\' is required"; add `currency`.',
    bad: ['refund', { order: 'B2', amount: 5 }],
    fine: ['refund', { order: 'B2', amount: 5, currency: 'USD' }],
  },
  {
    name: 'a field that must not be there',
    steps: [
      fails('search', { q: 'lamp', fuzzy: true }, "TypeError: search() got an unexpected keyword argument 'fuzzy'"),
      works('search', { q: 'lamp' }),
    ],
    text: 'In search, passing `fuzzy` fails with "TypeError: search() got an unexpected keyword argument \'fuzzy\'"; leave out `fuzzy`.',
    bad: ['search', { q: 'desk', fuzzy: false }],
    fine: ['search', { q: 'fuzzy socks' }],
  },
  {
    name: 'a number past a limit',
    steps: [fails('list_orders', { limit: 500 }, 'limit must be at most 100'), works('list_orders', { limit: 100 })],
    text: 'In list_orders, `limit` above 100 fails with "limit must be at most 100"; set `limit` to `100`.',
    bad: ['list_orders', { limit: 101 }],
    fine: ['list_orders', { limit: 100 }],
  },
  {
    name: 'a name that the error gives without quotes',
    steps: [
      fails(...sql('SELECT * FROM clients'), 'Unknown relation clients'),
      works(...sql('SELECT * FROM customers')),
    ],
    text: 'In sql, `clients` fails with "Unknown relation clients"; write `customers` in place of `clients`.',
    bad: sql('SELECT id FROM clients'),
    fine: sql('SELECT id FROM customers'),
  },
  {
    name: 'an input that is a bare string',
    steps: [fails('bash', 'git comit -m x', "git: 'comit' is not a git command."), works('bash', 'git commit -m x')],
    text: 'In bash, `comit` fails with "git: \'comit\' is not a git command"; use `commit` instead.',
    bad: ['bash', 'git comit --amend'],
    fine: ['bash', 'git commit --amend'],
  },
];

describe('one session is enough', () => {
  test.each(ONE_SESSION)('for $name', async ({ steps, text, bad, fine }) => {
    const somni = testSomni();
    expect(await somni.check(...bad)).toEqual([]);
    await somni.learn(logbook()(steps));

    const notes = await somni.notes();
    expect(notes).toMatchObject([
      { kind: 'pitfall', text, status: 'hypothesis', backtest: { failed: 1, succeeded: 0 } },
    ]);
    expect(await somni.check(...bad)).toMatchObject([{ note: notes[0].id, text, action: 'advise', fix: notes[0].fix }]);
    expect(await somni.check(...fine)).toEqual([]);
    expect(await somni.check('another_tool', bad[1])).toEqual([]);
  });
});

test('a second session verifies a pitfall, and its quotes stand in the sessions', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log(wrongTable()));
  const report = await somni.learn(log(wrongTable()));

  expect(report.changes).toMatchObject([{ type: 'support', version: 2, before: { status: 'hypothesis' } }]);
  const [note] = await somni.notes();
  expect(note).toMatchObject({ status: 'verified', sources: 2, fix: 'Use `purchases` instead.' });
  expect(note.evidence.map(({ session, event, quote }) => [session, event, quote]).sort()).toEqual([
    ['s1', 'e2', 'no such table: purchase'],
    ['s1', 'e3', '{"query":"SELECT sum(total) FROM purchases"}'],
    ['s2', 'e2', 'no such table: purchase'],
    ['s2', 'e3', '{"query":"SELECT sum(total) FROM purchases"}'],
  ]);
});

test('failing again and again in one session is one source', async () => {
  const somni = testSomni();
  await somni.learn(logbook()([...wrongTable(), ...wrongTable(), ...wrongTable()]));
  expect(await somni.notes()).toMatchObject([{ status: 'hypothesis', sources: 1 }]);
});

test('a call that a warning blocked is no evidence', async () => {
  const somni = testSomni();
  const blocked = fails(...sql('SELECT 1 FROM purchase'), 'no such table: purchase', { blocked: true });
  await somni.learn(logbook()([blocked, works(...sql('SELECT 1 FROM purchases'))]));
  expect(await somni.notes()).toEqual([]);
});

test('an error that blames nothing is explained by what the failures share', async () => {
  const somni = testSomni();
  const log = logbook();
  const session = (first, second) =>
    log([
      fails(...shell(`${first} | ${second}`), 'the sandbox rejected this request'),
      works(...shell(first)),
      works(...shell(second)),
    ]);
  await somni.learn(session('ls src', 'wc -l'), session('cat a.txt', 'sort'), session('ps aux', 'head -3'));

  expect(await somni.check(...shell('du -s | sort -n'))).toMatchObject([
    { text: expect.stringContaining('after `|`') },
  ]);
  expect(await somni.check(...shell('du -s'))).toEqual([]);
});

test('a call that must come first is learned, and speaks only when earlier calls are known', async () => {
  const somni = testSomni();
  const upload = ['upload', { file: 'a.csv' }] as const;
  await somni.learn(logbook()([fails(...upload, 'not authenticated'), works('login', {}), works(...upload)]));

  expect(await somni.check(...upload, { after: ['list'] })).toMatchObject([{ fix: 'Run `login` first.' }]);
  expect(await somni.check(...upload, { after: ['login'] })).toEqual([]);
  expect(await somni.check(...upload)).toEqual([]);
});

test('a passing fault raises no warning, but its fix is known afterwards', async () => {
  const somni = testSomni();
  const log = logbook();
  const flaky = (id, seconds) =>
    log([fails('fetch', { id }, `upstream timed out after ${seconds}s`), works('fetch', { id })]);
  await somni.learn(flaky('a', 30), flaky('b', 31));

  expect(await somni.check('fetch', { id: 'a' })).toEqual([]);
  expect(await somni.check('fetch', { id: 'z' }, { error: 'Error: upstream timed out after 9s' })).toMatchObject([
    { fix: 'Try the same call again.' },
  ]);
  expect(await somni.check('fetch', { id: 'z' }, { error: 'not found' })).toEqual([]);
});

test('a failing test run that the agent then mends makes no note', async () => {
  const somni = testSomni();
  await somni.learn(
    logbook()([
      fails(...shell('npm test'), 'Exit code 1\nFAIL src/sum.test.ts\nAssertionError: expected 3 to be 4'),
      works('edit', { path: 'src/sum.ts', text: 'a + b' }),
      works(...shell('npm test'), '12 passed'),
    ]),
  );
  expect(await somni.notes()).toEqual([]);
});

test('a name that exists elsewhere is warned of only where it fails', async () => {
  const somni = testSomni();
  await somni.learn(
    logbook()([
      works(...sql('SHOW TABLES'), 'invoices\npeople\nteams'),
      fails(...sql('SELECT nickname FROM invoices WHERE paid = 1 ORDER BY id'), "Unknown column 'nickname'"),
      works(...sql('DESCRIBE invoices'), 'id | paid | person'),
      works(...sql('DESCRIBE people'), 'id | nickname | born'),
    ]),
  );
  expect(await somni.check(...sql('SELECT id, nickname FROM invoices'))).toMatchObject([
    { fix: 'Take it from `people`.' },
  ]);
  expect(await somni.check(...sql('SELECT nickname FROM people'))).toEqual([]);
});

test('for a place that does not exist, the fix is the call that lists those that do', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(
    log([
      works(...sql('SHOW TABLES'), 'people\nteams'),
      ...['people', 'teams'].map((name) => works(...sql(`SELECT * FROM ${name}`))),
    ]),
    log([fails(...sql('SELECT name, score FROM staff'), 'no such table: staff')]),
  );
  expect(await somni.notes()).toMatchObject([{ fix: 'Look up the right one first, as with `SHOW TABLES`.' }]);
});

test('names with one replacement share a note, and so do many names with none', async () => {
  const somni = testSomni();
  const log = logbook();
  const guess = (name) => log([fails(...sql(`SELECT ${name} FROM t`), `no such column: ${name}`)]);
  await somni.learn(log(wrongTable('sale', 'sales')), guess('alpha'), guess('beta'));
  await somni.learn(log(wrongTable('sold', 'sales')), guess('gamma'));

  expect((await somni.notes()).map(({ text }) => text).sort()).toEqual([
    'In sql, `sale` or `sold` fails with "no such table"; use `sales` instead.',
    'In sql, a guessed name such as `alpha` or `beta` fails with "no such column"; do without it.',
  ]);
  for (const query of ['SELECT 1 FROM sold', 'SELECT gamma FROM t', 'SELECT alpha FROM t']) {
    expect(await somni.check(...sql(query))).toHaveLength(1);
  }
});

test('a missing program is warned of where it is run, and a mention of it retires nothing', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([fails(...shell('yarn lint'), 'bash: yarn: command not found'), works(...shell('pnpm lint'))]));
  await somni.learn(log([works(...shell('cat yarn.lock'))]));
  expect(await somni.check(...shell('cd web && yarn build'))).toMatchObject([{ fix: 'Use `pnpm` instead.' }]);
  expect(await somni.check(...shell('npm install -g yarn'))).toEqual([]);
});

test("a wrong subcommand is its own program's", async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(
    log([fails(...shell('npm run tests'), 'npm error Missing script: "tests"'), works(...shell('npm run test'))]),
    log([works(...shell('pytest tests/test_tax.py'))]),
  );
  expect(await somni.check(...shell('npm run tests'))).toMatchObject([{ fix: 'Use `test` instead.' }]);
  expect(await somni.check(...shell('pytest tests'))).toEqual([]);
});

test.each([
  [
    'another record',
    [
      fails('cancel', { order: 'A-3003' }, 'order already shipped'),
      user('Then cancel A-3004'),
      works('cancel', { order: 'A-3004' }),
    ],
  ],
  [
    'another file',
    [
      fails('read', { path: 'CHANGELOG.md' }, "ENOENT: no such file, open 'CHANGELOG.md'"),
      works('read', { path: 'README.md' }),
    ],
  ],
  [
    'a rate limit that passed',
    [fails('list', { q: 'a' }, '429 Too Many Requests'), works('list', { q: 'a', limit: 10 })],
  ],
])('the next call is no fix when it is about %s', async (_, steps) => {
  const somni = testSomni();
  await somni.learn(logbook()(steps));
  expect(await somni.notes()).toEqual([]);
});

test("a recurring error's fix never names a record", async () => {
  const somni = testSomni();
  const log = logbook();
  const session = (order) =>
    log([fails('cancel', { order }, 'order already shipped'), works('cancel', { order: 'A-3004' })]);
  await somni.learn(session('A-1001'), session('A-1002'), session('A-1003'));
  expect((await somni.notes()).map(({ fix }) => fix)).toEqual(['Change `order` and try again.']);
});

test('an HTTP status is not taken for the limit', async () => {
  const somni = testSomni();
  await somni.learn(
    logbook()([fails('list', { limit: 500 }, '400: limit must be <= 100'), works('list', { limit: 100 })]),
  );
  expect(await somni.notes()).toMatchObject([{ trigger: { when: [{ field: 'limit', above: 100 }] } }]);
});

test('a limit that another field lifts is learned as both', async () => {
  const somni = testSomni();
  await somni.learn(
    logbook()([
      fails(
        'refund',
        { amount: 750 },
        'HTTP 422 {"error":{"code":"too_large","message":"amount must be at most 500 without approval_id"}}',
      ),
      works('refund', { amount: 750, approval_id: 'ap1' }),
    ]),
  );
  expect(await somni.check('refund', { amount: 501 })).toMatchObject([{ fix: 'Add `approval_id`.' }]);
  expect(await somni.check('refund', { amount: 20 })).toEqual([]);
});

test('errors that differ in one bare word become one note, which names none of them', async () => {
  const somni = testSomni();
  const log = logbook();
  const error = (branch) => `fatal: The current branch ${branch} has no upstream branch.`;
  for (const branch of ['cart', 'login', 'pay']) {
    await somni.learn(
      log([fails(...shell('git push'), error(branch)), works(...shell(`git push -u origin ${branch}`))]),
    );
  }
  const text = 'In shell, `git push` fails with "The current branch … has no upstream branch"; add `-u origin …`.';
  expect(await somni.notes()).toMatchObject([{ text }]);
  expect(await somni.check(...shell('git push origin'), { error: error('tax') })).toMatchObject([{ text }]);
});

test('what several retries add to a word that the error repeats is learned for other calls', async () => {
  const somni = testSomni();
  const log = logbook();
  const session = (column) =>
    log([
      fails(
        ...sql(`SELECT round(avg(${column}), 2) FROM t`),
        'ERROR: function round(double precision, integer) does not exist',
      ),
      works(...sql(`SELECT round(avg(${column})::numeric, 2) FROM t`)),
    ]);
  await somni.learn(session('price'), session('weight'));
  expect(await somni.check(...sql('SELECT c, round(sum(x), 1) FROM u GROUP BY c'))).toMatchObject([
    { fix: 'Add `::numeric`.' },
  ]);
});

test('a wrong format is known by its symbols, not by the numbers that happened to be in it', async () => {
  const somni = testSomni();
  const log = logbook();
  const session = (day) =>
    log([
      fails('book', { date: `12/${day}/2026` }, 'date must be in YYYY-MM-DD format'),
      works('book', { date: `2026-12-${day}` }),
    ]);
  await somni.learn(session(10), session(11), session(13));
  expect(await somni.check('book', { date: '11/20/2027' })).toHaveLength(1);
  expect(await somni.check('book', { date: '2027-11-20' })).toEqual([]);
});

describe('when the world changes', () => {
  const tableExists = [works(...sql('SELECT id FROM purchase LIMIT 1'))];

  test('a later success retires the pitfall, and a later failure brings it back', async () => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(log(wrongTable()), log(wrongTable()));
    const report = await somni.learn(log(tableExists));

    expect(report.changes).toMatchObject([{ type: 'retire', status: 'expired' }]);
    expect(await somni.check(...sql('SELECT sum(total) FROM purchase'))).toEqual([]);
    const [retired] = await somni.notes({ status: 'expired' });
    expect(retired.validTo).toBe('2026-10-01T03:00:00.000Z');
    expect(retired.evidence.at(-1)).toMatchObject({ stance: 'against', session: 's3' });

    await somni.learn(log([fails(...sql('SELECT id FROM purchase LIMIT 1'), 'no such table: purchase')]));
    expect(await somni.check(...sql('SELECT 1 FROM purchase'))).toMatchObject([{ note: retired.id }]);
  });

  test('later means event time: an old success that arrives late retires nothing', async () => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(log(wrongTable(), { hour: 10 }));
    await somni.learn(log(tableExists, { hour: 1 }));
    expect(await somni.check(...sql('SELECT 1 FROM purchase'))).toHaveLength(1);
  });

  test('a failure and its later success, imported together, leave no warning', async () => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(log(wrongTable()), log(tableExists));
    expect(await somni.notes()).toEqual([]);
  });

  test('a call that worked for weeks and now fails is a pitfall at once', async () => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(...Array.from({ length: 9 }, () => log([works(...sql('SELECT sum(total) FROM purchase'))])));
    await somni.learn(log(wrongTable()));
    expect(await somni.check(...sql('SELECT 1 FROM purchase'))).toMatchObject([{ fix: 'Use `purchases` instead.' }]);
  });

  test('a success with one of several names takes only that name out of the note', async () => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(log(wrongTable('sale', 'sales')), log(wrongTable('sold', 'sales')));
    await somni.learn(log([works(...sql('SELECT 1 FROM sale'))]));
    expect(await somni.check(...sql('SELECT 2 FROM sale'))).toEqual([]);
    expect(await somni.check(...sql('SELECT 2 FROM sold'))).toHaveLength(1);
  });

  test('a revoked pitfall stays revoked', async () => {
    const somni = testSomni();
    const log = logbook();
    await somni.learn(log(wrongTable()));
    await somni.ok('DELETE', `/v1/notes/${(await somni.notes())[0].id}`);
    await somni.learn(log(wrongTable()));
    expect(await somni.notes({ status: 'all' })).toMatchObject([{ status: 'revoked', version: 2 }]);
  });
});
