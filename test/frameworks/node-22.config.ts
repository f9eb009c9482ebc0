import { defineConfig } from 'vitest/config';

/** What node-22.test.ts runs under a newer Node. By hand: vitest run --config test/frameworks/node-22.config.ts */
export default defineConfig({
  resolve: { alias: { ai: 'ai-7', '@ai-sdk/openai': 'ai-7-openai' } },
  test: {
    include: ['test/frameworks/vercel-ai.test.ts', 'test/frameworks/strands.scenarios.ts'],
    isolate: false,
    maxWorkers: 1,
    testTimeout: 60_000,
  },
});
