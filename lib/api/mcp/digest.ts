import type { McpServer } from '@modelcontextprotocol/server';
import type { Somni } from '../../client/index.js';

const mimeType = 'text/markdown';

export function addDigest(server: McpServer, somni: Somni): void {
  const description = 'One page of what earlier sessions have established, to keep in the context.';
  server.registerResource(
    'digest',
    'somni://digest',
    { title: 'Memory digest', description, mimeType },
    async (uri) => {
      const { context } = await somni.digest();
      return { contents: [{ uri: uri.href, mimeType, text: context || 'Nothing is remembered yet.' }] };
    },
  );
}
