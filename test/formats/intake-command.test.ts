import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { textsOf } from '../capture/fixtures.js';
import { jsonLines, pretty } from '../cli/logs.js';
import { mockServer, testCli } from '../support/run-cli.js';
import { testSomni } from '../support/test-somni.js';
import { assistant, completion, pair, user } from './chat-fixtures.js';
import { CHAT, transcript } from './intake-fixtures.js';

/** The command, and a real Somni behind a server that notes what it is sent and can be told to hang up. */
async function withServer() {
  const somni = testSomni();
  const link = { isDown: false, bodies: [] };
  const { url } = await mockServer(async (request, response) => {
    if (link.isDown) return void request.socket.destroy();
    const sent = await text(request);
    link.bodies.push(sent);
    const { status, body } = await somni.request(request.method, request.url, sent);
    response.writeHead(status).end(JSON.stringify(body));
  });
  const cli = testCli({ SOMNI_URL: url, SOMNI_API_KEY: 'any' });
  const path = (name) => join(cli.home, 'logs', name);
  mkdirSync(path(''));
  return { somni, link, cli, path };
}

describe('somni ingest', () => {
  it('says what each file was and what it left out, and that reading it again adds nothing', async () => {
    const { cli, path } = await withServer();
    writeFileSync(path('chat.json'), pretty(CHAT));
    writeFileSync(path('live.jsonl'), `${jsonLines(...transcript('t', 2))}{"type":"us`);
    writeFileSync(path('package.json'), pretty({ name: 'shop' }));
    const { code, stdout, stderr } = await cli.run(['ingest', 'logs']);
    expect(code).toBe(0);
    expect(stdout).toContain('chat.json: openai-chat, 4 events; left out: image (1)');
    expect(stdout).toContain('live.jsonl: claude-code, 4 events; left out: unfinished last line (1)');
    expect(stdout).toContain('package.json: holds no conversation');
    expect(stderr).toContain('live.jsonl:5: is cut off');
    expect(await cli.json(['ingest', 'logs'])).toMatchObject({
      accepted: 0,
      duplicates: 8,
      skipped: [],
      leftOut: { image: 1 },
      files: [{ format: 'openai-chat', events: 4 }, { format: 'claude-code' }, { format: null, noConversation: true }],
    });
  });

  it('puts a request and its answer in one session, in that order', async () => {
    const { somni, cli, path } = await withServer();
    const choices = [{ index: 0, message: CHAT[3] }];
    writeFileSync(path('1.json'), pretty({ model: 'm', messages: CHAT.slice(0, 3) }));
    writeFileSync(path('2.json'), pretty({ id: 'r1', object: 'chat.completion', created: 1_700_000_000, choices }));
    expect(await cli.json(['ingest', 'logs', '--session', 's1'])).toMatchObject({ accepted: 4, sessions: 1 });
    expect(await textsOf(somni)).toEqual(['Was kostet das in 東京?', undefined, '900 yen', 'It costs 900 yen.']);
  });

  it("takes a saved Strands message's session from its folder, and keeps the files' order", async () => {
    const { somni, cli, path } = await withServer();
    const folder = path('session_s7/agents/agent_default/messages');
    mkdirSync(folder, { recursive: true });
    for (const id of [9, 10]) {
      const message = { role: 'user', content: [{ text: `Turn ${id}` }] };
      writeFileSync(join(folder, `message_${id}.json`), pretty({ message, message_id: id, redact_message: null }));
    }
    await cli.ok(['ingest', 'logs']);
    expect(await textsOf(somni, 's7')).toEqual(['Turn 9', 'Turn 10']);
  });

  it.each([
    [['--format', 'csv'], 2, 'must be one of somni, claude-code'],
    [['--verified'], 2, '--verified is for Markdown'],
    [['--watch'], 2, 'Name a folder'],
    [['--watch', 'absent'], 1, 'Cannot watch absent'],
  ])('refuses %j', async (options, code, cause) => {
    expect(await testCli().run(['ingest', ...options])).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  });
});

