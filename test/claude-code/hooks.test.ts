import { execFile } from 'node:child_process';
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { openDatabase } from '../../lib/adapters/local/database.js';
import { offeredIn } from '../../lib/memory/inject/uses.js';
import { sessionKey } from '../../lib/memory/scope.js';
import { closedUrl, inProject, mockServer } from '../support/run-cli.js';
import { testSomni } from '../support/test-somni.js';
import { filesIn, testClaude } from './support.js';
import { bash, MISSING_SCRIPT, MISTAKE } from './transcript.js';

async function connected(settings = {}) {
  const claude = testClaude(settings);
  await claude.connect('--no-import');
  const somni = testSomni({ folder: claude.data });
  const { space } = claude;
  const note = (text: string, more = {}) => somni.post('/v1/notes', { space, text, ...more });
  const pitfall = (text: string, has: string, more = {}, trigger = {}) =>
    note(text, {
      kind: 'pitfall',
      action: 'advise',
      trigger: { tool: 'Bash', when: [{ field: 'command', has }], ...trigger },
      ...more,
    });
  return { claude, somni, space, note, pitfall };
}

describe('the hooks, with no server', () => {
  it('learn from one session and warn in the next', async () => {
    const { claude, somni, space } = await connected();
    expect(await claude.beforeBash('one', 'npm run tests')).toBeUndefined();
    claude.record('one', 'Run the tests of the walrus module.', MISTAKE);
    const subagent = join(claude.transcriptOf('one').replace('.jsonl', ''), 'subagents', 'agent-a1.jsonl');
    claude.record('one', 'Look around.', [bash('ls', 'List', 'src')], {
      file: subagent,
      turn: 1,
      isSidechain: true,
      agentId: 'a1',
    });
    const answers = await Promise.all([
      claude.hook('SubagentStop', 'one', { agent_id: 'a1', agent_transcript_path: subagent, stop_hook_active: false }),
      claude.hook('PreCompact', 'one', { trigger: 'auto', custom_instructions: null }),
      claude.hook('Stop', 'one', { stop_hook_active: false }),
      claude.hook('SessionEnd', 'one', { reason: 'prompt_input_exit' }),
    ]);
    expect(answers.filter(Boolean)).toEqual([]);
    await claude.settled();
    expect((await somni.session('one', { space })).events).toHaveLength(6);
    expect((await somni.session('one:a1', { space })).events).toHaveLength(4);

    const warned = { additionalContext: expect.stringMatching(/^<somni-memory>[\s\S]*test:unit/) };
    expect(await claude.beforeBash('two', 'npm run tests')).toEqual(warned);
    expect(await claude.beforeBash('two', 'npm run test:unit')).toBeUndefined();
    expect(await claude.beforeBash('two', 'npm run tests', { cwd: claude.home })).toBeUndefined();
    const failure = { tool_name: 'Bash', tool_input: { command: 'npm run tests' }, error: MISSING_SCRIPT };
    expect(await claude.hook('PostToolUseFailure', 'two', { ...failure, tool_use_id: 'toolu_1' })).toBeUndefined();
    expect(await claude.hook('PostToolUseFailure', 'two', { ...failure, tool_use_id: 'toolu_2' })).toEqual(warned);
    expect(claude.log()).toBe('');
    for (const file of filesIn(claude.stateFolder)) expect(readFileSync(file, 'latin1')).not.toMatch(/walrus|npm/);
  });

  it('give each item once, within the limit, and again after a compaction', async () => {
    const { claude, somni, space, note } = await connected();
    for (let n = 0; n < 24; n++) await note(`Service s${n} ${`keeps ledger ${n} apart, `.repeat(20)}`);
    const said = 'Our heron cluster is in Lisbon.';
    await somni.send({ space, session: 'one', events: [{ type: 'user', text: said }] });
    const start = async (source) => (await claude.hook('SessionStart', 'one', { source }))?.additionalContext ?? '';
    const ask = async (prompt) => (await claude.hook('UserPromptSubmit', 'one', { prompt }))?.additionalContext ?? '';
    const servicesIn = (context: string) => context.match(/Service s\d+/g) ?? [];

    const digest = await start('startup');
    expect(digest.length).toBeGreaterThan(8000);
    expect(digest.length).toBeLessThan(9000);
    const context = await ask('Which service keeps a ledger?');
    expect(servicesIn(context)).not.toEqual([]);
    expect(await ask('Where is the heron cluster?')).toBe('');
    const shown = servicesIn(digest + context + (await start('resume')));
    expect(shown).toEqual([...new Set(shown)]);

    expect(await start('compact')).toBe(digest);
    expect(await ask('Where is the heron cluster?')).toContain(said);
  });

  it('deny a call that a rule blocks, log it as blocked, and send nothing of an erased session again', async () => {
    const { claude, somni, space, pitfall } = await connected();
    await pitfall('Never rewrite the main branch.', 'git push --force', { action: 'block' });
    const answer = await claude.beforeBash('one', 'git push --force', { tool_use_id: 'one-0-0' });
    expect(answer).toEqual({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('Never rewrite'),
    });
    const stop = async () => {
      await claude.hook('Stop', 'one');
      await claude.settled();
      return (await somni.session('one', { space })).events;
    };
    claude.record('one', 'Publish it.', [
      ['Bash', { command: 'git push --force' }, 'Some new wording of a refusal', true],
    ]);
    expect((await stop())[2]).toMatchObject({ type: 'tool_result', blocked: true });

    await somni.post('/v1/erasures', { space, session: 'one' });
    claude.record('one', 'Now tag it.', [], { turn: 1 });
    expect((await stop()).map(({ text }) => text)).toEqual(['Now tag it.', 'Done.']);
  });

  it('answer as POST /v1/check does, and keep its records of use', async () => {
    const { claude, somni, space, pitfall } = await connected();
    const token = `ghp_${'aB3'.repeat(12)}`;
    await pitfall('Note A: that token is revoked.', token);
    await pitfall('Note B: that number is unlisted.', '+44 20 7946 0958');
    await pitfall(
      'Note C: build first.',
      'deploy',
      {},
      { unlessAfter: { tool: 'Bash', when: [{ has: 'make build' }] } },
    );
    await pitfall('Note D: the cache is stale now.', 'deploy', {}, { after: 'Bash' });
    for (const letter of 'EFGHI') await pitfall(`Note ${letter}: lint is slow.`, 'lint');
    const commands = {
      plain: [`curl -u ${token} example.com`, 'dial +44 20 7946 0958', 'make deploy'],
      built: ['make deploy'],
      held: ['make lint'],
    };
    claude.record('plain', 'Go.');
    claude.record('built', 'Go.', [bash('make build', 'Build', 'ok')]);
    const told = [];
    for (const [session, ofSession] of Object.entries(commands)) {
      if (session === 'held') await somni.ok('PATCH', `/v1/spaces/${encodeURIComponent(space)}`, { holdout: 0.5 });
      const after = session === 'built' ? [{ tool: 'Bash', input: { command: 'make build' } }] : [];
      for (const command of ofSession) {
        const notes = (await claude.beforeBash(session, command))?.additionalContext.match(/Note .*/g) ?? [];
        const recorded = await offeredIn(somni.memory, sessionKey({ tenant: 'default', space, session }));
        const warnings = await somni.check('Bash', { command }, { space, session, after });
        expect(notes).toEqual(warnings.map(({ text }) => text));
        expect(recorded.map(({ note }) => note)).toEqual(expect.arrayContaining(warnings.map(({ note }) => note)));
        told.push(notes.map((text) => text[5]).join(''));
      }
    }
    expect(told.slice(0, 4)).toEqual(['A', 'B', 'C', 'D']);
    expect(claude.log()).toBe('');
  });

  it('fit long warnings into what Claude Code shows, with each fix and each call for a person', async () => {
    const { claude, somni, pitfall } = await connected();
    for (const letter of 'ABCDE') {
      const { id } = await pitfall(`Note ${letter}: ${'lint is slow, '.repeat(100)}`, 'lint', {
        fix: `${'wait, '.repeat(80)}then go.`,
      });
      await somni.ok('PATCH', `/v1/notes/${id}`, { version: 1, risk: 'high' });
    }
    const { additionalContext } = await claude.beforeBash('one', 'make lint');
    expect(additionalContext.length).toBeLessThan(9000);
    expect(
      additionalContext.match(/^- Note .* … .*then go\. \(Ask a person before acting on this\.\)$/gm),
    ).toHaveLength(5);
  });

  it('still warn while another process holds the write lock', async () => {
    const { claude, pitfall } = await connected();
    await pitfall('Lint is slow.', 'lint');
    const database = openDatabase(join(claude.data, 'somni.db'));
    database.exec('BEGIN IMMEDIATE');
    const answer = await claude.beforeBash('one', 'make lint').finally(() => database.close());
    expect(answer.additionalContext).toContain('Lint is slow.');
    expect(claude.log()).toContain('not saved');
  });

  it('answer a prompt by keyword, and fetch no model for it', async () => {
    const { claude, note } = await connected();
    await note('The heron cluster is in Lisbon.');
    const asked = [];
    const hub = await mockServer((request) => asked.push(request.url));
    const env = { SOMNI_EMBEDDER: '', SOMNI_CACHE: join(claude.home, 'cache'), HF_ENDPOINT: hub.url };
    const answer = await claude.hook('UserPromptSubmit', 'one', { prompt: 'Where is the heron cluster?' }, env);
    expect(answer.additionalContext).toContain('Lisbon');
    expect(asked).toEqual([]);
  });

  it('exit cleanly on any fault, and keep a bounded log without the input', async () => {
    const claude = testClaude();
    await claude.connect('--no-import');
    writeFileSync(join(claude.data, 'somni.db'), 'This is no database. '.repeat(50));
    await claude.feed('Stop', '{"prompt": "walrus');
    const log = join(claude.stateFolder, 'hooks.log');
    writeFileSync(log, 'old\n'.repeat(40_000));
    await claude.feed('Stop', '{"prompt": "walrus');
    const answers = await Promise.all([
      claude.feed('Stop', '{"hook_event_name": "toString", "session_id": "one"}'),
      claude.feed('PreToolUse', undefined),
      claude.beforeBash('one', 'ls'),
      claude.hook('UserPromptSubmit', 'one', { prompt: 'walrus' }),
      claude.hook('Stop', 'one', {}, { SOMNI_DATA: join(claude.data, 'somni.db', 'below') }),
    ]);
    expect(answers.filter(Boolean)).toEqual([]);
    expect(claude.log().match(/A hook failed/g)).toHaveLength(5);
    expect(claude.log()).not.toContain('walrus');
    expect(statSync(log).size).toBeLessThan(5000);
  });

  it('run the example', async () => {
    const env = { PATH: process.env.PATH, TMPDIR: testClaude().home };
    const { stdout } = await promisify(execFile)('sh', [inProject('examples/claude-code/learn-and-warn.sh')], { env });
    expect(stdout).toMatch(/"additionalContext":.*python3/);
  });
});

