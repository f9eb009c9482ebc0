import { onTestFinished } from 'vitest';
import { startBedrock } from './bedrock.js';
import type { ModelCall, Script, ScriptedAnswer } from './model-script.js';
import { startOpenAi } from './openai.js';

export type Protocol = 'openai' | 'bedrock';

export interface ScriptedModel {
  /** For `testSomni({ env })` or `readConfig`. */
  readonly env: Record<string, string>;
  readonly calls: readonly ModelCall[];
}

/** A model's server on loopback, for one test. An error that the script throws fails that test. */
export async function scriptedModel(protocol: Protocol, script: Script): Promise<ScriptedModel> {
  const calls: ModelCall[] = [];
  const thrown: unknown[] = [];
  const answer = async (call: ModelCall): Promise<ScriptedAnswer> => {
    try {
      return await script(call, calls.push(call) - 1);
    } catch (error) {
      thrown.push(error);
      return { status: 400 };
    }
  };
  const server = await (protocol === 'openai' ? startOpenAi({ chat: answer }) : startBedrock({ converse: answer }));
  onTestFinished(async () => {
    await server.stop();
    if (thrown.length > 0) throw thrown[0];
  });
  const name = protocol === 'openai' ? 'openai:scripted' : 'bedrock:anthropic.claude-scripted';
  return { env: { SOMNI_MODEL: name, SOMNI_MODEL_URL: server.url }, calls };
}
