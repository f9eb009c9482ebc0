import pMap from 'p-map';
import type { SessionHead } from '../capture/session.js';
import { isDefined, uniqueBy } from '../collections.js';
import type { Memory } from '../memory.js';
import type { SpaceRef } from '../scope.js';
import { Replay } from './replay.js';
import { withinBytes } from './select.js';

/** These bound a backtest's cost, however large the space has grown. */
const SESSIONS_A_TOOL = 300;
const WINDOW_SESSIONS = 1000;
const WINDOW_BYTES = 16 * 1024 * 1024;
const READS_AT_ONCE = 16;

export const EVIDENCE_LOST = 'Its evidence is missing from storage.';

/** The latest sessions that called any of these tools, leaving out those for which `isWanted` is false. */
export async function readWindow(
  memory: Memory,
  ref: SpaceRef,
  tools: readonly string[],
  isWanted: (head: SessionHead) => boolean,
): Promise<Replay[]> {
  const options = { concurrency: READS_AT_ONCE };
  const perTool = await pMap(tools, (tool) => memory.sessions.calling(ref, tool, SESSIONS_A_TOOL), options);
  // Each tool's latest sessions come first, so that a busy tool cannot crowd a rare one out.
  const byRecency = perTool
    .flatMap((heads) => heads.map((head, rank) => ({ head, rank })))
    .sort((a, b) => a.rank - b.rank);
  const heads = uniqueBy(byRecency, ({ head }) => head.key)
    .map(({ head }) => head)
    .filter((head) => !head.skip && !head.failure && isWanted(head))
    .slice(0, WINDOW_SESSIONS);
  return (await replayAll(memory, withinBytes(heads, WINDOW_BYTES))).replays;
}

/** Reads sessions' evidence. One whose evidence is lost does not keep the others from being read. */
export async function replayAll(
  memory: Memory,
  heads: readonly SessionHead[],
): Promise<{ replays: Replay[]; lost: SessionHead[] }> {
  const read = async (head: SessionHead): Promise<Replay | undefined> => {
    const evidence = await memory.evidence.readIfPresent(head);
    return evidence && new Replay(evidence);
  };
  const replays = await pMap(heads, read, { concurrency: READS_AT_ONCE });
  return { replays: replays.filter(isDefined), lost: heads.filter((_, index) => !replays[index]) };
}
