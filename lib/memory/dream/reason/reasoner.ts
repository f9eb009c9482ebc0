import { z } from 'zod';
import type { Memory } from '../../memory.js';
import type { Model, ModelReply, ModelRequest, TokenUsage } from '../../ports/model.js';
import type { Journal } from '../journal.js';
import { plainPrompt } from './plain-prompt.js';
import { charge, requireRoom } from './spend.js';
import { estimateTokens } from './tokens.js';

const MAX_ANSWER_TOKENS = 4096;
/** However large the window: a longer prompt costs more, and is read less closely. */
const MAX_PROMPT_TOKENS = 12_000;
/** For the chat template, and a correction. */
const FRAMING_TOKENS = 100;
const MAX_FAILURES_IN_A_ROW = 3;

type Flaw = Extract<ModelReply, { flaw: string }>['flaw'] | 'invalid';

const FLAWS: Record<Flaw, { readonly reason: string; readonly correction: string }> = {
  'too-long': { reason: "The prompt did not fit the model's window. Set a smaller window.", correction: '' },
  'cut-off': { reason: "The model's answer was cut off.", correction: 'Answer far more briefly, with fewer items.' },
  refused: { reason: 'The model refused to answer.', correction: 'Leave out whatever you cannot repeat.' },
  malformed: { reason: "The model's answer was not JSON.", correction: 'Answer with the JSON object alone.' },
  invalid: { reason: "The model's answer lacked the fields asked for.", correction: 'Give every field, as described.' },
};

export interface Question<Answer> {
  readonly name: string;
  readonly instructions: string;
  readonly schema: z.ZodType<Answer>;
  readonly prompt: string;
}

export type Answered<Answer> = { readonly answer: Answer } | { readonly failure: string; readonly tooLong: boolean };

/** Stops a dream whose model answers, but never usefully. */
class ModelUnusable extends Error {
  override readonly name = 'ModelUnusable';
}

/** A dream's way to its model: within the budgets, on the report, and validated. */
export class Reasoner {
  private failuresInARow = 0;

  constructor(
    readonly memory: Memory,
    readonly journal: Journal,
    readonly model: Model,
    private readonly signal?: AbortSignal,
  ) {}

  private get maxTokens(): number {
    return Math.min(MAX_ANSWER_TOKENS, Math.floor(this.model.windowTokens / 4));
  }

  /** How many tokens a prompt may have beside these instructions. */
  roomBeside(instructions: string): number {
    const free = this.model.windowTokens - this.maxTokens - estimateTokens(instructions) - FRAMING_TOKENS;
    return Math.min(MAX_PROMPT_TOKENS, free);
  }

  /**
   * Asks once more after a flawed answer.
   * @throws BudgetSpent, or what the model throws
   */
  async ask<Answer>({ name, instructions, schema, ...question }: Question<Answer>): Promise<Answered<Answer>> {
    const prompt = plainPrompt(question.prompt);
    const request = { instructions, prompt, answer: { name, schema: jsonSchemaOf(schema) }, maxTokens: this.maxTokens };
    let result = await this.attempt(request, schema);
    if ('flaw' in result && result.flaw !== 'too-long') {
      result = await this.attempt({ ...request, prompt: `${prompt}\n\n${FLAWS[result.flaw].correction}` }, schema);
    }
    if ('flaw' in result) return { failure: FLAWS[result.flaw].reason, tooLong: result.flaw === 'too-long' };
    this.failuresInARow = 0;
    return result;
  }

  /** Call it once a failure is on record. @throws ModelUnusable after a few in a row */
  countFailure(failure: string): void {
    if (++this.failuresInARow < MAX_FAILURES_IN_A_ROW) return;
    throw new ModelUnusable(`The model failed ${MAX_FAILURES_IN_A_ROW} times in a row. ${failure}`);
  }

  private async attempt<Answer>(
    request: ModelRequest,
    schema: z.ZodType<Answer>,
  ): Promise<{ answer: Answer } | { flaw: Flaw }> {
    const { memory, journal, model, signal } = this;
    signal?.throwIfAborted();
    // Some services count the schema as input.
    const sent = [request.instructions, request.prompt, JSON.stringify(request.answer.schema)].join('\n');
    const inputTokens = estimateTokens(sent) + FRAMING_TOKENS;
    await requireRoom(memory, journal, model, { inputTokens, outputTokens: request.maxTokens });
    const reply = await model.ask(request, signal).catch(async (error: unknown) => {
      if (signal?.aborted) throw error;
      memory.metrics?.record('modelFailures', 1);
      await charge(memory, journal, model, { inputTokens: 0, outputTokens: 0 });
      throw error;
    });
    await charge(memory, journal, model, reply.usage ?? estimatedUsage(reply, inputTokens, request.maxTokens));
    const parsed = 'value' in reply ? schema.safeParse(reply.value) : undefined;
    if (parsed?.success) return { answer: parsed.data };
    memory.metrics?.record('modelFailures', 1);
    return { flaw: 'flaw' in reply ? reply.flaw : 'invalid' };
  }
}

function estimatedUsage(reply: ModelReply, inputTokens: number, maxTokens: number): TokenUsage {
  if ('value' in reply) return { inputTokens, outputTokens: estimateTokens(JSON.stringify(reply.value)) };
  return reply.flaw === 'too-long' ? { inputTokens: 0, outputTokens: 0 } : { inputTokens, outputTokens: maxTokens };
}

/** The model is asked for every field, although an answer that leaves out one with a default is accepted. */
function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    override: ({ jsonSchema }) => {
      delete jsonSchema.default;
    },
  });
  return rest;
}
