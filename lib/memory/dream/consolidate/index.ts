import { groupBy, uniqueBy } from '../../collections.js';
import { isPersonal, proposeWidenings } from '../../govern/review/assertions.js';
import { plainlyConflict } from '../../govern/review/conflict.js';
import { isGuarded } from '../../govern/review/review.js';
import { latestTenantNotes, questionClaim } from '../../govern/review/tenant-notes.js';
import type { Memory } from '../../memory.js';
import { isLive, type Note } from '../../notes/note.js';
import { isStatement, readUnsettled } from '../../notes/unsettled.js';
import { deleteWrite } from '../../storage/rows.js';
import { commitClaim } from '../commit.js';
import type { Journal } from '../journal.js';
import { differ, mayBeTheSame, mayConflict, overlap, sayTheSame } from '../likeness.js';
import { compareAll } from '../reason/compare.js';
import type { Reasoner } from '../reason/reasoner.js';
import { latestNotes, relatedNotes } from '../related.js';
import { withClaims } from '../report.js';
import { recordTests } from '../trial.js';
import { replayInDoubt } from './doubt.js';
import { type Saying, sayingsOn } from './earlier-evidence.js';
import { challenge, mergeNotes, settleConflict } from './merge.js';
import { questionReturn } from './returned.js';

export const NOTES_A_STEP = 40;
const NOTES_LOOKED_AT = 8;
const NEIGHBOURS = 2;
/** Statements that share less of their words than this are not worth a model's time. */
const MIN_OVERLAP = 0.5;

/** Two statements, and what to do if they agree or conflict. */
interface Pair {
  readonly id: string;
  /** The earlier first. */
  readonly texts: readonly [string, string];
  agree(): Promise<void>;
  conflict(): Promise<void>;
}

/**
 * Sets some new notes beside their neighbours and beside what users said before. Plain repeats are settled in code,
 * and the rest by the model if there is one. Gives how many notes it took.
 */
export async function consolidateStep(memory: Memory, journal: Journal, reasoner?: Reasoner): Promise<number> {
  const rows = await readUnsettled(memory.table, journal.ref, NOTES_A_STEP);
  if (rows.length === 0) return 0;
  const notes = await memory.notes.getMany(
    journal.ref.tenant,
    rows.map(({ value }) => value),
  );
  if (reasoner) {
    for (const note of notes) if (note.status === 'disputed') await replayInDoubt(memory, journal, note);
  }

  const tenantNotes = await latestTenantNotes(memory, journal.ref.tenant);
  const statements = notes.filter((note) => isLive(note) && isStatement(note));
  // One prompt holds one user's notes.
  for (const own of groupBy(statements, (note) => note.user).values()) {
    await consolidateOwn(memory, journal, own, tenantNotes, reasoner);
    const done = rows.filter(({ value }) => own.some(({ id }) => id === value));
    await journal.commit(journal.dream, done.map(deleteWrite));
  }
  await journal.commit(journal.dream, rows.map(deleteWrite));
  return rows.length;
}

/** `own` are the new statements of one user, or of the space. */
async function consolidateOwn(
  memory: Memory,
  journal: Journal,
  own: [Note, ...Note[]],
  tenantNotes: Note[],
  reasoner?: Reasoner,
): Promise<void> {
  const scope = { ...journal.ref, user: own[0].user };
  const latest = [...own, ...(await latestNotes(memory, scope))];
  const pairs: Pair[] = [];
  const challenges: [string, string][] = [];
  const neighbours = new Map<Note, Note[]>();
  for (const note of own) {
    const related = await relatedNotes(memory, scope, note.text, NOTES_LOOKED_AT, latest);
    neighbours.set(note, related);
    pairs.push(...(await pairsOf(memory, journal, note, related)));
    for (const other of related) if (speaksAgainst(note, other)) challenges.push([note.id, other.id]);
  }
  await settlePairs(
    journal,
    uniqueBy(pairs, ({ id }) => id),
    reasoner,
  );
  for (const [claim, guarded] of challenges) await challenge(memory, journal, claim, guarded);
  for (const [note, related] of neighbours) await questionReturn(memory, journal, note, related);
  await defend(memory, journal, tenantNotes, own);
  await proposeWidenings(memory, journal, own, latest);
}