describe('the hooks, with a server', () => {
  it('retry a capture that failed, warn from the server, and clean up old state', async () => {
    const server = await testClaude().serve({ SOMNI_QUIET_SECONDS: '0' });
    const { key } = await server.api.post('/v1/keys', { role: 'agent' });
    const claude = testClaude({ ...server.env, SOMNI_API_KEY: key });
    await claude.connect();
    expect(readFileSync(claude.settingsFile, 'utf8')).not.toContain(key);
    claude.record('one', 'Run the tests.', MISTAKE);
    await claude.hook('SessionEnd', 'one', { reason: 'other' }, { SOMNI_API_KEY: 'a-key-that-was-revoked' });
    await claude.eventually(claude.log).toContain('It will be tried again');
    expect(claude.waiting()).toHaveLength(1);

    await claude.hook('SessionStart', 'two', { source: 'startup' });
    await claude.settled();
    await server.api.dream({ space: claude.space });
    expect((await claude.beforeBash('two', 'npm run tests')).additionalContext).toContain('test:unit');

    const sessionFiles = () => filesIn(claude.stateFolder).filter((path) => path.includes('sessions'));
    expect(sessionFiles()).toHaveLength(1);
    for (const file of filesIn(claude.stateFolder)) utimesSync(file, 0, 0);
    await claude.hook('SessionEnd', 'no-transcript', { reason: 'other' });
    await claude.eventually(sessionFiles).toEqual([]);
    expect(filesIn(claude.stateFolder).filter((path) => path.includes('/sent/'))).toHaveLength(1);
  });

  it('go on without one that is down, and stop asking one that hangs', async () => {
    const claude = testClaude();
    await claude.connect('--no-import');
    let requests = 0;
    const hanging = await mockServer(() => requests++);
    for (const url of [await closedUrl(), hanging.url, hanging.url]) {
      expect(await claude.beforeBash('one', 'ls', {}, { SOMNI_URL: url, SOMNI_API_KEY: 'key' })).toBeUndefined();
    }
    for (const event of ['SessionStart', 'UserPromptSubmit'])
      await claude.hook(event, 'one', { prompt: 'Hello.' }, { SOMNI_URL: hanging.url, SOMNI_API_KEY: 'key' });
    expect(requests).toBe(1);
    expect(claude.log()).toContain('connection refused');
  });

  it('spare the next prompt when one hangs, and still check calls', async () => {
    const claude = testClaude();
    await claude.connect('--no-import');
    const paths: string[] = [];
    const env = { SOMNI_URL: (await mockServer(({ url }) => paths.push(url))).url, SOMNI_API_KEY: 'key' };
    for (const prompt of ['Hello.', 'Again.']) await claude.hook('UserPromptSubmit', 'one', { prompt }, env);
    await claude.beforeBash('one', 'ls', {}, env);
    expect(paths.toSorted()).toEqual(['/v1/check', '/v1/inject']);
  });
});
