import { scriptedModel } from '../services/scripted-model.js';
import { testSomni } from './test-somni.js';

const NOTHING = { reflect: { notes: [] }, induce: { lessons: [] }, compare: { pairs: [] } };

/** A script from a function for each sort of request. Where one is missing or gives nothing, the model finds nothing. */
export const answering = (answers) => (call) => ({
  value: { ...NOTHING[call.name], ...answers[call.name]?.(call.prompt) },
});

/** A real Somni whose model is reached through the real SDK, on a scripted loopback server. */
export async function somniWithModel(script, { protocol = 'openai', env = {}, ...options } = {}) {
  const model = await scriptedModel(protocol, typeof script === 'function' ? script : answering(script));
  const asked = (name) => model.calls.filter((call) => call.name === name);
  return { ...testSomni({ env: { ...model.env, ...env }, ...options }), calls: model.calls, asked };
}

export const fact = (text, quote, more = {}) => ({ kind: 'fact', text, quote, ...more });

/** The handle under which a prompt shows the note that holds these words. */
export const handleOf = (prompt, words) =>
  prompt
    .split('\n')
    .find((line) => /^N\d+ /.test(line) && line.includes(words))
    ?.split(' ')[0];

/** What the user said in the session, or the part of it, that a prompt holds. */
export const saidIn = (prompt) => [...prompt.matchAll(/^user: (.*)$/gm)].map(([, text]) => text);

/** Answers a comparison with one verdict for every pair. */
export const always = (verdict) => (prompt) => ({
  pairs: [...prompt.matchAll(/^Pair (\d+)$/gm)].map(([, pair]) => ({ pair: Number(pair), verdict })),
});

export const refusalsOf = ({ reasons }) =>
  reasons.filter(({ about }) => about === 'refused').map(({ reason }) => reason);
