import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { addJob } from '../../lib/cli/claude-code/jobs.js';
import { targetOf } from '../../lib/cli/claude-code/target.js';
import { testSomni } from '../support/test-somni.js';
import { testClaude } from './support.js';

describe("erasing Claude Code's sessions", () => {
  it("takes the subagents' too, and names what it leaves and what still waits", async () => {
    const claude = testClaude();
    const { space, data } = claude;
    for (const session of ['n1', 'n10']) {
      const file = claude.transcriptOf(`${session}/subagents/agent-a1`);
      claude.record(session, 'Look around.');
      claude.record(session, 'Search.', [], { file, turn: 1, isSidechain: true, agentId: 'a1' });
    }
    await claude.connect();
    const somni = testSomni({ folder: data });
    const events = [{ type: 'user', text: 'Hello.' }];
    await somni.post('/v1/logs', { space, session: 'n1/other', events });
    await somni.post('/v1/logs', { space, user: 'bob', session: 'n1:a2', source: 'claude-code', events });
    await somni.post('/v1/erasures', { space, session: 'n10' });
    const erase = (session: string) => claude.run(['erase', '--space', space, '--session', session, '--yes']);

    expect(await erase('n10')).toMatchObject({ code: 0, stderr: "Its subagents' sessions go too: n10:a1.\n" });
    addJob(targetOf({ data }), 'captures', { transcript: claude.transcriptOf('n2'), session: 'n2', space });
    expect((await erase('n1')).stderr).toMatch(/n1:a1[\s\S]*somni erase .* --session n1\/other[\s\S]*Erase again/);
    const { items } = await somni.get('/v1/sessions', { space });
    expect(items.map(({ session }) => session).sort()).toEqual(['n1/other', 'n1:a2']);
  });

  it('stores only the new events of a fork that does not name its origin, erased or not', async () => {
    const claude = testClaude();
    const { space } = claude;
    const fork = (session: string) => {
      const copy = readFileSync(claude.transcriptOf('origin'), 'utf8');
      writeFileSync(claude.transcriptOf(session), copy.replaceAll('"sessionId":"origin"', `"sessionId":"${session}"`));
      claude.record(session, 'Go on.', [], { turn: 1 });
    };
    claude.record('origin', 'Always use okapi.');
    await claude.connect('--dry-run');
    fork('early');
    await claude.connect();
    const somni = testSomni({ folder: claude.data });
    await somni.post('/v1/erasures', { space, session: 'origin' });
    fork('late');
    await claude.hook('Stop', 'late');
    await claude.settled();
    for (const session of ['early', 'late']) {
      const { events } = await somni.get(`/v1/sessions/${session}`, { space });
      expect(events.map(({ text }) => text)).toEqual(['Go on.', 'Done.']);
    }
  });
});
