import { BedrockRuntimeClient, InvokeModelCommand } from '@aws-sdk/client-bedrock-runtime';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createTitanEmbedder, type TitanEmbedderOptions } from '../../lib/adapters/models/titan-embedder.js';
import { cosine, embedderContract } from '../contracts/embedder.js';
import { type BedrockOptions, startBedrock } from '../services/bedrock.js';
import { TITAN_MODEL } from '../services/bedrock-titan.js';
import { realEmbedder } from '../support/real-embedder.js';

async function open(options: Partial<TitanEmbedderOptions> = {}, serving: BedrockOptions = {}) {
  const bedrock = await startBedrock({ embed: async () => [3, 4], ...serving });
  onTestFinished(() => bedrock.stop());
  const client = new BedrockRuntimeClient({ endpoint: bedrock.url });
  const embedder = createTitanEmbedder({ client, modelId: TITAN_MODEL, dimensions: 512, ...options });
  return { bedrock, client, embedder };
}

describe('the Titan embedder', () => {
  embedderContract(async (context) => (await open({}, { embed: (await realEmbedder(context)).embed })).embedder);

  it.each([256, 512, 1024])('gives %i dimensions, under a name of their own', async (dimensions) => {
    const { embedder, bedrock } = await open({ dimensions });
    expect(await embedder.embed('text')).toHaveLength(dimensions);
    expect(embedder.model).toBe(`${TITAN_MODEL}@${dimensions}`);
    expect(bedrock.calls).toEqual([{ modelId: TITAN_MODEL, accessKeyId: 'testing' }]);
  });

  it('takes an ARN and a floor', async () => {
    const modelId = `arn:aws:bedrock:us-east-1::foundation-model/${TITAN_MODEL}`;
    const { embedder, bedrock } = await open({ modelId, similarityFloor: 0.2 });
    await embedder.embed('text');
    expect([bedrock.calls[0]?.modelId, embedder.similarityFloor]).toEqual([modelId, 0.2]);
  });

  it('refuses a size that Titan does not have, and a floor that is no cosine', async () => {
    await expect(open({ dimensions: 384 })).rejects.toThrow('256, 512, 1024');
    await expect(open({ similarityFloor: Number.NaN })).rejects.toThrow('between 0 and 1');
  });

  it.each(['東', '😀', '7,'])('cuts a long run of %s to what Titan takes, on a whole character', async (unit) => {
    let received = '';
    const embed = async (text: string): Promise<number[]> => {
      received = text;
      return [1];
    };
    await (await open({}, { embed })).embedder.embed(`${' '.repeat(9000)}a${unit.repeat(30_000)}`);
    expect(received).toMatch(new RegExp(`^a(${unit}){1900,}7?$`, 'u'));
  });

  it('gets past a throttle, and reports one that lasts', async () => {
    const { embedder, bedrock } = await open();
    bedrock.fail('throttle', 1);
    await embedder.embed('text');
    expect(bedrock.calls).toHaveLength(2);
    bedrock.fail('throttle');
    await expect(embedder.embed('text')).rejects.toMatchObject({ name: 'ThrottlingException' });
  });

  it('reports a denial without retrying, and works once access is given', async () => {
    const { embedder, bedrock } = await open();
    bedrock.fail('deny');
    await expect(embedder.embed('text')).rejects.toMatchObject({ name: 'AccessDeniedException' });
    expect(bedrock.calls).toHaveLength(1);
    bedrock.recover();
    expect(await embedder.embed('text')).toHaveLength(512);
  });

  it("gives up on a call that hangs, at its own limit or at the caller's signal", async () => {
    const impatient = await open({ timeoutMs: 50 });
    impatient.bedrock.fail('hang');
    await expect(impatient.embedder.embed('text')).rejects.toThrow('no answer in 50 ms');

    const { embedder, bedrock } = await open();
    bedrock.fail('hang');
    const caller = new AbortController();
    const waiting = embedder.embed('text', caller.signal);
    await expect.poll(() => bedrock.calls, { timeout: 30_000 }).toHaveLength(1);
    caller.abort(new Error('No longer wanted.'));
    await expect(waiting).rejects.toThrow('No longer wanted.');
  });

  it('refuses a zero vector, which the index would', async () => {
    const { embedder } = await open({}, { embed: async () => [0] });
    await expect(embedder.embed('text')).rejects.toThrow('no direction');
  });
});

describe('the Bedrock stand-in', () => {
  it("keeps the local model's cosines", async (context) => {
    const local = await realEmbedder(context);
    const { embedder } = await open({ dimensions: 1024 }, { embed: undefined });
    const [a, b] = ['The invoice is overdue.', 'A bill was not paid.'];
    const expected = cosine(await local.embed(a), await local.embed(b));
    expect(cosine(await embedder.embed(a), await embedder.embed(b))).toBeCloseTo(expected, 5);
  });

  it.each([
    [{ inputText: '' }, 'inputText'],
    [{ inputText: ['a', 'b'] }, 'inputText'],
    [{ inputText: 'a'.repeat(50_001) }, 'inputText'],
    [{ inputText: 'word '.repeat(9000) }, 'Too many input tokens'],
    [{ inputText: 'a', dimensions: 384 }, 'dimensions'],
    [{ inputText: 'a', truncate: true }, 'truncate'],
  ])('refuses bad request %#', async (request, named) => {
    const { client } = await open();
    const input = { modelId: TITAN_MODEL, contentType: 'application/json', body: JSON.stringify(request) };
    await expect(client.send(new InvokeModelCommand(input))).rejects.toMatchObject({
      name: 'ValidationException',
      message: expect.stringContaining(named),
    });
  });

  it('refuses an unknown model, and a call that is not allowed', async () => {
    await expect((await open({ modelId: 'other' })).embedder.embed('text')).rejects.toThrow('identifier is invalid');
    await expect((await open({}, { allows: () => false })).embedder.embed('text')).rejects.toThrow('not authorized');
  });

  it('also speaks HTTP/1.1, and wants a signature', async () => {
    const { bedrock } = await open();
    const response = await fetch(`${bedrock.url}/model/${TITAN_MODEL}/invoke`, { method: 'POST', body: '{}' });
    expect([response.status, response.headers.get('x-amzn-errortype')]).toEqual([403, 'AccessDeniedException']);
  });
});
