import { unique } from '../../../collections.js';
import { MAX_PHRASES } from '../../../notes/trigger.js';
import { compileTrigger } from '../../../notes/trigger-match.js';
import { refutation, tryTrigger } from '../../backtest.js';
import type { Claim } from '../../claim.js';
import { type Holding, holdingsOf } from '../../ownership.js';
import type { Call } from '../../replay.js';
import { sessionCount } from '../../replay.js';
import { saysPathIsMissing } from './error-message.js';
import type { Failure } from './failure.js';
import { pitfallClaim, plainest, typicalError } from './pitfall-claim.js';
import { recoveryOf } from './recovery.js';
import { bestRemedy, type Remedy, remediesIn } from './remedy.js';
import { isPath } from './role.js';
import { callsToTry, shapeOf } from './shape-trigger.js';
import type { ToolHistory } from './tool-history.js';
import { mergeVariants } from './variants.js';

/** Claims for one tool's failures whose errors blame no name. */
export function shapedPitfalls(
  families: readonly [Failure, ...Failure[]][],
  history: ToolHistory,
  minUsers: number,
): Claim[] {
  return mergeVariants(families)
    .map((failures) => failures.filter((failure) => !missedOnePath(failure)))
    .flatMap((failures) => holdingsOf(failures, minUsers))
    .flatMap((holding) => shapeClaims(holding, history));
}

/**
 * A path was missing, and the error does not say which. What such calls share, a folder or an extension, is no cause.
 * If the same paths then worked, something else was wrong, and that is worth learning.
 */
function missedOnePath({ call, message }: Failure): boolean {
  if (!saysPathIsMissing(message)) return false;
  const retry = recoveryOf(call)?.retry;
  const kept = retry ? pathsIn(retry) : [];
  return pathsIn(call).some((path) => !kept.includes(path));
}

function pathsIn({ fields }: Call): string[] {
  return fields
    .flatMap(({ value }) => String(value).split(/[\s'"]+/))
    .filter((word) => isPath(word.replaceAll('\\', '/')));
}

function shapeClaims(holding: Holding<Failure>, history: ToolHistory): Claim[] {
  const { call, family, phrases } = plainest(holding);
  const { tool } = call;
  const shape = shapeOf(holding, history);
  if (shape && refutation(tryTrigger({ tool, ...shape }, callsToTry(shape, history))).length > 0) return [];
  const test = shape && compileTrigger({ tool, ...shape });
  const seenRemedy = bestRemedy(holding, (failure) => {
    const recovery = recoveryOf(failure.call);
    if (!recovery || test?.before(recovery.retry)) return [];
    return remediesIn(failure.call, recovery, shape?.when?.at(-1)?.field).map((it) => withoutOwnWord(it, failure));
  });
  const remedy: Remedy | undefined = shape?.when?.[0]?.unbalanced ? { do: 'balance' } : seenRemedy;
  const recurs = sessionCount(holding.items) > 1;
  const worthKeeping = recurs ? shape || remedy : shape && remedy;
  if (!worthKeeping) return [];
  const variants = unique(holding.items.map((failure) => failure.family)).filter((other) => other !== family);
  // Word by word, so that a variant's extra word can stand anywhere.
  const parts = variants.length > 0 ? phrases.flatMap((phrase) => phrase.split(' ')) : phrases;
  const keyOf = (name: string): string => JSON.stringify([tool, name]);
  return [
    pitfallClaim({
      holding,
      keys: [keyOf(family), ...variants.map(keyOf)],
      absorbs: unique(holding.items.flatMap(({ variant }) => variant?.family ?? [])).map(keyOf),
      trigger: { tool, ...shape, error: parts.slice(0, MAX_PHRASES) },
      culprit: { shape },
      error: typicalError(holding),
      remedy: remedy ?? { do: 'avoid' },
    }),
  ];
}

/** The word in which a failure differs from its family is no part of the family's remedy. */
function withoutOwnWord(remedy: Remedy, { variant }: Failure): Remedy {
  if (!variant || !('text' in remedy)) return remedy;
  return {
    ...remedy,
    text: remedy.text
      .split(' ')
      .map((word) => (word === variant.word ? '…' : word))
      .join(' '),
  };
}
