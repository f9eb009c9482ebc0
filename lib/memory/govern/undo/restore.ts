import { unique } from '../../collections.js';
import { canonicalJson } from '../../json.js';
import type { Memory } from '../../memory.js';
import { recordGrowth } from '../../notes/growth.js';
import { keepWrites } from '../../notes/kept.js';
import { type Citation, isLive, type Note } from '../../notes/note.js';
import { notePartition } from '../../notes/note-store.js';
import { outdatedWrites } from '../../notes/outdated.js';
import { isoTime } from '../../ports/clock.js';
import type { Row, Write } from '../../ports/table.js';
import { firstOfEachKey, writeInSteps } from '../../storage/rows.js';
import { missingFrom } from '../review/rebase.js';
import { checkQuote, readSessions, sessionOf } from '../why/quotes.js';
import { countsAt, linkWrites, type SourceLink } from './links.js';
import { spentWrites } from './spent-evidence.js';

/** Leaves room in a transaction for the caller's own writes. */
const WRITES_WITH_THE_NOTE = 90;
const MAX_EVIDENCE_BYTES = 64 * 1024 * 1024;

/** A note as a rollback leaves it. */
export interface Restoration extends Pick<Note, 'author' | 'reason'> {
  readonly tenant: string;
  readonly present: Row<Note>;
  readonly content: Note;
  readonly links: readonly SourceLink[];
  /** Those of `links` that it counts. */
  readonly counted: readonly SourceLink[];
  /** The model whose reading is taken back. */
  readonly model?: string;
}

/** Makes the version, and puts right what hangs on the note. `commit` must apply its writes in one transaction. */
export async function restore(
  memory: Memory,
  restoration: Restoration,
  commit: (writes: Write[], note: Note) => Promise<unknown>,
): Promise<Note> {
  const { tenant, present, content, links, counted, author, reason } = restoration;
  const now = present.value;
  const note: Note = {
    ...content,
    evidence: await standingQuotes(memory, restoration),
    version: now.version + 1,
    createdAt: now.createdAt,
    updatedAt: isoTime(memory.clock.now()),
    author,
    reason,
  };
  // The note's own writes know only the quotes that it keeps.
  const dropped = missingFrom(note.evidence, now.evidence);
  const unmarked = outdatedWrites(tenant, now, { ...now, status: 'quarantined', evidence: dropped });
  const writes = firstOfEachKey([
    ...memory.notes.writes(tenant, present, note),
    ...unmarked,
    ...(isLive(note) && !isLive(now) && !now.merged ? keepWrites(tenant, note, note.updatedAt, now.validTo) : []),
    ...(await testWrites(memory, tenant, now, note)),
    ...linkWrites(tenant, note, links, counted),
    ...(await evidenceWrites(memory, restoration, note)),
  ]);
  // What does not fit goes first. It is safe to repeat, so a crash here loses nothing.
  await writeInSteps(memory.table, writes.slice(WRITES_WITH_THE_NOTE));
  await commit(writes.slice(0, WRITES_WITH_THE_NOTE), note);
  recordGrowth(memory.metrics, now, note);
  return note;
}

/** Only a live note keeps its sessions from being deleted, so any other quote is looked up before it returns. */
async function standingQuotes(memory: Memory, { tenant, present, content }: Restoration): Promise<Citation[]> {
  const isVouchedFor = isLive(present.value) || !isLive(content);
  const doubtful = isVouchedFor ? missingFrom(present.value.evidence, content.evidence) : content.evidence;
  const keyOfSession = (citation: Citation): string => sessionOf(tenant, content, citation);
  const sessions = await readSessions(memory, doubtful.map(keyOfSession), MAX_EVIDENCE_BYTES);
  const fallen = doubtful.filter((citation) =>
    ['gone', 'differs'].includes(checkQuote(citation, sessions.get(keyOfSession(citation)))),
  );
  return content.evidence.filter((citation) => !fallen.includes(citation));
}

/** A test that leaves the record keeps its row, as `false`, so that its session does not test the note again. */
async function testWrites(memory: Memory, tenant: string, now: Note, note: Note): Promise<Write[]> {
  if (canonicalJson([now.record]) === canonicalJson([note.record])) return [];
  const testsOf = ({ evidence }: Note): string[] =>
    evidence.map((cited) => `test#${sessionOf(tenant, note, cited)}#${cited.stance}`);
  const [had, has] = [testsOf(now), testsOf(note)];
  const moved = unique([...had, ...has]).filter((sort) => had.includes(sort) !== has.includes(sort));
  const keys = moved.map((sort) => ({ partition: notePartition(tenant, note.id), sort }));
  const rows = await memory.table.get(keys);
  return keys.filter((_, n) => rows[n]).map((put) => ({ put, value: has.includes(put.sort) }));
}

/** Spends what the note no longer counts; and all that it rests on, if it now says something else or changes its use. */
function evidenceWrites(memory: Memory, restoration: Restoration, note: Note): Promise<Write[]> {
  const { tenant, present, links, counted, model } = restoration;
  const now = present.value;
  const isOverruled = isLive(now) !== isLive(note) || now.text !== note.text || note.validTo === note.validFrom;
  const kept = new Set(isOverruled ? [] : counted);
  const sessions = [
    ...links.filter((link) => countsAt(link, now.version) && !kept.has(link)).map(({ session }) => session),
    ...(isOverruled ? now.evidence : missingFrom(note.evidence, now.evidence)).map((cited) =>
      sessionOf(tenant, now, cited),
    ),
  ];
  const through = [now.supportedAt, ...now.evidence.map(({ at }) => at)].sort().at(-1) ?? '';
  return spentWrites(memory, { tenant, space: now.space }, now.kind, sessions, { through, model });
}
