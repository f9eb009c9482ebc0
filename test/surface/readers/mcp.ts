import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { ALWAYS, REQUIRED, Surface } from '../surface.js';
import { schemaReader } from './json-schema.js';

export async function mcpSurface({ local }): Promise<Surface> {
  const client = new Client({ name: 'host', version: '1.0.0' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL('http://somni.test/mcp'), {
      fetch: (url, init) => local.fetch(new Request(url, init)),
      requestInit: { headers: { authorization: `Bearer ${local.adminKey}` } },
    }),
  );
  const [{ tools }, { resources }] = [await client.listTools(), await client.listResources()];
  await client.close();

  const surface = new Surface();
  for (const { name, inputSchema, outputSchema } of tools) {
    schemaReader(surface, REQUIRED, inputSchema.$defs)(`tool ${name}`, inputSchema);
    if (outputSchema) schemaReader(surface, ALWAYS, outputSchema.$defs)(`tool ${name}()`, outputSchema);
  }
  for (const { uri, mimeType } of resources) surface.add(`resource ${uri}`, mimeType);
  return surface;
}
