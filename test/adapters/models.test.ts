import { expect, it } from 'vitest';
import { readConfig } from '../../lib/runtime/config.js';
import { openModel } from '../../lib/runtime/model.js';
import { describeModel, faultOf, REQUEST } from '../contracts/model.js';
import { scriptedModel } from '../services/scripted-model.js';
import { freePort } from '../services/service.js';

for (const protocol of ['openai', 'bedrock'] as const) {
  describeModel(protocol, async (script, settings) => {
    const { env, calls } = await scriptedModel(protocol, script);
    return { model: openModel(readConfig({ ...env, ...settings }).model), calls };
  });

  it(`says so when no server listens for ${protocol}`, async () => {
    const env = { SOMNI_MODEL: `${protocol}:any`, SOMNI_MODEL_URL: `http://127.0.0.1:${await freePort()}` };
    const fault = await faultOf(openModel(readConfig(env).model).ask(REQUEST));
    expect(fault).toMatchObject({ retryable: true, message: expect.stringContaining('could not be reached') });
  });
}
