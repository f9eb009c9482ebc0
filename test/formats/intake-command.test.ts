import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { textsOf } from '../capture/fixtures.js';
import { jsonLines, pretty } from '../cli/logs.js';
import { mockServer, testCli } from '../support/run-cli.js';
import { testSomni } from '../support/test-somni.js';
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