it('--watch follows growing, new, rotated and truncated files, through an outage, until Ctrl-C', async () => {
  const { somni, link, cli, path } = await withServer();
  const lines = transcript('t', 5).map((line) => jsonLines(line));
  const stored = (session, count) =>
    expect
      .poll(async () => (await somni.request('GET', `/v1/sessions/${session}`)).body.eventCount, { timeout: 50_000 })
      .toBe(count);
  writeFileSync(path('t.jsonl'), lines[0] + lines[1]);
  const watch = cli.start(['ingest', '--watch', 'logs']);
  await watch.waitFor('stderr', /Watching logs/);
  expect(watch.output.stdout).toContain('t.jsonl: claude-code, 2 new events');

  link.bodies.length = 0;
  appendFileSync(path('t.jsonl'), lines[2] + lines[3].slice(0, 40));
  await watch.waitFor('stdout', /1 new event; its end is not written yet/);
  appendFileSync(path('t.jsonl'), lines[3].slice(40));
  await stored('t', 4);
  expect(link.bodies.join().match(/(Question|Answer) \d/g)).toEqual(['Question 1', 'Answer 1']);

  link.isDown = true;
  appendFileSync(path('t.jsonl'), lines[4]);
  await watch.waitFor('stderr', /Trying again/);
  appendFileSync(path('t.jsonl'), lines[5]);
  renameSync(path('t.jsonl'), path('t.jsonl.1'));
  writeFileSync(path('t.jsonl'), lines[6] + lines[7]);
  link.isDown = false;
  await stored('t', 8);

  writeFileSync(path('t.jsonl'), lines[8]);
  mkdirSync(path('new/deep'), { recursive: true });
  writeFileSync(path('new/deep/u.jsonl'), jsonLines(...transcript('u', 1)));
  await Promise.all([stored('t', 9), stored('u', 2)]);
  expect(await textsOf(somni, 't')).toEqual(lines.slice(0, 9).map((line) => JSON.parse(line).message.content[0].text));
  expect(await watch.stop('SIGINT')).toMatchObject({ code: 0, stderr: expect.stringContaining('Stopped watching') });
  expect(watch.output.stderr).not.toContain('cut off');
});

/** Each stored session's user and number of events. */
async function ownersIn(somni) {
  return (await somni.get('/v1/sessions')).items.map(({ user, eventCount }) => `${user} ${eventCount}`).sort();
}

it("carries a session's user across files, and reports messages that get none", async () => {
  const { somni, cli, path } = await withServer();
  writeFileSync(path('a.jsonl'), jsonLines({ session_id: 'X', ...assistant('Welcome') }));
  writeFileSync(path('chat.jsonl.1'), jsonLines({ session_id: 'X', user_id: 'al', ...user('Plan my dinner') }));
  writeFileSync(path('chat.jsonl'), jsonLines({ session_id: 'X', ...assistant('Pasta') }));
  writeFileSync(path('users.json'), pretty([{ name: 'al', role: 'user' }]));
  expect(await cli.run(['ingest', 'logs'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('users.json: holds no conversation'),
  });
  expect(await ownersIn(somni)).toEqual(['al 3']);
  expect((await somni.get('/v1/sessions/X', { user: 'al' })).events.map(({ text }) => text)).toEqual([
    'Welcome',
    'Plan my dinner',
    'Pasta',
  ]);

  writeFileSync(path('z.jsonl'), jsonLines({ session_id: 'Y', ...assistant('Your balance is 5000') }));
  expect(await cli.run(['ingest', 'logs'])).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/z.jsonl:1: .*name no user/),
  });
  expect(await ownersIn(somni)).toEqual(['al 3']);
});

it('--watch holds back what has no user or session yet, and loses none of it', async () => {
  const { somni, cli, path } = await withServer();
  const request = (name, text) => ({ model: 'm', user: name, messages: [user(text)] });
  const files = {
    loose: [{ user_id: 'al', ...user('Plan my dinner') }, assistant('Pasta')],
    apart: [request('bo', 'Plan my budget'), completion(assistant('Save'))],
    hi: [
      pair([user('hi')], 'Hello!', { user: 'cy' }),
      pair([user('hi'), assistant('Hello!'), user('Book a flight')], 'Booked', { user: 'cy' }),
    ],
    greeting: [
      { session_id: 'L', ...assistant('Welcome back') },
      { session_id: 'L', user_id: 'di', ...user('Pay my rent') },
    ],
    truncated: [request('ed', 'Where is my cat?')],
    unanswered: [request('fay', 'Where is my dog?')],
    ownerless: [{ session_id: 'N', ...assistant('Your balance is 5000') }],
  };
  for (const [name, [first]] of Object.entries(files)) writeFileSync(path(`${name}.jsonl`), jsonLines(first));
  const watch = cli.start(['ingest', '--watch', 'logs']);
  await watch.waitFor('stderr', /Watching logs/);
  expect(watch.output.stderr).toContain('loose.jsonl: 1 event held back');
  expect(await ownersIn(somni)).toEqual([]);

  for (const [name, [, next]] of Object.entries(files))
    if (next) appendFileSync(path(`${name}.jsonl`), jsonLines(next));
  writeFileSync(path('truncated.jsonl'), '');
  const settled = ['al 2', 'bo 2', 'cy 4', 'di 2', 'ed 1'];
  await expect.poll(() => ownersIn(somni), { timeout: 50_000 }).toEqual(settled);
  expect(await watch.stop('SIGINT')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/ownerless.jsonl:1: .*name no user/),
  });
  expect(await ownersIn(somni)).toEqual([...settled, 'fay 1']);
});