async function defend(memory: Memory, journal: Journal, tenantNotes: Note[], claims: Note[]): Promise<void> {
  for (const claim of claims.filter((note) => !isGuarded(note))) {
    const wider = tenantNotes.find((other) => speaksAgainst(claim, other));
    if (wider) await questionClaim(memory, journal, claim.id, wider.id);
  }
}

/** It needs no model, as all that follows is a question to a person. What a user prefers for themselves denies nothing. */
function speaksAgainst(note: Note, other: Note): boolean {
  const isOwnAffair = note.user !== other.user && (note.kind === 'preference' || isPersonal(note.text));
  return isGuarded(other) && isStatement(other) && !isOwnAffair && plainlyConflict(other.text, note.text);
}

async function pairsOf(memory: Memory, journal: Journal, note: Note, related: readonly Note[]): Promise<Pair[]> {
  const { tenant } = journal.ref;
  const neighbours = related
    .filter(
      (other) =>
        other.id !== note.id && other.user === note.user && isStatement(other) && !other.procedure && !note.procedure,
    )
    .filter((other) => overlap(note.text, other.text) >= MIN_OVERLAP)
    .slice(0, NEIGHBOURS);
  // A miner's note is a user's own sentence, and the miners have seen the earlier ones.
  const sayings = note.model || note.sources === 0 ? await sayingsOn(memory, tenant, note) : [];
  return [
    ...neighbours.map((other): Pair => {
      const [earlier, later] = other.supportedAt <= note.supportedAt ? [other, note] : [note, other];
      return {
        id: [note.id, other.id].sort().join(),
        texts: [earlier.text, later.text],
        agree: () => mergeNotes(memory, journal, later.id, earlier.id),
        conflict: () => settleConflict(memory, journal, later.id, earlier.id),
      };
    }),
    ...sayings.map((saying) => pairWithSaying(memory, journal, note, saying)),
  ];
}

function pairWithSaying(memory: Memory, journal: Journal, note: Note, { text, citation }: Saying): Pair {
  const { id, kind, user } = note;
  return {
    id: JSON.stringify([id, citation.session]),
    texts: [note.text, text],
    agree: () =>
      commitClaim(memory, journal, {
        kind,
        keys: [id],
        user,
        text: note.text,
        trust: 'user',
        evidence: [citation],
        tags: [],
        supports: id,
      }),
    conflict: () => recordTests(memory, journal, id, [{ trust: 'user', citation: { ...citation, stance: 'against' } }]),
  };
}

async function settlePairs(journal: Journal, pairs: readonly Pair[], reasoner?: Reasoner): Promise<void> {
  const open = pairs.filter(({ texts }) => !sayTheSame(...texts) && (mayBeTheSame(...texts) || mayConflict(...texts)));
  for (const pair of pairs) if (sayTheSame(...pair.texts)) await pair.agree();
  if (!reasoner || open.length === 0) return;

  const verdicts = await compareAll(
    reasoner,
    open.map(({ texts }) => texts),
  );
  const refusals: string[] = [];
  for (const [n, { texts, agree, conflict }] of open.entries()) {
    if (verdicts[n] === 'same') {
      if (mayBeTheSame(...texts)) await agree();
      else
        refusals.push(
          differ(...texts)
            ? 'Two notes that it would merge differ in a value.'
            : 'Two notes that it would merge share too little.',
        );
    } else if (verdicts[n] === 'conflict') {
      if (mayConflict(...texts)) await conflict();
      else refusals.push('Two notes that it sets against each other can both hold.');
    }
  }
  await journal.commit(
    withClaims(journal.dream, verdicts.filter((verdict) => verdict !== 'different').length, refusals, 'model'),
  );
}
