import { isDefined, unique } from '../collections.js';
import type { Memory } from '../memory.js';
import { isLive, type Note } from '../notes/note.js';
import { noteHeadKey } from '../notes/note-store.js';
import { linkSources, uncountedSources } from '../notes/sources.js';
import type { Key, Row, Write } from '../ports/table.js';
import { audienceKey, hashKey, type Scope, sessionKey } from '../scope.js';
import { retryOnConflict } from '../storage/retry.js';
import { getRow } from '../storage/rows.js';
import type { VerifiedClaim } from './claim.js';
import type { Journal, NoteChange } from './journal.js';
import { addNote, type Draft, prevails, reviseNote, supersedeNote } from './reconcile.js';

const MAX_MERGES = 20;

/** Makes the notes agree with a claim. Doing so again changes nothing. */
export function commitClaim(
  memory: Memory,
  journal: Journal,
  proposed: VerifiedClaim,
  contested: ReadonlySet<string> = new Set(),
): Promise<void> {
  return retryOnConflict(async () => {
    const { tenant, space } = journal.ref;
    const scope = { tenant, space, user: proposed.user };
    const { claim, before } = await findNote(memory, scope, proposed);
    const id = before?.value.id ?? noteId(scope, claim.kind, claim.keys[0]);
    const version = before?.value.version ?? 0;

    const cited = unique(claim.evidence.map(({ user, session }) => sessionKey({ tenant, space, user, session })));
    const sources = await uncountedSources(memory.table, { tenant, id, version }, cited);
    const revision = before
      ? reviseNote(before.value, claim, sources.length, contested.has(id))
      : addNote(id, space, claim, sources.length);
    if (revision) {
      await linkSources(memory.table, { tenant, id, version: version + 1 }, sources);
      const { changes, writes } = await settleRivalry(memory, scope, claim, { ...revision, before });
      await journal.commitChanges(changes, writes);
    }
    const note = revision?.draft ?? before?.value;
    if (note && isLive(note) && !claim.supports) await absorb(memory, journal, claim, note);
  });
}

/** The note that stands for a claim. If that was merged into another, the claim only supports the other. */
async function findNote(
  memory: Memory,
  scope: Scope,
  claim: VerifiedClaim,
): Promise<{ claim: VerifiedClaim; before?: Row<Note> }> {
  if (claim.supports) return { claim, before: await heirOf(memory, scope.tenant, claim.supports) };
  const namesakes = await readNotes(memory, [scope], claim.kind, claim.keys);
  const before = namesakes.find(({ value }) => isLive(value)) ?? namesakes[0];
  // The miners merge pitfalls, and part them again, by their own rules.
  if (!before?.value.merged || before.value.trigger) return { claim, before };
  const heir = await heirOf(memory, scope.tenant, before.value.id);
  const isOwn = heir !== undefined && heir.value.user === scope.user;
  return isOwn ? { claim: { ...claim, supports: heir.value.id }, before: heir } : { claim, before };
}

/** The note itself, or the last of those that it was merged into. */
export async function heirOf(memory: Memory, tenant: string, id: string): Promise<Row<Note> | undefined> {
  let row = await memory.notes.get(tenant, id);
  for (let hops = 0; hops < MAX_MERGES && row?.value.merged && row.value.supersededBy; hops++) {
    row = (await memory.notes.get(tenant, row.value.supersededBy)) ?? row;
  }
  return row;
}

/** A note's id follows from what it is about, so a dream that is run again finds the note that it made. */
function noteId(scope: Scope, kind: string, key: string): string {
  return `n_${hashKey(audienceKey(scope), kind, key).slice(0, 16)}`;
}

async function readNotes(
  memory: Memory,
  scopes: readonly Scope[],
  kind: string,
  keys: readonly string[],
): Promise<Row<Note>[]> {
  const heads = scopes.flatMap((scope) =>
    unique(keys).map((key) => noteHeadKey(scope.tenant, noteId(scope, kind, key))),
  );
  return (await memory.table.get<Note>(heads)).filter(isDefined);
}

/** Leaves one live answer to a topic, or one of two notes that conflict, superseding the other in the same transaction. */
async function settleRivalry(
  memory: Memory,
  scope: Scope,
  { topic, replaces }: VerifiedClaim,
  change: NoteChange,
): Promise<{ changes: NoteChange[]; writes: Write[] }> {
  if (!isLive(change.draft)) return { changes: [change], writes: [] };
  const key: Key | undefined =
    topic === undefined ? undefined : { partition: `topic#${hashKey(audienceKey(scope), topic)}`, sort: 'note' };
  const holderId = key ? (await getRow<string>(memory.table, key))?.value : replaces;
  const holder = holderId ? await heirOf(memory, scope.tenant, holderId) : undefined;
  const writes = key ? [{ put: key, value: change.draft.id }] : [];
  if (!holder || !isLive(holder.value) || holder.value.id === change.draft.id) return { changes: [change], writes };
  if (prevails(change.draft, holder.value)) {
    return { changes: [change, { ...supersedeNote(holder.value, change.draft, 'supersede'), before: holder }], writes };
  }
  return { changes: [{ ...change, draft: supersedeNote(change.draft, holder.value, 'supersede').draft }], writes: [] };
}

/** Merges into `note` the others that say the same, or less: among them, the users' own notes that it widens. */
async function absorb(memory: Memory, journal: Journal, claim: VerifiedClaim, note: Draft): Promise<void> {
  const users = unique([claim.user, ...(claim.user === undefined ? claim.evidence.map(({ user }) => user) : [])]);
  const owners = users.map((user) => ({ ...journal.ref, user }));
  for (const before of await readNotes(memory, owners, claim.kind, [...claim.keys, ...(claim.absorbs ?? [])])) {
    if (before.value.id === note.id || !isLive(before.value) || before.value.trust === 'reviewer') continue;
    await journal.commitChanges([{ ...supersedeNote(before.value, note, 'merge'), before }]);
  }
}
