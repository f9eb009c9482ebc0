import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hasHooks, hookCommand, withHooks, withoutHooks } from '../../lib/cli/claude-code/hook-entries.js';
import { changeSettingsFile } from '../../lib/cli/claude-code/settings-file.js';
import { repositorySpace } from '../../lib/cli/repository-space.js';
import { tempFolder } from '../support/temp-folder.js';
import { testSomni } from '../support/test-somni.js';
import { testClaude } from './support.js';
import { MISTAKE } from './transcript.js';

const OWN_HOOK = { type: 'command', command: './lint.sh' };
const SETTINGS = { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [OWN_HOOK] }], Setup: [] }, model: 'opus' };
const add = (settings) => withHooks(settings, hookCommand({}));

describe('the settings file', () => {
  it('keeps all that it held, with its layout, mode and link, and undoing restores its bytes', () => {
    const [real, link] = [join(tempFolder(), 'dotfile.json'), join(tempFolder(), 'settings.json')];
    const text = `${JSON.stringify(SETTINGS, null, '\t')}\n`.replaceAll('\n', '\r\n');
    writeFileSync(real, text);
    chmodSync(real, 0o600);
    symlinkSync(real, link);
    expect([changeSettingsFile(link, add), changeSettingsFile(link, add)]).toEqual([true, false]);
    expect(JSON.parse(readFileSync(real, 'utf8')).hooks.PreToolUse).toMatchObject([SETTINGS.hooks.PreToolUse[0], {}]);
    changeSettingsFile(link, withoutHooks);
    expect(readFileSync(real, 'utf8')).toBe(text);
    expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
  });

  it("replaces the hooks of another install, and spares a user's hook in the same group", () => {
    const old = { type: 'command', command: "node '/old place/somni-hook.cjs' claude-code", timeout: 9 };
    const connected = add({ hooks: { Stop: [{ hooks: [old, OWN_HOOK] }] } });
    expect(connected.hooks.Stop).toEqual([{ hooks: [{ ...old, command: hookCommand({}) }, OWN_HOOK] }]);
    expect(withoutHooks(connected)).toEqual({ hooks: { Stop: [{ hooks: [OWN_HOOK] }] } });
  });

  it.each(['{"model": "opus",}', '[]', '{"hooks": []}', '{"hooks": {"Stop": {}}}'])('is left alone as %s', (text) => {
    const path = join(tempFolder(), 'settings.json');
    writeFileSync(path, text);
    expect(() => changeSettingsFile(path, add)).toThrow(/settings\.json is not .* left as it is/);
    expect(readFileSync(path, 'utf8')).toBe(text);
  });
});

describe('somni connect claude-code', () => {
  it("imports past sessions into their repositories' spaces, and brings back no erased one unasked", async () => {
    const claude = testClaude();
    const gone = join(claude.home, 'gone');
    claude.record('one', 'Run the tests.', MISTAKE);
    claude.record('two', 'The staging host is called heron.', [], { cwd: gone });

    expect(await claude.connect('--dry-run')).toMatch(/Would add[\s\S]*Would import 2 past sessions/);
    expect([existsSync(claude.settingsFile), existsSync(claude.data)]).toEqual([false, false]);

    const said = await claude.connect();
    for (const fact of [claude.settingsFile, claude.data, claude.space, repositorySpace(gone)])
      expect(said).toContain(fact);
    expect((await claude.beforeBash('three', 'npm run tests')).additionalContext).toContain('test:unit');

    const somni = testSomni({ folder: claude.data });
    const sessions = async () => (await somni.get('/v1/sessions', { space: claude.space })).items;
    await somni.post('/v1/erasures', { space: claude.space });
    const copy = readFileSync(claude.transcriptOf('one'), 'utf8');
    const forked = copy.replaceAll('"sessionId":"one"', '"sessionId":"fork","forkedFrom":{"sessionId":"one"}');
    writeFileSync(claude.transcriptOf('fork'), forked);
    expect(await claude.connect()).toMatch(/already in[\s\S]*Left out 3 sessions/);
    expect(await sessions()).toEqual([]);
    await claude.connect('--reimport');
    expect(await sessions()).toMatchObject([{ session: 'one' }]);
    expect(await claude.connect('--reimport')).toContain('no past session with anything new');
  });

  it("writes the scope's file, imports only that project, and undoes every scope", async () => {
    const claude = testClaude();
    const elsewhere = join(claude.home, 'other config');
    const files = [join(elsewhere, 'settings.json'), join(claude.home, '.claude', 'settings.local.json')];
    const run = (...args) =>
      claude.json(['connect', 'claude-code', ...args], { env: { CLAUDE_CONFIG_DIR: elsewhere } });
    for (const [session, cwd] of Object.entries({ here: claude.home, there: claude.project })) {
      claude.record(session, 'Always use tabs.', [], {
        cwd,
        file: join(elsewhere, 'projects', 'p', `${session}.jsonl`),
      });
    }
    await run('--no-import');
    expect((await run('--scope', 'local')).imported.spaces).toMatchObject([{ space: repositorySpace(claude.home) }]);
    expect(files.map((file) => hasHooks(JSON.parse(readFileSync(file, 'utf8'))))).toEqual([true, true]);
    expect(await claude.ok(['notes', '--here'])).toContain('Always use tabs.');
    expect((await run('--undo')).removedFrom).toHaveLength(2);
    expect(files.map((file) => readFileSync(file, 'utf8'))).toEqual(['{}\n', '{}\n']);
  });

  it('keeps the earlier options, also for the import and the status, until others are given or it is undone', async () => {
    const claude = testClaude();
    const data = join(claude.home, "ann's memory");
    const run = (...args) => claude.json(['connect', 'claude-code', ...args]);
    await claude.connect('--user', 'ann', '--space', 'my web', '--data', data);
    claude.record('one', 'Always use tabs.');
    expect(await claude.connect()).toMatch(/already in.*\n.*memory' '--space=my web' --user=ann/);
    expect((await testSomni({ folder: data }).get('/v1/sessions', { space: 'my web' })).items).toMatchObject([
      { session: 'one', user: 'ann' },
    ]);
    expect(existsSync(claude.data)).toBe(false);
    expect((await run('--space', 'shop')).command).toMatch(/memory' --space=shop --user=ann$/);
    await run('--scope', 'local', '--space', 'mine', '--no-import');
    expect(await run('--status')).toMatchObject({ space: 'mine', user: 'ann' });
    expect(await run('--status', '--scope', 'user')).toMatchObject({ space: 'shop', memory: data });
    await run('--undo');
    expect((await run('--no-import')).command).toMatch(/ claude-code$/);
  });

  it('does nothing when the settings are broken', async () => {
    const claude = testClaude();
    mkdirSync(dirname(claude.settingsFile));
    writeFileSync(claude.settingsFile, '{ // mine\n}');
    expect(await claude.run(['connect', 'claude-code'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not valid JSON'),
    });
    expect(existsSync(claude.data)).toBe(false);
  });
});
