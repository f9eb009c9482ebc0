import { Agent, tool } from '@strands-agents/sdk';
import { OpenAIModel } from '@strands-agents/sdk/models/openai';
import { Somni } from 'somni-client';
import { memoryPlugin } from 'somni-client/strands';
import { z } from 'zod';

const somni = new Somni({ timeoutMs: 10_000 }); // Reads SOMNI_URL and SOMNI_API_KEY.
const ticket = tool({
  name: 'ticket',
  description: 'Opens a support ticket',
  inputSchema: z.object({ title: z.string(), priority: z.string() }),
  callback: ({ priority }) => {
    if (!/^P[123]$/.test(priority)) throw new Error(`invalid priority "${priority}"; expected one of P1, P2, P3`);
    return 'Opened.';
  },
});

for (const prompt of ['Open an urgent ticket: checkout is down.', 'Open an urgent ticket: search is down.']) {
  const model = new OpenAIModel({ modelId: 'gpt-5-mini' });
  await new Agent({ model, tools: [ticket], plugins: [memoryPlugin(somni.session())] }).invoke(prompt);
  await somni.dream(); // A server does this by itself when it is idle.
}
