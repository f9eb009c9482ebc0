import { describe, expect, it, onTestFinished } from 'vitest';
import { readConfig } from '../../lib/runtime/config.js';
import { openEmbedder } from '../../lib/runtime/embedder.js';
import { embedderContract } from '../contracts/embedder.js';
import { faultOf } from '../contracts/model.js';
import { type BedrockOptions, startBedrock } from '../services/bedrock.js';
import { TITAN_MODEL } from '../services/bedrock-titan.js';
import { type OpenAiOptions, startOpenAi } from '../services/openai.js';
import { openAiError } from '../services/openai-chat.js';
import { realEmbedder } from '../support/real-embedder.js';
import { testSomni } from '../support/test-somni.js';

async function onOpenAi(options: OpenAiOptions, settings: Record<string, string> = {}) {
  const server = await startOpenAi(options);
  onTestFinished(server.stop);
  const env = { SOMNI_EMBEDDER: 'openai:small', SOMNI_EMBEDDER_URL: server.url, ...settings };
  return { server, env, embedder: openEmbedder(readConfig(env).embedder, console) };
}

async function onBedrock(options: BedrockOptions) {
  const server = await startBedrock(options);
  onTestFinished(server.stop);
  const env = { SOMNI_EMBEDDER: `bedrock:${TITAN_MODEL}`, SOMNI_EMBEDDER_URL: server.url };
  return { server, env, embedder: openEmbedder(readConfig(env).embedder, console) };
}

describe('SOMNI_EMBEDDER=openai:NAME', () => {
  embedderContract(async (context) => (await onOpenAi({ embed: (await realEmbedder(context)).embed })).embedder);

  it('scales a vector to length 1, and names vectors of another size apart', async () => {
    const embed = async () => [3, 4, 12];
    const [whole, short] = [await onOpenAi({ embed }), await onOpenAi({ embed }, { SOMNI_EMBEDDER_DIMENSIONS: '2' })];
    expect(await short.embedder.embed('text')).toEqual(Float32Array.of(0.6, 0.8));
    expect(short.embedder.model).not.toBe(whole.embedder.model);
  });

  it('halves a text until a small model takes it, without retrying what was refused', async () => {
    const { embedder, server } = await onOpenAi({
      embed: async () => [1],
      intercept: ({ body }) =>
        String(body.input).length > 1500
          ? openAiError(500, 'input (900 tokens) is too large to process. increase the physical batch size')
          : undefined,
    });
    expect(await embedder.embed('word '.repeat(5000))).toHaveLength(1);
    expect(server.requests.map(({ body }) => String(body.input).length)).toEqual([8000, 4000, 2000, 1000]);
  });

  it.each<[string, OpenAiOptions, RegExp]>([
    ['a vector of zeros', { embed: async () => [0, 0, 0] }, /gave no vector/],
    ['a vector of another size', { embed: async () => [1] }, /1 dimensions, not 3/],
    ['a web page', { intercept: () => ({ status: 200, body: '<html>' }) }, /gave no vector/],
    ['a refused key', { intercept: () => openAiError(401) }, /Set SOMNI_EMBEDDER_KEY/],
    ['a server for chat alone', { intercept: () => openAiError(501) }, /does not offer this call/],
  ])('names the fault in %s', async (_what, options, cause) => {
    const { embedder } = await onOpenAi(options, { SOMNI_EMBEDDER_DIMENSIONS: '3' });
    expect((await faultOf(embedder.embed('text'))).message).toMatch(cause);
  });
});

describe('SOMNI_EMBEDDER=bedrock:ID', () => {
  embedderContract(async (context) => (await onBedrock({ embed: (await realEmbedder(context)).embed })).embedder);

  it('names the cure when access is denied', async () => {
    const { embedder } = await onBedrock({ embed: async () => [1], allows: () => false });
    expect((await faultOf(embedder.embed('text'))).message).toContain('Allow bedrock:InvokeModel');
  });
});

describe('Somni with a served embedder', () => {
  /** The harbour and the port have a cosine of 0.6, and all else is at right angles to both. */
  const embedIn = (dimensions: number) => async (text: string) => {
    const start = /harbour/.test(text) ? [1, 0, 0] : /port/.test(text) ? [0.6, 0.8, 0] : [0, 0, 1];
    return Array.from({ length: dimensions }, (_, n) => start[n] ?? 0);
  };
  async function found(env: Record<string, string>): Promise<string[]> {
    const somni = testSomni({ env });
    for (const text of ['The harbour shuts at dusk.', 'Invoices go out monthly.'])
      await somni.post('/v1/notes', { text });
    await somni.local.finishIndexing();
    return (await somni.inject('port closing time')).items.map(({ text }) => text);
  }

  it.each([3, 768, 3072])('finds a note by its vector of %i dimensions alone', async (dimensions) => {
    const { env } = await onOpenAi({ embed: embedIn(dimensions) });
    expect(await found(env)).toEqual(['The harbour shuts at dusk.']);
  });

  it('finds it through Titan too, unless the floor is set above its cosine', async () => {
    const { env } = await onBedrock({ embed: embedIn(3) });
    expect(await found(env)).toEqual(['The harbour shuts at dusk.']);
    expect(await found({ ...env, SOMNI_SIMILARITY_FLOOR: '0.7' })).toEqual([]);
  });
});
