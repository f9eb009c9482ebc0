import pMap from 'p-map';
import { eventCount, type SessionHead } from '../../capture/session.js';
import { groupBy } from '../../collections.js';
import { DAY } from '../../ports/clock.js';
import { deleteSession } from '../erase/delete-session.js';
import { storedEvents } from '../stored-events.js';
import { notesLinkedTo, releaseSessions, sessionsHeldBy } from './evidence-links.js';
import type { Forgetting } from './forgetting.js';
import { daysAfter } from './lifetime.js';

const AT_ONCE = { concurrency: 16 };

/** The sessions that are kept, by key: a note holds one, or it is not due before this time. */
export type Reprieves = Map<string, 'held' | number>;

/** Deletes those of these sessions whose last log is `days` old and that no note holds. Gives the rest. */
export async function expireSessions(run: Forgetting, keys: readonly string[], days: number): Promise<Reprieves> {
  const { memory, ref } = run;
  const heads = (await memory.sessions.getMany(keys)).map(({ value }) => value);
  const linksOf = async ({ key }: SessionHead): Promise<{ key: string; id: string }[]> =>
    (await notesLinkedTo(memory.table, key)).map((id) => ({ key, id }));
  const links = groupBy((await pMap(heads, linksOf, AT_ONCE)).flat(), ({ id }) => id);
  const notes = await memory.notes.getMany(ref.tenant, [...links.keys()]);
  const held = new Set(notes.flatMap((note) => sessionsHeldBy(ref.tenant, note)));

  const kept: Reprieves = new Map();
  const judge = async (head: SessionHead): Promise<void> => {
    const reprieve = held.has(head.key) ? 'held' : await dueTime(run, head, days);
    if (reprieve === 'held' || reprieve > run.now) kept.set(head.key, reprieve);
  };
  await pMap(heads, judge, AT_ONCE);
  for (const [id, own] of links) await release(run, id, own, kept);
  for (const head of heads.filter(({ key }) => !kept.has(key))) {
    const latest = (await memory.sessions.get(head.key))?.value ?? head;
    const hasGrown = latest.arriving > 0 || eventCount(latest) > eventCount(head);
    if (hasGrown) kept.set(head.key, daysAfter(run.now, days));
    else await deleteSession(memory, head);
    await run.mayGoOn();
  }
  if (kept.size < heads.length) await run.recordDeleted('sessions', heads.length - kept.size);
  return kept;
}

async function dueTime(run: Forgetting, head: SessionHead, days: number): Promise<number> {
  const isUnread = head.arriving > 0 || (head.pending && !head.skip);
  if (isUnread) return run.now + DAY;
  const arrivals = (await storedEvents(run.memory, head)).map(({ place }) => Date.parse(place.receivedAt));
  const last = arrivals.reduce((latest, at) => Math.max(latest, at), Date.parse(head.createdAt));
  return daysAfter(last, days);
}

/** A note that was restored meanwhile holds some of its sessions after all. */
async function release(run: Forgetting, id: string, links: readonly { key: string }[], kept: Reprieves): Promise<void> {
  const expiring = new Set(links.map(({ key }) => key).filter((key) => !kept.has(key)));
  if (expiring.size === 0) return;
  const held = await releaseSessions(run.memory, run.ref, id, expiring);
  for (const key of held) kept.set(key, 'held');
  await run.mayGoOn();
  if (held.length > 0) await release(run, id, links, kept);
}
