import { isDefined, unique } from '../collections.js';
import { CONFLICTS } from '../govern/review/conflict.js';
import { missingFrom } from '../govern/review/rebase.js';
import { isGuarded } from '../govern/review/review.js';
import { spentEvidence } from '../govern/review/revoked-sources.js';
import { type NoteIds, noteIdsIn } from '../govern/transfer/origin.js';
import { repeatsRollback } from '../govern/undo/spent-evidence.js';
import type { Memory } from '../memory.js';
import { corrects } from '../notes/correction.js';
import { isFactOrPreference, isLive, type Note } from '../notes/note.js';
import { noteHeadKey } from '../notes/note-store.js';
import { uncountedSources } from '../notes/sources.js';
import type { Key, Row } from '../ports/table.js';
import { sessionKey } from '../scope.js';
import { retryOnConflict } from '../storage/retry.js';
import { getRow } from '../storage/rows.js';
import type { VerifiedClaim } from './claim.js';
import type { Journal } from './journal.js';
import { sayTheSame } from './likeness.js';
import { addNote, type Draft, reviseNote, supersedeNote } from './reconcile.js';
import { heirOf, settleRivalry, topicKey } from './rivalry.js';
import type { NoteChange } from './versions.js';

interface Found {
  readonly claim: VerifiedClaim;
  readonly before?: Row<Note>;
}

/** Makes the notes agree with a claim. Doing so again changes nothing. */
export function commitClaim(
  memory: Memory,
  journal: Journal,
  proposed: VerifiedClaim,
  contested: ReadonlySet<string> = new Set(),
): Promise<void> {
  return retryOnConflict(async () => {
    const { tenant, space } = journal.ref;
    const { claim, before } = await findUncorrected(memory, journal, proposed);
    if (claim.evidence.length === 0 && proposed.evidence.length > 0) return;
    // An import chooses its notes' ids, so another space may hold this one.
    if (before && before.value.space !== space) return;
    const id = before?.value.id ?? (await noteIdsOf(memory, journal))(claim.user, claim.kind, claim.keys[0]);
    if (!contested.has(id) && (await repeatsRollback(memory, journal, claim, before?.value))) return;
    const version = before?.value.version ?? 0;

    const cited = unique(claim.evidence.map(({ user, session }) => sessionKey({ tenant, space, user, session })));
    const sources = await uncountedSources(memory.table, { tenant, id, version }, cited);
    const revision = before
      ? reviseNote(before.value, claim, sources.length, contested.has(id))
      : addNote(id, space, claim, sources.length);
    if (revision && !(await proposeChange(memory, journal, claim, { ...revision, before, sources }))) return;
    const note = revision?.draft ?? before?.value;
    if (note && isLive(note) && !claim.supports) await absorb(memory, journal, claim, note);
  });
}

/** Tells whether the change has landed. What a person took out of use returns only on new evidence, and by their leave. */
async function proposeChange(
  memory: Memory,
  journal: Journal,
  claim: VerifiedClaim,
  change: NoteChange,
): Promise<boolean> {
  const { ref } = journal;
  const standing = change.before?.value;
  const topic = claim.topic === undefined ? undefined : topicKey({ ...ref, user: claim.user }, claim.topic);
  const comesIntoUse = isLive(change.draft) && !(standing && isLive(standing));
  const heir = comesIntoUse && standing?.merged ? (await heirOf(memory, ref.tenant, standing.id))?.value : undefined;
  const isCorrected = heir !== undefined && isCorrectedBy(heir, claim);
  if (standing && heir && !isCorrected && (await isHeldWider(memory, standing, heir, topic))) return false;
  const spent = comesIntoUse ? await spentEvidence(memory, ref, claim) : 'none';
  if (spent === 'all') return false;

  const { changes, writes, doubt } = await settleRivalry(memory, ref.tenant, { ...claim, topic }, change);
  const replaced =
    comesIntoUse && claim.replaces ? (await memory.notes.get(ref.tenant, claim.replaces))?.value : undefined;
  const returns = spent === 'some' || [standing, heir, replaced].some((note) => note?.status === 'revoked');
  if (returns && !changes.some(({ draft }) => isLive(draft))) return false;
  const reason = returns ? CONFLICTS.revoked : (doubt ?? (isCorrected ? CONFLICTS.reviewed : undefined));
  return journal.propose({ changes, writes, topic, cause: reason ? { kind: 'conflict', reason } : undefined });
}

