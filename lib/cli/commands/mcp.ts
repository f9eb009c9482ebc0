import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { Somni } from '../../client/index.js';
import { DEFAULT_SPACE } from '../../memory/scope.js';
import { prepareFolder } from '../data-folder.js';
import { action, type CommonOptions, withCommonOptions } from '../options.js';
import { interrupted } from '../process.js';
import { repositoryRoot, repositorySpace } from '../repository-space.js';
import { readSettings, requireKey } from '../settings.js';
import { say } from '../terminal.js';

export function addMcp(program: Command): void {
  const command = program
    .command('mcp')
    .description('serve memory to an MCP host, on standard input and output')
    .action(action(serveMcp));
  withCommonOptions(command, {
    space: 'the space (default: that of the git repository it runs in, or else "default")',
    user: 'act as this user',
    details: 'The host starts it. Tools: recall, remember, check, feedback and scratchpad.\nResource: somni://digest.',
    examples: ['claude mcp add somni -- somni mcp', 'somni mcp --space shop --user u7'],
  });
}

async function serveMcp(options: CommonOptions): Promise<void> {
  const { space = spaceHere(), user } = options;
  const somni = await open({ ...options, space });
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  const { createMcpServer } = await import('../../api/mcp/server.js');
  const ended = once(process.stdin, 'end');
  const server = serveStdio(() => createMcpServer(somni), {
    onerror: ({ name }) => say(`somni: warning: An MCP message failed (${name}).`),
  });
  say(`Somni serves MCP for the space "${space}"${user === undefined ? '' : ` and the user ${user}`}.`);
  await Promise.race([ended, interrupted]);
  await server.close();
  await somni.close();
}

async function open({ data, space, user }: CommonOptions): Promise<Somni> {
  const { url, apiKey, dataFolder } = await readSettings(data);
  const options = { space, user, role: 'agent', retries: 2, logger: { warn: say } } as const;
  if (url) {
    const client = await import('../../client/index.js');
    return new client.Somni({ ...options, url, key: requireKey(apiKey) });
  }
  prepareFolder(dataFolder);
  const { openSomni } = await import('../../runtime/embedded.js');
  // These tools send no logs to dream on, and a host starts one such process for each of its windows.
  return openSomni({ ...options, data: dataFolder, dreams: 'on-request' });
}

/** Outside a repository the working folder says nothing: a desktop host starts its servers anywhere. */
function spaceHere(): string {
  const root = repositoryRoot(process.cwd());
  return existsSync(join(root, '.git')) ? repositorySpace(root) : DEFAULT_SPACE;
}
