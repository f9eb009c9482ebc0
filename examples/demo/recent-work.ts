import type { ApiClient } from '../../lib/cli/api-client.js';
import type { Injection } from '../../lib/memory/inject/injection.js';
import { DAY, isoTime, SECOND } from '../../lib/memory/ports/clock.js';
import { attempt, BACKUP_MOVE, type Events, revenueIn, runOf, VENDOR_STATUS, WEEKLY_REPORT } from './recent-logs.js';
import { dream, insist } from './story.js';
import { SPACE, USER } from './week.js';

const DAYS = 12;

/** Gives the console what the week lacks: recent days to chart, things to review, and a session to dream about. */
export async function addRecentWork(api: ApiClient): Promise<void> {
  for (let day = 0; day < DAYS; day++) {
    const chores = [
      revenueIn(['DE', 'FR', 'NL', 'ES', 'IT'][day % 5] ?? 'DE', 2_400_000 + 137_900 * day),
      runOf(['refresh', 'export', 'backfill'][day % 3] ?? 'export', 980 + 31 * day),
    ];
    for (const [turn, chore] of chores.entries()) {
      const session = `${chore.tool}-day-${day + 1}`;
      const user = `u${1 + ((day + turn) % 2)}`;
      // Memory is switched on by steps: for no session, then for one a day, then for both.
      const asksMemory = day >= (DAYS / 3) * (turn + 1);
      const request = { space: SPACE, user, session, task: chore.task };
      const context = asksMemory ? (await api.post<Injection>('/v1/inject', request)).context : '';
      const events = attempt(chore, context.includes(chore.cue), (day + turn) % 3 === 0);
      await send(api, { user, session, events }, Date.now() - (DAYS - day) * DAY);
    }
  }

  await api.post('/v1/notes', { space: SPACE, kind: 'fact', text: 'Our backup bucket is ops-vault-1.' });
  await send(api, { user: USER, session: 'backup-move', events: BACKUP_MOVE });
  await send(api, { user: 'u2', session: 'vendor-status', events: VENDOR_STATUS });
  await dream(api);
  const waiting = await api.list<{ kind: string }>('/v1/reviews', { space: SPACE });
  for (const kind of ['conflict', 'quarantine']) {
    insist(
      waiting.some((review) => review.kind === kind),
      `no ${kind} waits for review`,
    );
  }
  await send(api, { user: 'u2', session: 'weekly-report', events: WEEKLY_REPORT });
}

async function send(
  api: ApiClient,
  { events, ...log }: { user: string; session: string; events: Events },
  startsAt = Date.now(),
): Promise<void> {
  const timed = events.map((event, step) => ({ ...event, at: isoTime(startsAt + step * SECOND) }));
  await api.post('/v1/logs', { space: SPACE, ...log, events: timed });
}
