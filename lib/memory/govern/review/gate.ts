import type { ChangeType } from '../../dream/dream.js';
import type { Journal } from '../../dream/journal.js';
import type { NoteChange } from '../../dream/versions.js';
import type { Memory } from '../../memory.js';
import { isLive } from '../../notes/note.js';
import type { Key, Write } from '../../ports/table.js';
import type { Policy } from '../space-store.js';
import { guardOf } from './conflict.js';
import { type Cause, hold, join, stepOf } from './hold.js';
import { wasRefused } from './refusals.js';
import { countLive, isOlderThan, putOffWrites } from './removals.js';
import { ends, type HeldChange, isGuarded, isRemoval, type Step } from './review.js';

/** These follow the space's policy, which a person has set. */
const BY_POLICY: readonly ChangeType[] = ['promote', 'pull', 'demote', 'expire'];
const IN_REVIEW_MODE: Cause = { kind: 'change', reason: "The space's mode is `review`, so every change waits." };

export interface Proposal {
  readonly changes: readonly NoteChange[];
  /** Rows that go with the changes. */
  readonly writes?: readonly Write[];
  readonly topic?: Key;
  /** Given where the proposer already knows that it needs a person. */
  readonly cause?: Cause;
}

/** What the dream commits in place of a proposal. */
export interface Admission {
  readonly changes: readonly NoteChange[];
  readonly writes: readonly Write[];
  readonly held: number;
}

const NOTHING: Admission = { changes: [], writes: [], held: 0 };

/** Sorts a dream's changes into those that land now, those that wait, and those that a person has refused. */
export class Gate {
  private policy?: Policy;
  private mayMeetMassChange?: boolean;

  constructor(
    private readonly memory: Memory,
    private readonly journal: Journal,
  ) {}

  async admit({ changes, writes = [], topic, cause }: Proposal): Promise<Admission> {
    const { memory, journal } = this;
    const all = changes.map(heldChangeOf);
    const [first, ...rest] = all;
    if (all.some((change) => change.base?.pinned && isUpkeep(change))) return NOTHING;
    if (!first || (!cause && all.every(needsNoPerson))) return { changes, writes, held: 0 };

    const guarded = all.find((change) => ends(change) && change.base && isGuarded(change.base))?.base;
    const refused = await Promise.all(
      all.map((change) => !needsNoPerson(change) && wasRefused(memory.table, journal.ref.tenant, change, all)),
    );
    if (refused.includes(true)) {
      // A new answer may stand beside an old one that a person chose to keep.
      const standsAlone = !refused[0] && !cause && !guarded && rest.every(isRemoval);
      return standsAlone ? this.admit({ changes: changes.slice(0, 1), writes, topic }) : NOTHING;
    }

    this.policy ??= await memory.spaces.policy(journal.ref);
    const step = stepOf([first, ...rest], { writes, topic, dream: journal.dream.id });
    const why = cause ?? (guarded && { kind: 'conflict' as const, reason: guardOf(guarded) });
    if (why || this.policy.mode === 'review') {
      return { changes: [], ...(await hold(memory, journal.ref, step, why ?? IN_REVIEW_MODE)) };
    }
    return this.withoutRemoval(changes, step, this.policy);
  }

  /** Whether a removal is one of too many shows only at the dream's end, so it is put off until then. */
  private async withoutRemoval(changes: readonly NoteChange[], step: Step, policy: Policy): Promise<Admission> {
    const { memory, journal } = this;
    const whole = { changes, writes: step.writes, held: 0 };
    const removal = changes.find((change) => isRemoval(heldChangeOf(change)));
    if (!removal?.before) return whole;
    const others = changes.filter((change) => change !== removal);
    const alone = { ...heldChangeOf(removal), rival: removal.rival ?? others[0]?.draft };
    const [own, theirs] = others.length > 0 ? [[], step.writes] : [step.writes, []];
    const later = stepOf([alone], { writes: own, dream: step.dream });

    // A second try does not slip past a person who has not decided the first.
    const joining = await join(memory, journal.ref, later);
    if (joining) return { changes: others, writes: [...theirs, ...joining.writes], held: joining.held };
    if (!isOlderThan(journal.dream, removal.before.value)) return whole;
    const least = policy.massChangeNotes;
    this.mayMeetMassChange ??= (await countLive(memory, journal, least)) >= least;
    if (!this.mayMeetMassChange) return whole;
    return { changes: others, writes: [...theirs, ...(await putOffWrites(memory, journal.ref, later))], held: 0 };
  }
}

function heldChangeOf({ type, draft, before, sources, rival }: NoteChange): HeldChange {
  return { type, draft, base: before?.value, sources, rival };
}

/** Housekeeping, which a pinned note is spared. */
function isUpkeep(change: HeldChange): boolean {
  const isTidying = change.type === 'merge' || BY_POLICY.includes(change.type);
  return isTidying && (ends(change) || (change.draft.demoted === true && !change.base?.demoted));
}

/** It follows policy, or only adds to a note's record: what an agent reads, and how far it is trusted, stay. */
function needsNoPerson({ type, base, draft }: HeldChange): boolean {
  if (BY_POLICY.includes(type)) return true;
  if (!base) return false;
  const readsTheSame = (['text', 'fix', 'action', 'trigger'] as const).every(
    (field) => JSON.stringify(base[field]) === JSON.stringify(draft[field]),
  );
  return readsTheSame && (base.status === draft.status || (!isLive(base) && !isLive(draft)));
}
