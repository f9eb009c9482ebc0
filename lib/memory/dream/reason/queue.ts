import type { ModelStage, SessionHead } from '../../capture/session.js';
import { chunks } from '../../collections.js';
import type { Memory } from '../../memory.js';
import { DAY, isoTime } from '../../ports/clock.js';
import type { Write } from '../../ports/table.js';
import { retryOnConflict } from '../../storage/retry.js';
import type { Dream } from '../dream.js';
import type { Journal } from '../journal.js';

/** This many of the largest possible heads fit one transaction. */
export const SESSIONS_A_COMMIT = 12;
/** A replayed session lets this long a run of new ones go first, and no more. */
const REPLAY_DELAY_MS = 7 * DAY;
const RETRIES_A_DREAM = 100;
const PAGE = 500;

export function placeIn(stage: ModelStage, { key, headStart = 0 }: SessionHead, since: number): SessionHead['waiting'] {
  return { stage, sort: `${isoTime(since - headStart)}#${key}` };
}

/** Changes sessions' heads as they stand now, together with the report. For more than a commit's worth, leave the report alone. */
export async function changeSessions(
  memory: Memory,
  journal: Journal,
  sessions: readonly Pick<SessionHead, 'key'>[],
  change: (head: SessionHead) => SessionHead,
  { report, alongside = [] }: { report?: Dream; alongside?: readonly Write[] } = {},
): Promise<void> {
  for (const some of chunks(sessions, SESSIONS_A_COMMIT)) {
    await retryOnConflict(async () => {
      const rows = await memory.sessions.getMany(some.map(({ key }) => key));
      const writes = rows.flatMap((row) => memory.sessions.writes(row, change(row.value)));
      await journal.commit(report ?? journal.dream, [...writes, ...alongside]);
    });
  }
}

/** Gives the sessions that the model failed on another try. */
export async function queueRetries(memory: Memory, journal: Journal): Promise<void> {
  const heads = await memory.sessions.waiting(journal.ref, 'retry', RETRIES_A_DREAM);
  await changeSessions(memory, journal, heads, (head) => ({
    ...head,
    waiting: placeIn('reflect', head, memory.clock.now()),
  }));
}

/** Queues every dreamed session that this model has not read. */
export async function queueReplay(
  memory: Memory,
  journal: Journal,
  model: string,
  signal?: AbortSignal,
): Promise<void> {
  const isUnread = (head: SessionHead): boolean =>
    !head.skip &&
    !head.failure &&
    !head.pending &&
    head.waiting?.stage !== 'reflect' &&
    head.dreamedBy !== undefined &&
    (head.reflected?.model !== model || head.misread !== undefined);
  const since = memory.clock.now() + REPLAY_DELAY_MS;
  let cursor: string | undefined;
  do {
    signal?.throwIfAborted();
    const page = await memory.sessions.list(journal.ref, {}, { limit: PAGE, cursor });
    await changeSessions(memory, journal, page.items.filter(isUnread), (head) => ({
      ...head,
      induced: undefined,
      waiting: placeIn('reflect', head, since),
    }));
    cursor = page.next ?? undefined;
  } while (cursor);
}

/** After a dream has failed, lest a session that the model cannot take stand first for ever. */
export async function deferFirst(memory: Memory, journal: Journal): Promise<void> {
  const first = await memory.sessions.waiting(journal.ref, 'reflect', 1);
  await changeSessions(memory, journal, first, (head) => ({
    ...head,
    waiting: placeIn('reflect', { ...head, headStart: 0 }, memory.clock.now()),
  }));
}
