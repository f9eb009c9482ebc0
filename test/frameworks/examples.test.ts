import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { agentModel } from '../services/agent-model.js';
import { nodeAtLeast } from '../services/node.js';
import { optional } from '../services/optional.js';
import { inProject, testCli } from '../support/run-cli.js';
import { scratchProject } from '../support/scratch-project.js';
import { clerk, REFUSAL } from './world.js';

const node22 = await optional('Node 22', () => nodeAtLeast(22));

const AI_6 = { ai: 'ai', '@ai-sdk/openai': '@ai-sdk/openai', zod: 'zod' };
const AI_7 = { ai: 'ai-7', '@ai-sdk/openai': 'ai-7-openai', zod: 'zod' };
const STRANDS = { '@strands-agents/sdk': '@strands-agents/sdk', zod: 'zod' };

describe.each([
  { framework: 'AI SDK 6', example: 'vercel-ai', packages: AI_6, node: process.execPath },
  { framework: 'AI SDK 7', example: 'vercel-ai', packages: AI_7, node: node22 },
  { framework: 'Strands', example: 'strands', packages: STRANDS, node: node22 },
])('the example for $framework', ({ example, packages, node }) => {
  it.skipIf(!node)('makes its mistake in the first session only', async () => {
    const [server, model] = await Promise.all([testCli().serve(), agentModel(clerk)]);
    const env = { ...server.env, OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'none' };

    const { stderr } = await scratchProject(packages).runExample(example, { env, node });

    const results = model.prompts.flatMap(({ last }) => (last.role === 'tool' ? [last.text] : []));
    expect(results, stderr).toEqual([expect.stringContaining(REFUSAL), 'Opened.', 'Opened.']);
  });
});

it.each([
  ['6', AI_6],
  ['7', AI_7],
])("keeps the types of AI SDK %s in a user's project", async (_, packages) => {
  const project = scratchProject(packages);
  const files = ['test/frameworks/typed-use.ts', 'examples/vercel-ai.ts'];
  for (const [index, file] of files.entries()) cpSync(inProject(file), join(project.folder, `${index}.ts`));
  const args = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '0.ts', '1.ts'];

  const { stdout, code } = await project.run(inProject('node_modules/typescript/bin/tsc'), { args }).catch((it) => it);

  expect({ stdout, code }).toEqual({ stdout: '' });
});
