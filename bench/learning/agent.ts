import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Model, ModelReply, TokenUsage } from '../../lib/memory/ports/model.js';
import { answerIn, isSameAnswer } from './answer.js';
import type { Arm } from './arms/arm.js';
import type { Database } from './database.js';
import { requestFor } from './prompt.js';
import type { SolvedQuestion } from './questions.js';
import type { Session, Step } from './session.js';
import { sumIfKnown } from './sum.js';

const MAX_TRIES = 3;
const MAX_RESULT_CHARACTERS = 200;
const replySchema = z.object({ sql: z.string().trim().min(1) });

export interface Agent {
  readonly model: Model;
  readonly database: Database;
  readonly instructions: string;
}

interface Attempt {
  readonly steps: Step[];
  readonly usages: (TokenUsage | undefined)[];
  readonly answer?: string;
}

/** The agent tries a question, and is then told the answer. */
export async function runSession(
  agent: Agent,
  arm: Arm,
  { text: question, expected, feedback }: SolvedQuestion,
  earlier: readonly Session[],
): Promise<Session> {
  const id = `q${earlier.length + 1}`;
  const { context, ...recalled } = await arm.recall({ id, question }, earlier);
  const check = async (sql: string, error?: string): Promise<string[]> => (await arm.check?.(id, sql, error)) ?? [];
  const { steps, usages, answer } = await attempt(agent, context, question, check);
  const correct = answer !== undefined && isSameAnswer(answer, expected);
  return {
    id,
    at: new Date().toISOString(),
    question,
    restsOnDefinition: feedback !== undefined,
    steps,
    answer,
    expected,
    correct,
    feedback: correct ? undefined : feedback,
    recalled: { ...recalled, bytes: Buffer.byteLength(context) },
    promptTokens: sumIfKnown(usages.map((usage) => usage?.inputTokens)),
    outputTokens: sumIfKnown(usages.map((usage) => usage?.outputTokens)),
  };
}

/** A query that is held back uses up a try, so that warnings give no arm more turns than another. */
async function attempt(
  agent: Agent,
  context: string,
  question: string,
  check: (sql: string, error?: string) => Promise<string[]>,
): Promise<Attempt> {
  const steps: Step[] = [];
  const usages: Attempt['usages'] = [];
  let advice = '';
  while (steps.length < MAX_TRIES && !isStuck(steps)) {
    const reply = await agent.model.ask(requestFor(agent, context, question, steps, advice));
    usages.push(reply.usage);
    advice = '';
    const sql = queryIn(reply);
    if (sql === undefined) {
      steps.push({ type: 'unreadable' });
      continue;
    }
    const warnings = await check(sql);
    if (warnings.length > 0 && mayHoldBack(steps)) {
      steps.push({ type: 'warned', sql, text: warnings.join(' ') });
      continue;
    }
    const result = await agent.database.query(sql);
    if ('error' in result) {
      steps.push({ type: 'error', sql, text: result.error });
      advice = (await check(sql, result.error)).join(' ');
      continue;
    }
    const answer = answerIn(result);
    steps.push({ type: 'result', sql, text: answer ?? JSON.stringify(result.rows).slice(0, MAX_RESULT_CHARACTERS) });
    if (answer !== undefined) return { steps, usages, answer };
  }
  return { steps, usages };
}

/** An agent that has just repeated itself, with the same result, would only do so again. */
function isStuck(steps: readonly Step[]): boolean {
  return steps.length > 1 && isDeepStrictEqual(steps.at(-1), steps.at(-2));
}

/** A warning is advice: the agent may insist, and its last try always runs. */
function mayHoldBack(steps: readonly Step[]): boolean {
  return steps.length < MAX_TRIES - 1 && steps.every(({ type }) => type !== 'warned');
}

function queryIn(reply: ModelReply): string | undefined {
  if ('value' in reply) return replySchema.safeParse(reply.value).data?.sql;
  if (reply.flaw === 'too-long')
    throw new Error("The prompt did not fit the model's window. Lower SOMNI_MODEL_WINDOW.");
  return undefined;
}
