import { expect, it } from 'vitest';
import { linesOf, TURN } from '../../formats/otel-fixtures.js';
import { exporting } from '../../otlp/exporting.js';
import { type Stage, sharedDeployment } from '../stage.js';

export function formatsSuite(stage: Stage): void {
  const deployed = sharedDeployment(stage);

  it.each(['protobuf', 'json'])(
    'an exporter of gzipped %s reaches the session that its root names',
    async (encoding) => {
      const { api, url, adminKey, settle } = deployed();
      const space = `traces-${encoding}`;
      const { runTurn, flush } = exporting(url, adminKey, { encoding, compression: 'gzip', space });
      await runTurn({ 'session.id': 'one', 'user.id': 'u1' }, flush);
      await settle();
      expect(linesOf((await api.session('one', { space, user: 'u1' })).events)).toEqual(TURN);
    },
  );

  it("a conversation in OpenAI's format reaches a session", async () => {
    const { api, settle } = deployed();
    const messages = [
      { role: 'user', content: 'Which port ships the jam?' },
      { role: 'assistant', content: 'Rotterdam.' },
    ];
    await api.post('/v1/logs?space=chat&session=one', { model: 'scripted', messages });
    await settle();
    const { events } = await api.session('one', { space: 'chat' });
    expect(linesOf(events)).toEqual(messages.map(({ role, content }) => `${role}: ${content}`));
  });
}
