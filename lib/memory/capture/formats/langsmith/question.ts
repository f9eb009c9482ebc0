import type { LogEvent } from '../../log.js';
import { isByModel, keyOf } from '../history/event-key.js';

type History = readonly LogEvent[];

/**
 * A chain fills the user's turn from templates, and shows the question to routers and graders as well as to the agent.
 * Gives the inputs of a trace's model runs such that only `question`, which its root was asked, is the user's word.
 */
export function withOwnWords(histories: readonly History[], question: string | undefined): History[] {
  if (!question) return [...histories];
  const asked: LogEvent = { type: 'user', text: question };
  const key = keyOf(asked);
  const isAsked = (event: LogEvent | undefined): boolean => event?.type === 'user' && keyOf(event) === key;
  const lastTurns = histories.map((history) => history.findLast(({ type }) => type === 'user'));
  const isSentAsItIs = lastTurns.some(isAsked);
  const isContinued = histories.some((history, index) => isAsked(lastTurns[index]) && !standsAlone(history));
  return histories.map((history, index) => {
    const last = lastTurns[index];
    if (last?.type !== 'user') return history;
    if (isContinued && standsAlone(history)) return history.map(asHarness);
    if (history.some(isAsked) || !(standsAlone(history) || last.text.includes(question))) return history;
    return history.flatMap((event) => (event === last ? [asHarness(last), ...(isSentAsItIs ? [] : [asked])] : [event]));
  });
}

export function asHarness(event: LogEvent): LogEvent {
  return event.type === 'user' ? { ...event, type: 'system' } : event;
}

/** Whether no earlier turn of the conversation comes before the last of the user's. */
function standsAlone(history: History): boolean {
  const last = history.findLastIndex(({ type }) => type === 'user');
  return !history.slice(0, last).some(isByModel);
}
