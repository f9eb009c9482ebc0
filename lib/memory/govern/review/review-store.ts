import { isDefined } from '../../collections.js';
import { newId } from '../../ids.js';
import type { Key, Row, Table, Write } from '../../ports/table.js';
import { audienceKey, hashKey, type SpaceRef, spaceKey } from '../../scope.js';
import { type Page, type PageRequest, pagePointers, pointerKey } from '../../storage/pointer-list.js';
import { getRow } from '../../storage/rows.js';
import { REVIEW_STATES, type Review, type ReviewKind, type ReviewState, type Step } from './review.js';

export const STEP = 'step#';
export const WAITING_STEP = `${STEP}0#`;
const DECIDED_STEP = `${STEP}1#`;

export interface ReviewPointer {
  readonly id: string;
  readonly kind: ReviewKind;
  readonly audience: string;
}

export interface ReviewFilter {
  readonly states: readonly ReviewState[];
  readonly kind?: ReviewKind;
  readonly user?: string;
}

/** Holds a review's `head`, its steps, and the words of its audit entries. */
export function reviewPartition(tenant: string, id: string): string {
  return `review#${hashKey(tenant, id)}`;
}

export function reviewHeadKey(tenant: string, id: string): Key {
  return { partition: reviewPartition(tenant, id), sort: 'head' };
}

/** Waiting steps sort before decided ones. */
export function stepKey(tenant: string, id: string, { subject, outcome }: Pick<Step, 'subject' | 'outcome'>): Key {
  return { partition: reviewPartition(tenant, id), sort: (outcome ? DECIDED_STEP : WAITING_STEP) + subject };
}

/** Names the review that holds the waiting step on a subject. */
export function subjectKey(ref: SpaceRef, subject: string): Key {
  return { partition: `review-subject#${hashKey(spaceKey(ref), subject)}`, sort: 'review' };
}

export function reviewList(ref: SpaceRef, state: ReviewState): string {
  return `reviews#${spaceKey(ref)}#${state}`;
}

/** Steps that a running dream has put off, by subject. */
export function removalsPartition(ref: SpaceRef): string {
  return `removals#${spaceKey(ref)}`;
}

/** Users' notes by what they say, so that several users' like assertions are found together. It holds no words. */
export function assertionList(ref: SpaceRef): string {
  return `assertions#${spaceKey(ref)}`;
}

export function reviewPointerKey(tenant: string, { space, state, createdAt, id }: Review): Key {
  return pointerKey(reviewList({ tenant, space }, state), `${createdAt}#${id}`);
}

export function newReview(
  fields: Omit<Review, 'id' | 'state' | 'waiting' | 'applied' | 'decided'> & { readonly id?: string },
): Review {
  return { id: newId('r'), state: 'pending', waiting: 0, applied: 0, ...fields };
}

export function getReview(table: Table, tenant: string, id: string): Promise<Row<Review> | undefined> {
  return getRow(table, reviewHeadKey(tenant, id));
}

/** The review that waits on a subject, with that step. */
export async function waitingOn(
  table: Table,
  ref: SpaceRef,
  subject: string,
): Promise<{ review: Row<Review>; step: Row<Step> } | undefined> {
  const id = (await getRow<string>(table, subjectKey(ref, subject)))?.value;
  if (id === undefined) return undefined;
  const [review, step] = await Promise.all([
    getReview(table, ref.tenant, id),
    getRow<Step>(table, stepKey(ref.tenant, id, { subject })),
  ]);
  return review && step && { review, step };
}

/** The writes, at most three, that replace a head and keep its pointer true. They fail if `before` is stale. */
export function reviewWrites(tenant: string, before: Row<Review> | undefined, after: Review): Write[] {
  const { id, kind, space, user } = after;
  const pointer: ReviewPointer = { id, kind, audience: audienceKey({ tenant, space, user }) };
  return [
    { put: reviewHeadKey(tenant, id), value: after, expect: before?.stamp ?? null },
    ...(before && before.value.state !== after.state ? [{ delete: reviewPointerKey(tenant, before.value) }] : []),
    { put: reviewPointerKey(tenant, after), value: pointer },
  ];
}

/** Adds a waiting step to a review, which is new unless `before` is given. */
export function addStepWrites(tenant: string, before: Row<Review> | undefined, review: Review, step: Step): Write[] {
  return [
    ...reviewWrites(tenant, before, { ...review, waiting: review.waiting + 1 }),
    { put: stepKey(tenant, review.id, step), value: step },
    { put: subjectKey({ tenant, space: review.space }, step.subject), value: review.id },
  ];
}

/** Keeps a step as history. It must go with a write of its review's head, which guards it. */
export function closeStepWrites(tenant: string, { id, space }: Review, step: Step, outcome: Step['outcome']): Write[] {
  const changes = step.changes.map((change) => ({ ...change, sources: undefined }));
  const closed = { ...step, changes, writes: [], outcome };
  return [
    { delete: stepKey(tenant, id, { subject: step.subject }) },
    { delete: subjectKey({ tenant, space }, step.subject) },
    { put: stepKey(tenant, id, closed), value: closed },
  ];
}

/** Newest first. */
export async function listReviews(
  table: Table,
  ref: SpaceRef,
  filter: ReviewFilter,
  request: PageRequest,
): Promise<Page<Review>> {
  const { items, next } = await pageReviewPointers(table, ref, filter, request);
  const rows = await table.get<Review>(items.map(({ id }) => reviewHeadKey(ref.tenant, id)));
  return { items: rows.filter(isDefined).map(({ value }) => value), next };
}

/** Counts up to `limit`, and reads no review. */
export async function countReviews(table: Table, ref: SpaceRef, filter: ReviewFilter, limit: number): Promise<number> {
  return (await pageReviewPointers(table, ref, filter, { limit })).items.length;
}

function pageReviewPointers(
  table: Table,
  ref: SpaceRef,
  { states, kind, user }: ReviewFilter,
  request: PageRequest,
): Promise<Page<ReviewPointer>> {
  const audience = user === undefined ? undefined : audienceKey({ ...ref, user });
  return pagePointers<ReviewPointer>(
    table,
    states.map((state) => reviewList(ref, state)),
    request,
    (pointer) => pointer.kind === (kind ?? pointer.kind) && pointer.audience === (audience ?? pointer.audience),
  );
}

/** For a job, as there may be any number. */
export async function* everyReview(
  table: Table,
  ref: SpaceRef,
  states: readonly ReviewState[] = REVIEW_STATES,
): AsyncGenerator<Review> {
  let cursor: string | undefined;
  do {
    const page = await listReviews(table, ref, { states }, { limit: 200, cursor });
    yield* page.items;
    cursor = page.next ?? undefined;
  } while (cursor);
}
