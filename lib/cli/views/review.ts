import type { Decided } from '../../memory/govern/review/decide.js';
import type { ReviewKind } from '../../memory/govern/review/review.js';
import type { ShownChange, ShownReview } from '../../memory/govern/review/shown-review.js';
import { counted, details } from '../../wording/phrases.js';
import { hanging, type Line, styled } from '../terminal.js';
import { paragraphs } from './layout.js';
import { briefJson } from './trigger.js';
import { minuteOf } from './words.js';

type Side = ShownChange['proposed'];

const KIND_NAMES: Record<ReviewKind, string> = {
  conflict: 'Conflict',
  quarantine: 'Quarantine',
  widening: 'Widening',
  mass_change: 'Mass change',
  change: 'Change',
};
const STALE = {
  changed: 'Stale: a note has changed since this was proposed. To approve it all the same, add --force.',
  obsolete: 'Stale: its note or its evidence is gone, or the note exists already. Dismiss it.',
};
const CHANGES_IN_A_LIST = 3;
const LABEL_WIDTH = 10;

// The core's own list comes with its schemas, which would slow `--help`.
export const REVIEW_KINDS = Object.keys(KIND_NAMES) as ReviewKind[];

/** With `inFull`, every change that it is given, and the quotes of each side. */
export function reviewLines(review: ShownReview, inFull: boolean): Line[] {
  const { id, kind, state, user, dream, decided, stale, waiting, applied } = review;
  const about = details(
    state !== 'pending' && state,
    kind === 'mass_change' && state === 'pending' && `${counted(waiting, 'note')} waiting`,
    kind === 'mass_change' && applied > 0 && `${applied} applied`,
    user !== undefined && `user ${user}`,
    dream && `dream ${dream}`,
    minuteOf(review.createdAt),
  );
  const changes = inFull ? review.changes : review.changes.slice(0, CHANGES_IN_A_LIST);
  const isCut = changes.length < review.changes.length || review.next !== null;
  const verdict = decided && details(`${decided.decision} by ${decided.author}`, minuteOf(decided.at), decided.reason);
  return [
    [styled('cyan', `${KIND_NAMES[kind]} ${id}`), styled('dim', `  ${about}`)],
    `  ${review.reason}`,
    ...(stale ? [styled('yellow', `  ${STALE[stale]}`)] : []),
    ...(verdict ? [`  Decided: ${verdict}`] : []),
    ...review.events.flatMap(({ session, id: event, type, text, cut }) => [
      ...labelled('event', cut ? `${text}…` : text),
      aside(details(type, `session ${session}`, `event ${event}`)),
    ]),
    ...changes.flatMap((change) => changeLines(change, inFull)),
    ...(isCut ? [styled('dim', '  and more')] : []),
  ];
}

export function queueLines(space: string, reviews: readonly ShownReview[]): Line[] {
  if (reviews.length === 0) return [];
  const heading = styled('bold', `Space ${space}: ${counted(reviews.length, 'review')}`);
  return paragraphs([[heading], ...reviews.map((review) => reviewLines(review, false))]);
}

export function decidedLine({ id, state, decided, waiting, problem }: Decided): Line {
  if (problem) {
    const part = decided > 0 ? ` ${decided} decided and ${waiting} left.` : '';
    return [styled('yellow', `${id}:`), `${part} ${problem}`];
  }
  return `${id}: ${state}${decided > 1 ? `, ${counted(decided, 'change')}` : ''}.`;
}

function changeLines({ type, current, proposed, rival, stale, outcome }: ShownChange, inFull: boolean): Line[] {
  const said = (side: Side): string => JSON.stringify([side.text, side.fix, side.trigger]);
  const isReworded = current !== undefined && said(current) !== said(proposed);
  const status = current && current.status !== proposed.status ? `${current.status} → ${proposed.status}` : undefined;
  const flags = details(status, stale && 'stale', outcome);
  const evidence = [...proposed.evidence, ...(isReworded ? [] : (current?.evidence ?? []))];
  return [
    ...(isReworded ? sideLines(outcome ? 'was' : 'now', current, inFull) : []),
    ...sideLines(status && proposed.status === 'verified' ? 'use' : type, { ...proposed, evidence }, inFull, flags),
    ...(rival ? sideLines('against', rival, inFull) : []),
  ];
}

function sideLines(label: string, side: Side, inFull: boolean, flags?: string): Line[] {
  const about = details(
    flags,
    side.kind,
    side.user === undefined ? `the ${side.visibility}'s` : `user ${side.user}`,
    side.pinned && 'pinned',
    `trust ${side.trust}`,
    side.sources > 0 && counted(side.sources, 'session'),
    side.id,
  );
  const lines = [...labelled(label, side.text), aside(about)];
  if (!inFull) return lines;
  const quotes = new Map(
    side.evidence.map((quote) => [JSON.stringify([quote.user, quote.session, quote.event]), quote]),
  );
  return [
    ...lines,
    ...(side.fix ? labelled('', `Fix: ${side.fix}`) : []),
    ...(side.trigger ? labelled('', `Trigger: ${briefJson(side.trigger)}`) : []),
    ...[...quotes.values()].flatMap(({ stance, quote, at, session, user }) => [
      ...labelled('', `${stance}: "${quote}"`),
      aside(`  ${details(minuteOf(at), `session ${session}`, user !== undefined && `user ${user}`)}`),
    ]),
  ];
}

function labelled(label: string, text: string): Line[] {
  return hanging(styled('bold', `  ${label.padEnd(LABEL_WIDTH)}`), text);
}

function aside(text: string): Line {
  return styled('dim', `  ${' '.repeat(LABEL_WIDTH)}${text}`);
}
