import { uniqueBy } from '../../../collections.js';
import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { countIn, type Fields, fieldsIn, keywordIn, textIn, timeIn } from '../values.js';
import type { Run } from './runs.js';
import { NO_FAILURE } from './tools.js';

/** Keys of which more is better. A score for `toxicity` or `latency` is no rating. */
const MERIT =
  /^(?:user|human|thumbs?|correct(?:ness)?|accuracy|helpful(?:ness)?|success|pass(?:ed)?|quality|score|rating|feedback|up|[\s_-])+$/;

/** The feedback on a run, and its error unless a tool's result tells that. */
export function verdictsOf(run: Run, isWholeSession: boolean, leaveOut: LeaveOut): LogEvent[] {
  const at = run.end ?? run.start;
  const records = uniqueBy(run.feedback, (record) => record.id ?? record);
  const averages = Object.entries(run.stats ?? {})
    .filter(([key]) => !records.some((record) => record.key === key))
    .map(([key, stats]) => ({ key, score: fieldsIn(stats).avg }));
  const feedback = [...records, ...averages].flatMap((record) => feedbackOf(record, at, leaveOut));
  const isTold = run.type === 'tool' || (run.parent && run.type !== 'llm');
  if (!run.error || isTold || NO_FAILURE.test(run.error)) return feedback;
  // A thread goes on after a turn that failed, and an outcome would speak for all of it.
  const isOutcome = isWholeSession && !run.parent;
  const text = run.error;
  return [isOutcome ? { type: 'outcome', success: false, text, at } : { type: 'system', text, at }, ...feedback];
}

function feedbackOf(record: Fields, at: string | undefined, leaveOut: LeaveOut): LogEvent[] {
  const score = typeof record.score === 'boolean' ? Number(record.score) : countIn(record.score);
  const isRating = score !== undefined && score <= 1 && score !== 0.5 && MERIT.test(keywordIn(record.key) ?? '');
  const rating = isRating ? (score > 0.5 ? 'good' : 'bad') : undefined;
  // A comment counts as a person's word, which an evaluating model's is not.
  const isByModel = keywordIn(fieldsIn(record.feedback_source).type) === 'model';
  const text = (!isByModel && textIn(record.comment)?.trim()) || undefined;
  if (rating || text) return [{ type: 'feedback', rating, text, at: timeIn(record.created_at) ?? at }];
  leaveOut('score that is no rating');
  return [];
}
