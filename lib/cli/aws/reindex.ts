import { messageOf } from '../../memory/errors.js';
import type { ReindexRequest, ReindexResult } from '../../runtime/aws/invocations.js';
import { counted } from '../../wording/phrases.js';
import { CommandError, UsageError } from '../errors.js';
import { EXIT } from '../exit-codes.js';
import { interruption } from '../process.js';
import { withProgress } from '../progress.js';
import { print, printJson, say } from '../terminal.js';
import { type DeploymentOptions, findDeployment } from './deployment.js';
import { invoke } from './functions.js';

type ReindexOptions = DeploymentOptions & Omit<ReindexRequest, 'action'>;

export async function reindex(options: ReindexOptions): Promise<void> {
  const { recreate } = options;
  let { cursor } = options;
  if (recreate && cursor) throw new UsageError('--recreate starts afresh, so it cannot go with --cursor.');
  const deployment = await findDeployment(options);
  const total = { spaces: 0, notes: 0, sessions: 0, unreadable: 0, embedded: 0 };
  const soFar = (): string => `${counted(total.notes, 'note')} and ${counted(total.sessions, 'session')}`;

  const vectorsComplete = await withProgress(async (report) => {
    for (;;) {
      const request: ReindexRequest = { action: 'reindex', cursor, recreate: recreate && !cursor };
      const result = await invoke<ReindexResult>(deployment, deployment.outputs.indexFunctionName, request);
      for (const count of Object.keys(total) as (keyof typeof total)[]) total[count] += result[count];
      cursor = result.cursor;
      if (!cursor) return result.vectorsComplete;
      report(`Indexed ${soFar()}`);
    }
  }).catch((error: unknown) => {
    if (!cursor) throw error;
    const what = interruption.aborted ? 'Stopped.' : messageOf(error);
    throw new CommandError(`${what} ${deployment.command(`aws reindex --cursor ${cursor}`)} does the rest.`);
  });

  if (options.json) printJson({ ...total, vectorsComplete });
  else print([`Indexed ${soFar()} in ${counted(total.spaces, 'space')}.`]);
  if (!vectorsComplete) say('All can be found by keyword. The sweep adds the remaining vectors, every five minutes.');
  if (total.unreadable === 0) return;
  say(`The evidence of ${counted(total.unreadable, 'session')} is missing. The index function's log names them.`);
  process.exitCode = EXIT.skipped;
}
