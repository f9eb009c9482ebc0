import { isDefined, unique } from '../collections.js';
import { type Citation, MAX_NOTE_CHARACTERS } from '../notes/note.js';
import { triggerSchema } from '../notes/trigger.js';
import type { EvidenceEvent } from '../sanitize/evidence.js';
import { wordsOf } from '../sanitize/sanitizer.js';
import { backtestOf, isPrecise, refutation, tryTrigger } from './backtest.js';
import type { Claim, Material, VerifiedClaim } from './claim.js';
import { isCommon, showable } from './ownership.js';
import { REFUSALS } from './refusals.js';
import type { Replay } from './replay.js';

export type Verdict = { readonly claim: VerifiedClaim } | { readonly refused: string };

interface Source {
  readonly replay: Replay;
  readonly event: EvidenceEvent;
}

/** Code decides what becomes a note, whoever proposed it. */
export function createVerifier(material: Material): (claim: Claim) => Verdict {
  const name = (user: string | undefined, session: string, event: string): string =>
    JSON.stringify([user, session, event]);
  const events = new Map<string, Source>();
  for (const replay of material.all) {
    for (const event of replay.events) events.set(name(replay.user, replay.head.session, event.id), { replay, event });
  }
  const sourceOf = ({ user, session, event, quote }: Citation): Source | undefined => {
    const source = events.get(name(user, session, event));
    return source && wordsOf(source.event).includes(quote) ? source : undefined;
  };
  return (claim) => {
    const sources = claim.evidence.map(sourceOf);
    if (!sources.every(isDefined)) return { refused: REFUSALS.notQuoted };
    if (sources.every(({ event }) => event.type === 'assistant' || event.type === 'plan')) {
      return { refused: REFUSALS.ownWords };
    }
    if (claim.text.length > MAX_NOTE_CHARACTERS) return { refused: REFUSALS.tooLong };
    const replays = unique(sources.map(({ replay }) => replay));
    const mayShow = (witnesses: readonly { user: string | undefined }[]): boolean =>
      claim.user === undefined
        ? isCommon(witnesses, material.minUsers)
        : witnesses.every(({ user }) => user === claim.user);
    if (!mayShow(replays)) return { refused: REFUSALS.private };
    const tags = showable({ mayShow }, replays, (replay) => replay.head.tags).map(({ value }) => value);
    return withBacktest({ ...claim, tags }, material);
  };
}

function withBacktest(claim: VerifiedClaim, material: Material): Verdict {
  const { trigger, since = '', byOutcome } = claim;
  if (!trigger) return { claim };
  if (!triggerSchema.safeParse(trigger).success) return { refused: REFUSALS.badTrigger };
  const calls = (material.calls.get(trigger.tool) ?? []).filter((call) => call.at >= since);
  const trial = tryTrigger(trigger, calls, byOutcome);
  if (refutation(trial).length > 0) return { refused: 'Such a call has succeeded since it last failed.' };
  if (!isPrecise(trial)) return { refused: 'Its trigger fires on calls that succeeded.' };
  return { claim: { ...claim, backtest: { ...backtestOf(trial, calls), byOutcome } } };
}