/** Whether a reviewer has widened the note, and nothing has replaced it since. A second copy would then add nothing. */
async function isHeldWider(memory: Memory, note: Note, heir: Note, topic?: Key): Promise<boolean> {
  if (!isLive(heir) || heir.trust !== 'reviewer' || heir.visibility === note.visibility) return false;
  return !topic || (await getRow<string>(memory.table, topic))?.value === note.id;
}

function isCorrectedBy(note: Note, { text }: VerifiedClaim): boolean {
  return note.trust === 'reviewer' && isFactOrPreference(note) && corrects(note.text, text);
}

/** A note that a reviewer gave another value no longer stands for the claim that made it. That claim is now its rival. */
async function findUncorrected(memory: Memory, journal: Journal, proposed: VerifiedClaim): Promise<Found> {
  const found = await findNote(memory, journal, proposed);
  const note = found.before?.value;
  if (!note) return (await findCorrection(memory, journal, proposed)) ?? found;
  if (!isCorrectedBy(note, proposed)) return found;
  return findUncorrected(memory, journal, {
    ...proposed,
    keys: [`${proposed.keys[0]} against ${note.id}`],
    evidence: missingFrom(note.evidence, proposed.evidence),
    supports: undefined,
    replaces: note.id,
  });
}

/** A user who says what a reviewer has made of their note supports it, though its id is that of the old value. */
async function findCorrection(memory: Memory, { ref }: Journal, claim: VerifiedClaim): Promise<Found | undefined> {
  if (claim.topic === undefined) return undefined;
  const id = (await getRow<string>(memory.table, topicKey({ ...ref, user: claim.user }, claim.topic)))?.value;
  const before = id === undefined ? undefined : await memory.notes.get(ref.tenant, id);
  if (before?.value.trust !== 'reviewer' || !isLive(before.value)) return undefined;
  return sayTheSame(before.value.text, claim.text) ? { claim: { ...claim, supports: id }, before } : undefined;
}

/** The note that stands for a claim. If that was merged into another, the claim only supports the other. */
async function findNote(memory: Memory, journal: Journal, claim: VerifiedClaim): Promise<Found> {
  const { tenant } = journal.ref;
  if (claim.supports) return { claim, before: await heirOf(memory, tenant, claim.supports) };
  const namesakes = await readNotes(memory, journal, [claim.user], claim.kind, claim.keys);
  const before = namesakes.find(({ value }) => isLive(value)) ?? namesakes[0];
  // The miners merge pitfalls, and part them again, by their own rules.
  if (!before?.value.merged || before.value.trigger) return { claim, before };
  const heir = await heirOf(memory, tenant, before.value.id);
  const isOwn = heir !== undefined && heir.value.user === claim.user;
  return isOwn ? { claim: { ...claim, supports: heir.value.id }, before: heir } : { claim, before };
}

const noteIds = new WeakMap<Journal, NoteIds>();

async function noteIdsOf(memory: Memory, journal: Journal): Promise<NoteIds> {
  const ids = noteIds.get(journal) ?? (await noteIdsIn(memory.table, journal.ref));
  noteIds.set(journal, ids);
  return ids;
}

async function readNotes(
  memory: Memory,
  journal: Journal,
  users: readonly (string | undefined)[],
  kind: string,
  keys: readonly string[],
): Promise<Row<Note>[]> {
  const noteId = await noteIdsOf(memory, journal);
  const heads = users.flatMap((user) =>
    unique(keys).map((key) => noteHeadKey(journal.ref.tenant, noteId(user, kind, key))),
  );
  return (await memory.table.get<Note>(heads)).filter(isDefined);
}

/** Merges into `note` the others that say the same, or less: among them, the users' own notes that it widens. */
async function absorb(memory: Memory, journal: Journal, claim: VerifiedClaim, note: Draft): Promise<void> {
  const users = unique([claim.user, ...(claim.user === undefined ? claim.evidence.map(({ user }) => user) : [])]);
  for (const before of await readNotes(memory, journal, users, claim.kind, [...claim.keys, ...(claim.absorbs ?? [])])) {
    if (before.value.space !== journal.ref.space) continue;
    if (before.value.id === note.id || !isLive(before.value) || isGuarded(before.value)) continue;
    await journal.commitChanges([{ ...supersedeNote(before.value, note, 'merge'), before }]);
  }
}
