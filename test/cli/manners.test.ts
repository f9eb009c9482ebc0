import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { closedUrl, mockServer, testCli } from '../support/run-cli.js';
import { jsonLines, said } from './logs.js';

const oneLine = (part) => expect.stringMatching(new RegExp(`^somni: error: .*${part}.*\\n$`));
const serverAt = (url) => ({ SOMNI_URL: url, SOMNI_API_KEY: 'any' });

/** The commands that a help lists, but for `help` itself. */
function commandsIn(help: string): string[] {
  const [, list = ''] = help.match(/^Commands:\n((?: .*\n)+)/m) ?? [];
  return (list.match(/(?<=^ {2})[\w-]+/gm) ?? []).filter((name) => name !== 'help');
}

it('gives examples in the help of every command', { timeout: 300_000 }, async () => {
  const somni = testCli();
  const commands: string[][] = [[]];
  for (const words of commands) {
    const help = await somni.ok([...words, '--help']);
    // `notes list` is the same as `notes`, and the two share their examples.
    const command = ['somni', ...words].join(' ').replace(/ list$/, '');
    expect(help).toMatch(new RegExp(`Examples:\n.*${command}\\b`));
    commands.push(...commandsIn(help).map((name) => [...words, name]));
  }
  expect(commands).toEqual(expect.arrayContaining([['ingest'], ['scratchpad', 'show'], ['aws', 'reindex']]));
});

it('offers --recreate for a lost index, as the warning of one does', async () => {
  const help = await testCli().ok(['reindex', '--help']);
  expect(help.match(/^.*\blost\b.*$/gm)).toEqual([expect.stringContaining('--recreate')]);
});

it.each([
  [['dreem'], 'Did you mean dream'],
  [['notes', '--kind', 'rumour'], 'pitfall'],
  [['notes', '--data', ''], 'must not be empty'],
  [['serve', '--port', '70000'], 'from 0 to 65535'],
  [['check', 'sql', '{"query": "SELECT 1"'], 'not valid JSON'],
  [['check', 'sql', '{query: SELECT 1}'], 'not valid JSON'],
])('exits with 2 for %j', async (args, advice) => {
  expect(await testCli().run(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(advice) });
});

it('says what is wrong with a name that a URL would read as another route', async () => {
  const { code, stderr } = await testCli().run(['scratchpad', 'delete', '..']);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('dots alone') });
});

describe('a folder', () => {
  it('is not created by a command that only reads', async () => {
    const somni = testCli();
    const [usual, mistyped] = await Promise.all([
      somni.run(['check', 'shell', '[ -f x ] && cat x', '--json']),
      somni.run(['notes', '--data', 'absent']),
    ]);
    expect(usual).toMatchObject({ code: 0, stderr: expect.stringContaining('holds no data yet') });
    expect(JSON.parse(usual.stdout).warnings).toEqual([]);
    expect(mistyped).toMatchObject({ code: 1, stderr: oneLine('There is no folder') });
    expect(readdirSync(somni.home)).toEqual([]);
  });

  it('wins over a server when it is named', async () => {
    const somni = testCli(serverAt(await closedUrl()));
    await somni.ok(['notes', 'add', 'Kept here.', '--data', 'named']);
    expect(existsSync(join(somni.home, 'named', 'somni.db'))).toBe(true);
  });

  it('cannot be a file', async () => {
    const somni = testCli();
    writeFileSync(somni.data, '');
    for (const command of ['notes', 'serve']) {
      expect(await somni.run([command])).toMatchObject({ code: 1, stderr: oneLine('it is a file.*--data') });
    }
  });

  it.skipIf(process.getuid?.() === 0)('must be writable', async () => {
    const somni = testCli();
    mkdirSync(somni.data);
    chmodSync(somni.data, 0o500);
    expect(await somni.run(['notes', 'add', 'x'])).toMatchObject({ code: 1, stderr: oneLine('permission denied') });
  });
});

describe('a server', () => {
  it('that is down, or is something else, is one line', async () => {
    const { url } = await mockServer((_, response) => response.end('<html>'));
    const somni = testCli();
    const [down, other, taken] = await Promise.all([
      somni.run(['notes'], { env: serverAt(await closedUrl()) }),
      somni.run(['notes'], { env: serverAt(url) }),
      somni.run(['serve', '--port', new URL(url).port]),
    ]);
    expect(down).toMatchObject({ code: 1, stderr: oneLine('connection refused.*somni serve') });
    expect(other).toMatchObject({ code: 1, stderr: oneLine('Check SOMNI_URL') });
    expect(taken).toMatchObject({ code: 1, stderr: oneLine('is in use.*--port') });
  });

  it('that is busy is asked again', async () => {
    const statuses = [429, 503, 200];
    const { url } = await mockServer((_, response) => {
      response.writeHead(statuses.shift(), { 'retry-after': '0' }).end('{"items": [], "next": null}');
    });
    expect(await testCli(serverAt(url)).json(['keys', 'list'])).toEqual({ items: [] });
    expect(statuses).toEqual([]);
  });
});

it("makes control characters in users' text harmless, and minds no closed pipe", async () => {
  const somni = testCli();
  const session = 'red\u001b[31m\u009b\u202e\nforged';
  await somni.ok(['ingest'], { input: jsonLines(said(session)) });

  const unread = somni.start(['sessions']);
  unread.child.stdout.destroy();
  const [table, json] = await Promise.all([somni.ok(['sessions']), somni.ok(['sessions', '--json'])]);
  expect(table).toContain('red\\u001b[31m\\u009b\\u202e\\u000aforged');
  expect(json).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(json).items[0].session).toBe(session);
  expect(await unread.exited).toMatchObject({ code: 0, stderr: '' });
});
