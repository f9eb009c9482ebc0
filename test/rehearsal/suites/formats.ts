import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, it, onTestFinished } from 'vitest';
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

  it.each(['legacy', 'auto'])('an MCP client that negotiates as %s remembers, and is warned', async (mode) => {
    const { url, adminKey } = deployed();
    const client = new Client({ name: 'host', version: '1.0.0' }, { versionNegotiation: { mode } });
    const requestInit = { headers: { authorization: `Bearer ${adminKey}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp?space=mcp-${mode}`), { requestInit }));
    onTestFinished(() => client.close());
    await client.callTool({ name: 'remember', arguments: { text: 'Use sales.', tool: 'sql', inputHas: 'orders' } });
    const { content } = await client.callTool({ name: 'check', arguments: { tool: 'sql', input: 'from orders' } });
    expect(content[0].text).toContain('Use sales.');
  });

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
