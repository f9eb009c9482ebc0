import type { Model, ModelRequest } from '../../lib/memory/ports/model.js';
import type { Session, Step } from './session.js';

const FEWEST_ANSWER_TOKENS = 100;
const WINDOW_SHARE_OF_ANSWER = 1 / 80;
const ANSWER = {
  name: 'query',
  schema: { type: 'object', properties: { sql: { type: 'string' } }, required: ['sql'], additionalProperties: false },
};
const LABELS = { result: 'Result', error: 'Error', warned: 'Not run. Warning' };

/** The same in every arm. */
export function instructionsFor(schema: string): string {
  return `You answer a colleague's question with one SQLite query. The tables:
${schema}

Reply with JSON on one line: {"sql":"SELECT ..."}
A query that gives exactly one value is your answer. After an error or any other result, write a different query.
If earlier sessions are shown, follow the definitions and corrections in them that apply to the question.`;
}

/** What changes least comes first, so that a prompt cache can hold it. */
export function requestFor(
  { instructions, model }: { instructions: string; model: Pick<Model, 'windowTokens'> },
  memory: string,
  question: string,
  steps: readonly Step[],
  advice: string,
): ModelRequest {
  const lines = [`Question: ${question}`, ...steps.map(describeStep)];
  if (advice) lines.push(`Known fix: ${advice}`);
  if (steps.length > 0) lines.push('That gave no answer. Write a corrected query.');
  const prompt = [memory, lines.join('\n')].filter(Boolean).join('\n\n');
  // A small model sometimes rambles up to the limit, which takes minutes on a CPU.
  const maxTokens = Math.max(FEWEST_ANSWER_TOKENS, Math.floor(model.windowTokens * WINDOW_SHARE_OF_ANSWER));
  return { instructions, prompt, answer: ANSWER, maxTokens };
}

/** All that the agent saw in a finished session. */
export function describeSession({ question, steps, correct, expected, feedback }: Session): string {
  const verdict = correct ? `Right: the answer is ${expected}.` : `Wrong: the right answer is ${expected}.`;
  return [`Question: ${question}`, ...steps.map(describeStep), verdict, feedback && `Feedback: ${feedback}`]
    .filter(Boolean)
    .join('\n');
}

function describeStep(step: Step): string {
  if (step.type === 'unreadable') return 'Your reply was too long, or held no query.';
  return `Query: ${step.sql}\n${LABELS[step.type]}: ${step.text}`;
}
