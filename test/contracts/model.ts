import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { PortFault } from '../../lib/memory/errors.js';
import type { Model, ModelRequest } from '../../lib/memory/ports/model.js';
import type { ModelCall, Script, ScriptedAnswer } from '../services/model-script.js';

export type OpenModel = (
  script: Script,
  settings?: Record<string, string>,
) => Promise<{ model: Model; calls: readonly ModelCall[] }>;

const answerSchema = z.object({
  claims: z
    .array(
      z.object({
        kind: z.enum(['fact', 'preference']),
        text: z.string().min(3).max(200),
        until: z.string().nullable(),
      }),
    )
    .max(5),
});

export const REQUEST: ModelRequest = {
  instructions: 'List what the log shows.',
  prompt: 'user: Quince prices are in cents, 分.',
  answer: { name: 'reflect', schema: z.toJSONSchema(answerSchema) },
  maxTokens: 300,
};
export const VALUE = { claims: [{ kind: 'fact', text: 'Prices are in cents, 分: "{1}" ```', until: null }] };
const JSON_TEXT = JSON.stringify(VALUE);

export async function faultOf(asking: Promise<unknown>): Promise<PortFault> {
  const fault = await asking.catch((error: unknown) => error);
  expect(fault).toBeInstanceOf(PortFault);
  return fault as PortFault;
}

export function describeModel(name: string, open: OpenModel): void {
  describe(`${name} as a Model`, () => {
    it('sends the request once, and gives the answer with its tokens', async () => {
      const { model, calls } = await open(() => ({ value: VALUE }));
      const { instructions, prompt, answer, maxTokens } = REQUEST;
      const { $schema: _draft, ...schema } = answer.schema;
      expect(await model.ask(REQUEST)).toEqual({
        value: VALUE,
        usage: {
          inputTokens: Math.ceil((instructions + prompt).length / 4),
          outputTokens: Math.ceil(JSON_TEXT.length / 4),
        },
      });
      expect(calls).toEqual([{ name: 'reflect', instructions, prompt, schema, maxTokens }]);
    });

    it('tells its window and price', async () => {
      const settings = { SOMNI_MODEL_WINDOW: '5000', SOMNI_MODEL_PRICE: '0.5,2' };
      const { model } = await open(() => ({ value: VALUE }), settings);
      expect(model).toMatchObject({ windowTokens: 5000, price: { input: 0.5, output: 2 } });
    });

    it('sends half a character as a whole one, which servers can parse', async () => {
      const { model, calls } = await open(() => ({ value: VALUE }));
      await model.ask({ ...REQUEST, prompt: 'cut \ud83d' });
      expect(calls[0]?.prompt).toBe('cut \ufffd');
    });

    it.each([
      ['in a code fence', `\`\`\`json\n${JSON_TEXT}\n\`\`\``],
      ['amid prose', `Here it is: ${JSON_TEXT} Anything else?`],
      ['in a code fence, amid prose with braces', `As {asked}:\n\`\`\`\n${JSON_TEXT}\n\`\`\`\nSee {above}.`],
      ['after thinking', `<think>Perhaps {"claims": []}.</think>\n${JSON_TEXT}`],
      ['after thinking that the template opened', `Perhaps {"claims": []}.</think>\n${JSON_TEXT}`],
      ['in a tool call that is written out', `<tool_call>{"name": "reflect", "arguments": ${JSON_TEXT}}</tool_call>`],
    ])('finds an answer %s', async (_where, text) => {
      const { model } = await open(() => ({ text }));
      expect(await model.ask(REQUEST)).toMatchObject({ value: VALUE });
    });

    it('keeps an answer that quotes the end of a think block', async () => {
      const value = { claims: [{ text: 'It printed </think> {"a": 1}' }] };
      const { model } = await open(() => ({ text: JSON.stringify(value) }));
      expect(await model.ask(REQUEST)).toMatchObject({ value });
    });

    it.each<[string, ScriptedAnswer, string]>([
      ['prose', { text: 'Nothing to remember.' }, 'malformed'],
      ['no text', { text: '' }, 'malformed'],
      ['half an object', { text: JSON_TEXT.slice(0, -2) }, 'malformed'],
      ['a draft in unfinished thinking', { text: `<think>${JSON_TEXT}` }, 'malformed'],
      ['an answer that reached its limit, though it parses', { cutOff: JSON_TEXT }, 'cut-off'],
      ['a refusal', { refused: true }, 'refused'],
    ])('gives a flaw and the tokens spent for %s', async (_what, answer, flaw) => {
      const { model, calls } = await open(() => answer);
      expect(await model.ask(REQUEST)).toEqual({ flaw, usage: expect.objectContaining({ inputTokens: 15 }) });
      expect(calls).toHaveLength(1);
    });

    it('gives the flaw too-long for a prompt that does not fit', async () => {
      const { model, calls } = await open(() => ({ tooLong: true }));
      expect(await model.ask(REQUEST)).toEqual({ flaw: 'too-long' });
      expect(calls).toHaveLength(1);
    });

    it.each([429, 500, 503])('tries again after HTTP %i', async (status) => {
      const { model, calls } = await open((_call, index) => (index < 2 ? { status } : { value: VALUE }));
      expect(await model.ask(REQUEST)).toMatchObject({ value: VALUE });
      expect(calls).toHaveLength(3);
    });

    it.each([
      [400, false, 1, /refused the request/],
      [401, false, 1, /refused the (key|AWS credentials)/],
      [403, false, 1, /denied access/],
      [404, false, 1, /was not found/],
      [429, true, 3, /rate limit/],
      [500, true, 3, /failed/],
    ])('names the cause of a lasting HTTP %i, and quotes nothing', async (status, retryable, attempts, cause) => {
      const { model, calls } = await open(({ prompt }) => ({ status, message: `Could not read ${prompt}` }));
      const fault = await faultOf(model.ask(REQUEST));
      expect(fault).toMatchObject({ retryable, message: expect.stringMatching(cause) });
      expect(fault.message).toContain(model.name);
      expect(fault.message).not.toMatch(/quince/i);
      expect(fault.cause).toBeUndefined();
      expect(calls).toHaveLength(attempts);
    });

    it('times out', async () => {
      const { model } = await open(() => ({ hang: true }), { SOMNI_MODEL_TIMEOUT: '0.05' });
      const fault = await faultOf(model.ask(REQUEST));
      expect(fault).toMatchObject({ retryable: true, message: expect.stringMatching(/0.05 seconds.*_TIMEOUT/) });
    });

    it("rejects with an aborted signal's reason, during a call or before it, and then goes on working", async () => {
      const { model, calls } = await open((_call, index) => (index === 0 ? { hang: true } : { value: VALUE }));
      const stopper = new AbortController();
      const reason = new Error('Time is up.');
      const asking = model.ask(REQUEST, stopper.signal);
      await vi.waitUntil(() => calls.length === 1, { timeout: 30_000 });
      stopper.abort(reason);
      await expect(asking).rejects.toBe(reason);
      await expect(model.ask(REQUEST, stopper.signal)).rejects.toBe(reason);
      expect(await model.ask(REQUEST)).toMatchObject({ value: VALUE });
      expect(calls).toHaveLength(2);
    });

    it('keeps the answers to simultaneous questions apart', async () => {
      const { model } = await open(({ prompt }) => ({ value: { prompt } }));
      const prompts = ['one', 'two', 'three'];
      const replies = await Promise.all(prompts.map((prompt) => model.ask({ ...REQUEST, prompt })));
      expect(replies).toMatchObject(prompts.map((prompt) => ({ value: { prompt } })));
    });
  });
}
