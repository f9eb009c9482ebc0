// Only compiled, in a user's project, against each version of the AI SDK.
import * as ai from 'ai';
import { Somni } from 'somni-client';
import { withMemory } from 'somni-client/vercel-ai';
import { z } from 'zod';

const somni = new Somni();
const model = 'some/model';
const tools = { count: ai.tool({ inputSchema: z.object({ word: z.string() }), execute: ({ word }) => word.length }) };

const { generateText, ToolLoopAgent } = withMemory(ai, ({ options }) => somni.session({ user: options?.user }));
const { streamText } = withMemory({ streamText: ai.streamText }, somni.session(), { advice: 'stop-once' });

const result = await generateText({
  model,
  tools,
  prompt: '',
  output: ai.Output.object({ schema: z.object({ total: z.number() }) }),
  onStepFinish: ({ staticToolCalls }) => void (staticToolCalls[0]?.input.word satisfies string | undefined),
});
result.output.total satisfies number;
// @ts-expect-error: the tool gives a number
result.staticToolResults[0]?.output satisfies string | undefined;
// @ts-expect-error: there is no such tool
streamText({ model, tools, prompt: '', activeTools: ['other'] });

const agent = new ToolLoopAgent({ model, tools, callOptionsSchema: z.object({ user: z.string() }) });
await ai.createAgentUIStreamResponse({ agent, uiMessages: [], options: { user: 'u1' } });
// @ts-expect-error: the agent's options need a user
await agent.generate({ prompt: '', options: {} });
// @ts-expect-error: a client is not a session
withMemory(ai, somni);
