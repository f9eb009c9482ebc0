import { expect, it } from 'vitest';
import { storeNote } from '../api/stored-notes.js';
import { testCli } from '../support/run-cli.js';
import { testSomni } from '../support/test-somni.js';

it.each(['folder', 'server'])(
  'resumes a task, takes feedback on it, and prints the digest and graph, on a %s',
  async (place) => {
    const server = place === 'server' ? await testCli().serve() : undefined;
    const somni = testCli(server?.env);
    const who = ['--space', 'shop', '--user', 'ana'];
    const { id } = await somni.json([
      'notes',
      'add',
      'A chargeback needs approval.',
      '--relation',
      'Dana|approves|chargebacks',
      ...who,
    ]);
    const put = [
      'scratchpad',
      'put',
      'a/b',
      '--goal',
      'Refund it',
      '--done',
      'Found it',
      '--next',
      'Issue the chargeback',
    ];
    await somni.ok([...put, '--value', 'url=/o?id=7', '--ttl', '600', ...who]);

    const injection = await somni.json(['inject', 'continue', '--scratchpad', 'a/b', '--session', 's1', ...who]);
    expect(injection.context).toMatch(/goal\] Refund it\n.*\n.*\n.*url = "\/o\?id=7"\n.*chargeback needs approval/);
    expect(await somni.ok(['feedback', '--injection', injection.id, '--helpful', ...who])).toContain(
      `${id} verified · confidence 1.00 · offered 1, borne out 1`,
    );
    const [again, notes, digest, digestJson, graph, list, shown] = await Promise.all([
      somni.ok(['feedback', '--injection', injection.id, '--note', id, '--helpful']),
      somni.ok(['notes']),
      somni.ok(['digest', ...who]),
      somni.json(['digest', ...who]),
      somni.ok(['graph', 'dana']),
      somni.ok(['scratchpad']),
      somni.ok(['scratchpad', 'show', 'a/b', ...who]),
    ]);
    expect(again).toMatch(/^No note moved\.\n.*already counted/);
    expect(notes).toContain('offered 1, borne out 1');
    expect(digest).toContain('## Facts of this user\n- A chargeback needs approval.');
    expect(digest).toBe(digestJson.context);
    expect(graph).toMatch(new RegExp(`Dana +approves +chargebacks +${id}`));
    expect(list).toMatch(/a\/b +shop +ana .*Refund it/);
    expect(shown).toMatch(/Next +Issue the chargeback/);

    await somni.ok(['scratchpad', 'delete', 'a/b', ...who]);
    expect(
      await somni.run(['inject', 'chargeback', '--scratchpad', 'a/b', '--as-of', '2001-01-01T00:00:00Z', ...who]),
    ).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('no such scratchpad'),
    });
  },
);

it("shows a disputed note's record, model, episode and procedure", async () => {
  const somni = testCli();
  const id = await storeNote(testSomni({ folder: somni.data }), 'Build, then ship.', {
    status: 'disputed',
    model: 'small-model',
    record: { borneOut: 1, contradicted: 3 },
    episode: { goal: 'Ship it', lesson: 'Test first' },
    procedure: { task: 'Release', steps: [['lint', 'test'], ['ship']], fallback: 'Roll back' },
  });
  const [list, shown] = await Promise.all([
    somni.ok(['notes', '--space', 'default', '--status', 'disputed']),
    somni.ok(['notes', 'show', id]),
  ]);
  expect(list).toMatch(/disputed fact .*borne out 1, contradicted 3 · by small-model/);
  expect(shown).toMatch(/Model +small-model[\s\S]*Episode\nGoal +Ship it\nLesson +Test first/);
  expect(shown).toMatch(/Steps +1\. lint, test \(side by side\)\n +2\. ship\nFallback +Roll back/);
});

it.each([
  [['feedback', '--note', 'n_0'], '--helpful or --harmful'],
  [['feedback', '--helpful'], 'what it is about'],
  [['feedback', '--helpful', '--check', 'a', '--injection', 'b'], 'not both'],
  [['scratchpad', 'put', 'x', '--value', 'cents'], 'NAME=TEXT'],
  [['notes', 'add', 'x', '--relation', 'a|b'], 'three parts'],
])('exits with 2 for %j', async (args, advice) => {
  expect(await testCli().run(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(advice) });
});
