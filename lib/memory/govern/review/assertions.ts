import { compareText, unique, uniqueBy } from '../../collections.js';
import type { Journal } from '../../dream/journal.js';
import { gistOf } from '../../dream/likeness.js';
import { speakerOfNote } from '../../inject/withdrawals/of-notes.js';
import type { Memory } from '../../memory.js';
import { isLive, LIVE_STATUSES, type Note } from '../../notes/note.js';
import { notePartition } from '../../notes/note-store.js';
import type { Key } from '../../ports/table.js';
import { hashKey, type SpaceRef } from '../../scope.js';
import { pointerKey } from '../../storage/pointer-list.js';
import { retryOnConflict } from '../../storage/retry.js';
import { writeInSteps } from '../../storage/rows.js';
import { plural } from '../../text.js';
import { hold } from './hold.js';
import { assertionList } from './review-store.js';
import { areAlike } from './revoked-sources.js';
import { wideningStep } from './widening.js';

const KINDS = ['fact', 'procedure'] as const;
const LATEST = 50;
const MAX_NAMESAKES = 200;
/** A step holds each of its notes twice, and must fit one row. */
const MAX_SHOWN = 8;
const ABOUT_ONESELF = /\bI\b|\b(?:me|my|mine|the user)\b|私|僕/i;

/** Whether a statement is about its speaker, and so true of no one else. */
export function isPersonal(text: string): boolean {
  return ABOUT_ONESELF.test(text) || speakerOfNote(text) !== undefined;
}

/** This row exists once a person has refused to widen the note. */
export function keptNarrowKey(tenant: string, id: string): Key {
  return { partition: notePartition(tenant, id), sort: 'refused#widen' };
}

/** Proposes for the space what enough users have merely said. `known` are notes that the space may already hold it in. */
export async function proposeWidenings(
  memory: Memory,
  journal: Journal,
  fresh: readonly Note[],
  known: readonly Note[],
): Promise<void> {
  const { ref } = journal;
  const isKnown = ({ text }: Note): boolean =>
    known.some((note) => note.user === undefined && areAlike(note.text, text));
  const asserted = fresh.filter((note) => isAssertion(note) && !isKnown(note));
  if (asserted.length === 0) return;
  await writeInSteps(
    memory.table,
    asserted.map((note) => ({ put: assertionKey(ref, note), value: note.id })),
  );
  const filter = { statuses: LIVE_STATUSES, kinds: KINDS };
  const latest = (await memory.notes.list({ ...ref, everyUser: true }, filter, { limit: LATEST })).items;
  for (const note of asserted) await retryOnConflict(() => proposeWidening(memory, journal, note, latest));
}

async function proposeWidening(memory: Memory, journal: Journal, note: Note, latest: readonly Note[]): Promise<void> {
  const { ref } = journal;
  const { minUsers } = await memory.spaces.policy(ref);
  const saysIt = (other: Note): boolean => isAssertion(other) && areAlike(other.text, note.text);
  const ids = unique([...(await namesakesOf(memory, ref, note)), ...latest.filter(saysIt).map(({ id }) => id)]);
  const alike = (await memory.notes.getMany(ref.tenant, ids)).filter(saysIt);
  const group = uniqueBy(
    alike.sort((a, b) => compareText(a.createdAt, b.createdAt) || compareText(a.validFrom, b.validFrom)),
    ({ user }) => user,
  );
  const [first, ...others] = group;
  if (!first || group.length < minUsers) return;
  const origins: [Note, ...Note[]] = [first, ...others.slice(1 - MAX_SHOWN)];
  if ((await memory.table.get(origins.map(({ id }) => keptNarrowKey(ref.tenant, id)))).every(Boolean)) return;

  const step = await wideningStep(memory, ref.tenant, origins, { space: ref.space, visibility: 'space' });
  const [{ base, draft }] = step.changes;
  if (base && isLive(base)) return;
  const { writes, held } = await hold(
    memory,
    ref,
    { ...step, dream: journal.dream.id },
    {
      kind: 'widening',
      reason: `${plural(group.length, 'user')} said this, and only a person can make it the space's.`,
      widens: { from: origins.map(({ id }) => id), into: draft.id },
    },
  );
  if (writes.length > 0) await journal.apply([], writes, held);
}

/** The ids of notes with the same words of substance, of any user and any age. */
async function namesakesOf(memory: Memory, ref: SpaceRef, note: Note): Promise<string[]> {
  const range = { prefix: `${gistKey(note)}#`, limit: MAX_NAMESAKES };
  return (await memory.table.query<string>(assertionKey(ref, note).partition, range)).map(({ value }) => value);
}

function isAssertion(note: Note): boolean {
  const isSaid = note.trust === 'user' && note.user !== undefined && KINDS.some((kind) => kind === note.kind);
  return isSaid && isLive(note) && !note.pinned && !isPersonal(note.text);
}

function gistKey({ text }: Note): string {
  return hashKey(...unique(gistOf(text)).sort());
}

export function assertionKey(ref: SpaceRef, note: Note): Key {
  return pointerKey(assertionList(ref), `${gistKey(note)}#${note.id}`, gistKey(note));
}
