import type { Citation } from '../../notes/note.js';
import { isPleasantry } from '../../sanitize/dialogue.js';
import { type EventOf, isType } from '../../sanitize/evidence.js';
import type { Call, Replay } from '../replay.js';
import { commandOf, spelledOut } from './call-text.js';

const MAX_STEP = 40;

/** The first thing that the user asked for. */
export function goalOf({ events }: Replay): EventOf<'user'> | undefined {
  return events.filter(isType('user')).find(({ text }) => !isPleasantry(text));
}

/** How the session ended: its last outcome, or else its last rating. */
export function verdictOf({
  events,
}: Replay): { success: boolean; event: EventOf<'outcome' | 'feedback'> } | undefined {
  const outcome = events.findLast(isType('outcome'));
  if (outcome) return { success: outcome.success, event: outcome };
  const rated = events.filter(isType('feedback')).findLast(({ rating }) => rating);
  return rated && { success: rated.rating === 'good', event: rated };
}

/** Cites how the session ended, if that is known. */
export function citeVerdict(replay: Replay): Citation[] {
  const verdict = verdictOf(replay);
  return verdict ? [replay.cite(verdict.event)] : [];
}

/** The calls that succeeded and returned something, each run of one step counted once. */
export function stepsOf({ calls }: Replay): string[] {
  const steps = calls.filter((call) => !call.failed && (call.result.text !== '' || commandOf(call))).map(stepOf);
  return steps.filter((step, index) => step !== steps[index - 1]);
}

/** A tool's name; for a tool that takes commands, the command, or its first word if it is a long one. */
export function stepOf(call: Call): string {
  const command = commandOf(call);
  return command === undefined || !/^[a-z.]/i.test(command)
    ? call.tool
    : (spelledOut(call, MAX_STEP) ?? `${command.split(' ', 1)[0]} …`);
}
