import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const url = new URL(`${process.env.SOMNI_URL}/mcp?space=shop`);
const headers = { authorization: `Bearer ${process.env.SOMNI_API_KEY}` };
const client = new Client({ name: 'my-host', version: '1.0.0' });
await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));

async function use(name: string, input: Record<string, unknown>): Promise<void> {
  const { content } = await client.callTool({ name, arguments: input });
  for (const part of content) if (part.type === 'text') console.log(part.text);
}

const call = { tool: 'sql', input: { query: 'SELECT count(*) FROM orders' } };
await use('check', call);
// The call fails. The model finds the right table, and keeps the lesson.
await use('remember', {
  text: 'There is no table `orders`.',
  tool: 'sql',
  inputHas: 'FROM orders',
  fix: 'Use `sales`.',
});
// In any later session:
await use('check', call);
await client.close();
