import { maxBy, uniqueBy } from '../../../collections.js';
import { compileTrigger } from '../../../notes/trigger-match.js';
import { isPrecise, tryTrigger } from '../../backtest.js';
import type { Holding } from '../../ownership.js';
import type { Call } from '../../replay.js';
import { sessionCount } from '../../replay.js';
import type { Failure } from './failure.js';
import {
  insertedByRetry,
  malformed,
  plainFeatures,
  pointedAtByError,
  type Shape,
  sameCommand,
  undoneByRetry,
} from './shapes.js';
import type { ToolHistory } from './tool-history.js';

/** A cause that is common to a family shows in any few of its failures. */
const SAMPLES = 8;
/** A feature that the error does not point at could be chance, so it takes more to believe it. */
const UNEXPLAINED = { sessions: 3, share: 0.7 };
const SUGGESTED = { sessions: 2, share: 0.5 };
const EXPLAINED = { sessions: 1, share: 0.5 };
/** Such an error passes by itself, so what the retry changed is no explanation. */
const PASSING =
  /\b(?:429|50[234]|too many requests|rate.?limit|timed? ?out|temporar|unavailable|try again|connection reset)/i;

/** For errors that blame no name: what the failed calls have in common, and the successful ones lack. */
export function shapeOf(holding: Holding<Failure>, history: ToolHistory): Shape | undefined {
  const samples = uniqueBy(holding.items, ({ call }) => call.replay).slice(-SAMPLES);
  const lasting = samples.filter(({ message }) => !PASSING.test(message));
  const tiers = [
    { ...EXPLAINED, shapes: lasting.flatMap(malformed) },
    { ...EXPLAINED, shapes: lasting.flatMap(pointedAtByError) },
    { ...EXPLAINED, shapes: lasting.flatMap(undoneByRetry) },
    { ...SUGGESTED, shapes: lasting.flatMap(insertedByRetry) },
    { ...UNEXPLAINED, shapes: samples.flatMap(({ call }) => plainFeatures(call)) },
    { ...EXPLAINED, shapes: lasting.flatMap(sameCommand) },
  ];
  const last = (holding.items.at(-1) ?? holding.items[0]).call;
  const isKnown = (call: Call): boolean => !call.isAfter(last) || call.replay === last.replay;
  const passing = tiers.flatMap(({ sessions, share, shapes }) =>
    uniqueBy(shapes, (shape) => JSON.stringify(shape).toLowerCase()).flatMap((shape) => {
      const trigger = { tool: last.tool, ...shape };
      const test = compileTrigger(trigger);
      const caught = holding.items.filter(({ call }) => test.before(call));
      const enough = caught.length >= share * holding.items.length && sessionCount(caught) >= sessions;
      if (!enough || !holding.mayShow(caught)) return [];
      const trial = tryTrigger(trigger, callsToTry(shape, history).filter(isKnown));
      return isPrecise(trial) ? [{ shape, merit: caught.length - trial.succeeded.length }] : [];
    }),
  );
  return maxBy(passing, ({ merit }) => merit)?.shape;
}

/** Leaves out calls that cannot have the shape, which in a busy tool are nearly all. */
export function callsToTry({ when = [] }: Shape, history: ToolHistory): readonly Call[] {
  const [required] = when.flatMap(({ has, equals }) => has ?? (typeof equals === 'string' ? equals : []));
  return required === undefined ? history.calls : history.callsWith(required);
}
