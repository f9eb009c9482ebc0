import type { CallToolResult } from '@modelcontextprotocol/server';

export function answer(...lines: readonly string[]): CallToolResult {
  return { content: [{ type: 'text', text: lines.join('\n') }] };
}
