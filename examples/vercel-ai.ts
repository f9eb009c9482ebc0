import { openai } from '@ai-sdk/openai';
import * as ai from 'ai';
import { Somni } from 'somni-client';
import { withMemory } from 'somni-client/vercel-ai';
import { z } from 'zod';

const somni = new Somni({ timeoutMs: 10_000 }); // Reads SOMNI_URL and SOMNI_API_KEY.
const ticket = ai.tool({
  description: 'Opens a support ticket',
  inputSchema: z.object({ title: z.string(), priority: z.string() }),
  execute: ({ priority }) => {
    if (!/^P[123]$/.test(priority)) throw new Error(`invalid priority "${priority}"; expected one of P1, P2, P3`);
    return 'Opened.';
  },
});

for (const prompt of ['Open an urgent ticket: checkout is down.', 'Open an urgent ticket: search is down.']) {
  const { generateText } = withMemory(ai, somni.session());
  const model = openai.chat('gpt-5-mini');
  const { steps } = await generateText({ model, tools: { ticket }, stopWhen: ai.stepCountIs(5), prompt });
  console.log(steps.flatMap((step) => step.toolCalls.map((call) => JSON.stringify(call.input))).join(' then '));
  await somni.dream(); // A server does this by itself when it is idle.
}
