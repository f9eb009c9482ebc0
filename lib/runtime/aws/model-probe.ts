import { PortFault } from '../../memory/errors.js';
import { MINUTE } from '../../memory/ports/clock.js';
import type { ModelRequest } from '../../memory/ports/model.js';
import { optionalSetting } from './environment.js';
import type { ModelProbe } from './invocations.js';
import { openModel } from './model-port.js';
import { probe } from './probe.js';

const QUESTION: ModelRequest = {
  instructions: 'This is a test of the connection. Set `awake` to true.',
  prompt: 'Are you awake?',
  answer: {
    name: 'probe',
    schema: { type: 'object', properties: { awake: { type: 'boolean' } }, required: ['awake'] },
  },
  // Room for a model that thinks first.
  maxTokens: 1000,
};

/** Asks the model one question, with the dream function's own rights and network. It sends no one's data. */
export async function probeModel(): Promise<ModelProbe> {
  const id = optionalSetting('model');
  if (!id) return { state: 'off' };
  const result = await probe(MINUTE, async (signal) => {
    const reply = await openModel()?.ask(QUESTION, signal);
    if (reply && 'flaw' in reply) {
      throw new PortFault(`${id} gave an answer that was ${reply.flaw}. Choose a model that can call tools.`, false);
    }
  });
  return { ...result, id };
}
