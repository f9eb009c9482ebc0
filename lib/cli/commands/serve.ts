import type { Command } from 'commander';
import { keepHeapSmall } from '../../runtime/heap.js';
import { prepareFolder } from '../data-folder.js';
import { CommandError, causeOf, codeOf } from '../errors.js';
import { action, type CommonOptions, notEmpty, wholeNumber, withCommonOptions } from '../options.js';
import { interrupted } from '../process.js';
import { logger, readSettings } from '../settings.js';
import { print, printJson, say, styled } from '../terminal.js';
import { shellWord } from '../views/words.js';

const DEFAULT_PORT = 7411;

interface ServeOptions extends CommonOptions {
  readonly port: number;
  readonly host: string;
  readonly signInLink: boolean;
}

export function addServe(program: Command): void {
  const command = program
    .command('serve')
    .description('serve the API and the console; dream when a space has gone quiet')
    .option('--port <n>', 'the port; 0 takes any free one', wholeNumber(0, 65_535), DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', notEmpty, '127.0.0.1')
    .option('--no-sign-in-link', 'print no link that signs in to the console')
    .action(action(serve));
  withCommonOptions(command, {
    details:
      'The admin key is SOMNI_API_KEY, or else one that is made at the first start\nand kept in the data folder. It is never printed. The link to the console signs\nin as the admin, on this machine only and until the server stops.',
    examples: ['somni serve', 'SOMNI_QUIET_SECONDS=30 somni serve --data ./memory --port 8080'],
  });
}

async function serve(options: ServeOptions): Promise<void> {
  const config = await readSettings(options.data);
  prepareFolder(config.dataFolder);
  const { startServer } = await import('../../runtime/server.js');
  const { adminKeyPath } = await import('../../runtime/admin-key.js');
  const server = await startServer(config, options, logger).catch((error: unknown) => {
    throw explained(error, options);
  });
  keepHeapSmall();
  const keyFile = config.apiKey ? undefined : adminKeyPath(config.dataFolder);
  const key = keyFile ? `$(cat ${shellWord(keyFile)})` : '$SOMNI_API_KEY';
  if (options.json) printJson({ url: server.url, console: server.consoleUrl, data: config.dataFolder, keyFile });
  else {
    print([
      ['Somni is listening on ', styled('bold', server.url)],
      `  Console:    ${server.consoleUrl}`,
      `  Data:       ${config.dataFolder}`,
      `  Admin key:  in ${keyFile ?? 'SOMNI_API_KEY'}`,
      `  Try:        curl -H "Authorization: Bearer ${key}" ${server.url}/v1/spaces`,
    ]);
  }
  await interrupted;
  await server.close();
  say('Somni has stopped.');
}

function explained(error: unknown, { host, port }: ServeOptions): unknown {
  if (codeOf(error) === 'EADDRINUSE') {
    return new CommandError(`Port ${port} is in use. Stop what listens there, or choose another with --port.`);
  }
  const { syscall } = error as NodeJS.ErrnoException;
  if (syscall !== 'listen' && syscall !== 'getaddrinfo') return error;
  return new CommandError(`Cannot listen on ${host} port ${port}: ${causeOf(error)}. Check --host and --port.`);
}
