import type { ChangeType } from '../../dream/dream.js';
import type { Draft } from '../../dream/reconcile.js';
import { isLive, type Note } from '../../notes/note.js';
import type { Key, Write } from '../../ports/table.js';

export const REVIEW_KINDS = ['conflict', 'quarantine', 'widening', 'mass_change', 'change'] as const;
export const REVIEW_STATES = ['pending', 'approved', 'rejected', 'dismissed'] as const;
export const DECISIONS = ['approve', 'edit', 'reject', 'dismiss'] as const;

export type ReviewKind = (typeof REVIEW_KINDS)[number];
export type ReviewState = (typeof REVIEW_STATES)[number];
export type Decision = (typeof DECISIONS)[number];

/** The row that stands for an item of the queue. What it would change is in its steps. */
export interface Review {
  readonly id: string;
  readonly space: string;
  /** Present when it concerns this user alone. */
  readonly user?: string;
  readonly kind: ReviewKind;
  readonly state: ReviewState;
  /** Why it needs a person, in Somni's own words. */
  readonly reason: string;
  /** The dream that last added to it. */
  readonly dream?: string;
  /** Steps that are not decided yet. */
  readonly waiting: number;
  /** Steps that were applied. */
  readonly applied: number;
  /** Quarantined events of one of `user`'s sessions. Their words stay in the evidence. */
  readonly events?: { readonly session: string; readonly ids: readonly string[] };
  /** The tenant's note that the claim speaks against. Its words stay in its own space. */
  readonly against?: string;
  /** The wider note, and those that it is drawn from. */
  readonly widens?: {
    readonly from: readonly string[];
    readonly into: string;
    /** The origin's `audienceKey`, where no session leads to the wider note. Erasure then finds it by this. */
    readonly owner?: string;
  };
  readonly createdAt: string;
  readonly decided?: {
    readonly decision: Decision;
    readonly author: string;
    readonly at: string;
    readonly reason?: string;
  };
}

export interface HeldChange {
  readonly type: ChangeType;
  readonly draft: Draft;
  /** The note as it stood when this was proposed. Absent for a new note. */
  readonly base?: Draft;
  /** The keys of the sessions that it would add to the note's sources. */
  readonly sources?: readonly string[];
  /** The note that speaks against this one, where no change beside it makes that note. */
  readonly rival?: Draft;
}

/** Changes that land together or not at all. */
export interface Step {
  /** What it is about. A space has at most one waiting step on a subject. */
  readonly subject: string;
  readonly changes: readonly [HeldChange, ...HeldChange[]];
  /** Rows that go with the changes. They hold no one's words. */
  readonly writes: readonly Write[];
  /** The row that names the present answer to the question that the first note answers. */
  readonly topic?: Key;
  readonly dream?: string;
  readonly outcome?: 'applied' | 'declined';
}

/** Only a person takes such a note out of use, and neither demotion nor the cap touches it. */
export function isGuarded({ pinned, trust }: Pick<Note, 'pinned' | 'trust'>): boolean {
  return pinned === true || trust === 'reviewer';
}

/** Whether the note would go out of use. */
export function ends({ base, draft }: HeldChange): boolean {
  return base !== undefined && isLive(base) && !isLive(draft);
}

/** A merged note lives on in another, so nothing is lost by it. */
export function isRemoval(change: HeldChange): boolean {
  return ends(change) && change.type !== 'merge';
}

export function notesOf({ changes }: Step): Draft[] {
  return changes.flatMap(({ draft, base, rival }) => [draft, base ?? [], rival ?? []].flat());
}
