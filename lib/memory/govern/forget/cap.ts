import { compareText } from '../../collections.js';
import { isLive, LIVE_STATUSES } from '../../notes/note.js';
import { DAY } from '../../ports/clock.js';
import { unlessConflict } from '../../storage/retry.js';
import { plural } from '../../text.js';
import { isGuarded } from '../review/review.js';
import { archived } from './archive.js';
import { isOverCap } from './forget-store.js';
import type { Forgetting } from './forgetting.js';
import { lifetimeDays } from './lifetime.js';
import { type AgedNote, withAges } from './renewal.js';

const PAGE = 500;
/** To choose, every live note is read. Going this share below the cap spreads that cost over many new notes. */
const HEADROOM = 0.02;
const LIFETIME_IF_NONE_DAYS = 365;

interface Candidate {
  readonly id: string;
  readonly version: number;
  readonly worth: number;
  readonly since: number;
  readonly grounds: string;
}

/** Archives the least valuable notes of a space that has too many. Gives whether it came to an end. */
export async function holdToCap(run: Forgetting): Promise<boolean> {
  const { memory, journal, ref, policy } = run;
  if (!isOverCap(run.state, policy)) return true;
  const { live, candidates } = await survey(run);
  await run.save({ live, floor: undefined });
  if (live <= policy.maxNotes) return true;
  const excess = live - Math.ceil(policy.maxNotes * (1 - HEADROOM));
  const least = candidates.sort((a, b) => a.worth - b.worth || a.since - b.since || compareText(a.id, b.id));
  for (const [n, { id, version, grounds }] of least.slice(0, excess).entries()) {
    if (n > 0 && !(await run.mayGoOn())) return false;
    const before = await memory.notes.get(ref.tenant, id);
    if (before?.value.version !== version) continue;
    const reason = `Archived to hold the space to ${plural(policy.maxNotes, 'note')}. It was among the least valuable: ${grounds}.`;
    await unlessConflict(journal.commitChanges([{ ...archived(before.value, run.now, reason), before }]));
  }
  const floor = live - candidates.length;
  if (floor > policy.maxNotes) await run.save({ floor });
  return true;
}

async function survey(run: Forgetting): Promise<{ live: number; candidates: Candidate[] }> {
  const { memory, ref, policy } = run;
  const candidates: Candidate[] = [];
  let live = 0;
  let cursor: string | undefined;
  do {
    const page = await memory.notes.list(
      { ...ref, everyUser: true },
      { statuses: LIVE_STATUSES },
      { limit: PAGE, cursor },
    );
    const notes = page.items.filter(isLive);
    const open = notes.filter((note) => !isGuarded(note));
    const ids = open.map(({ id }) => id);
    const [aged, offered] = await Promise.all([
      withAges(memory, ref.tenant, open, policy),
      memory.uses.offerCounts(ref.tenant, ids),
    ]);
    live += notes.length;
    candidates.push(...aged.map((each, n) => appraise(run, each, offered[n] ?? 0)));
    cursor = page.next ?? undefined;
    await run.mayGoOn();
  } while (cursor);
  return { live, candidates };
}

/** Its confidence, more for support and use, and halved for each quarter of its lifetime that it has been idle. */
function appraise({ policy, now }: Forgetting, { note, since }: AgedNote, offered: number): Candidate {
  const { id, version, confidence, sources, record } = note;
  const idleDays = Math.max(0, now - since) / DAY;
  const lifetime = lifetimeDays(note, policy) ?? LIFETIME_IF_NONE_DAYS;
  const proof = Math.log2(2 + sources + (record?.borneOut ?? 0) + offered);
  const grounds = [
    `confidence ${confidence.toFixed(2)}`,
    plural(sources, 'session'),
    `offered ${plural(offered, 'time')}`,
    `idle for ${plural(Math.floor(idleDays), 'day')}`,
  ].join(', ');
  return { id, version, since, grounds, worth: confidence * proof * 0.5 ** ((4 * idleDays) / lifetime) };
}
