import type { Session, Step } from '../session.js';

export const TOOL = 'sql';

/** The log that an agent would send. It holds what the history shows of a session, and no more. */
export function logOf({ id, at, question, steps, answer, correct, expected, feedback }: Session): object {
  const events = [
    { type: 'user', text: question },
    ...steps.flatMap(callEvents),
    ...(answer === undefined ? [] : [{ type: 'assistant', text: answer }]),
    { type: 'outcome', success: correct, expected },
    ...(feedback ? [{ type: 'feedback', rating: 'bad', text: feedback }] : []),
  ];
  return {
    session: id,
    events: events.map((event, index) => ({
      id: `e${index}`,
      at: new Date(Date.parse(at) + index).toISOString(),
      ...event,
    })),
  };
}

function callEvents(step: Step, index: number): object[] {
  if (step.type === 'unreadable') return [];
  const call = `c${index}`;
  return [
    { type: 'tool_call', call, tool: TOOL, input: { query: step.sql } },
    { type: 'tool_result', call, text: step.text, error: step.type === 'error', blocked: step.type === 'warned' },
  ];
}
