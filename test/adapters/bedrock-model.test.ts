import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readConfig } from '../../lib/runtime/config.js';
import { openModel } from '../../lib/runtime/model.js';
import { faultOf, REQUEST, VALUE } from '../contracts/model.js';
import { startBedrock } from '../services/bedrock.js';
import type { ScriptedAnswer } from '../services/model-script.js';

const CLAUDE = 'anthropic.claude-sonnet-5-5';

async function open(id: string, region: string, answer: ScriptedAnswer = { value: VALUE }) {
  const bedrock = await startBedrock({ converse: () => answer });
  onTestFinished(bedrock.stop);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('AWS_REGION', region);
  const env = { SOMNI_MODEL: `bedrock:${id}`, SOMNI_MODEL_URL: bedrock.url };
  return { model: openModel(readConfig(env).model), calls: bedrock.calls };
}

describe('a model on Bedrock', () => {
  it.each([
    [CLAUDE, 'us-west-2', `us.${CLAUDE}`],
    [CLAUDE, 'us-gov-west-1', `us-gov.${CLAUDE}`],
    [CLAUDE, 'eu-central-1', `eu.${CLAUDE}`],
    [CLAUDE, 'ap-northeast-1', `jp.${CLAUDE}`],
    [CLAUDE, 'ap-southeast-2', `au.${CLAUDE}`],
    [`global.${CLAUDE}`, 'sa-east-1', `global.${CLAUDE}`],
    ['amazon.nova-pro-v1:0', 'us-east-1', 'amazon.nova-pro-v1:0'],
  ])('%s is called from %s as %s', async (id, region, modelId) => {
    const { model, calls } = await open(id, region);
    expect(await model.ask(REQUEST)).toMatchObject({ value: VALUE });
    expect(calls).toMatchObject([{ modelId }]);
    expect(model.name).toBe(`bedrock:${id}`);
  });

  it('is not sent round the world unasked', async () => {
    const { model, calls } = await open(CLAUDE, 'sa-east-1');
    const fault = await faultOf(model.ask(REQUEST));
    expect(fault).toMatchObject({ retryable: false, message: expect.stringContaining(`global.${CLAUDE}`) });
    expect(calls).toEqual([]);
  });

  it.each<[ScriptedAnswer, RegExp]>([
    [{ status: 400, message: 'The provided model identifier is invalid.' }, /Check the id/],
    [{ status: 400, message: "Invocation with on-demand throughput isn't supported." }, /Put its prefix/],
    [{ status: 400, message: "This model doesn't support tool use." }, /does not take tools/],
    [{ status: 404, message: 'Model use case details have not been submitted for this account.' }, /use-case form/],
    [{ status: 400, code: 'ServiceQuotaExceededException' }, /no quota left/],
    [{ status: 403, code: 'ExpiredTokenException' }, /Sign in again/],
  ])('names the cure for %o', async (answer, cure) => {
    const { model } = await open(CLAUDE, 'us-east-1', answer);
    expect(await faultOf(model.ask(REQUEST))).toMatchObject({ retryable: false, message: expect.stringMatching(cure) });
  });
});
