import { z } from 'zod';
import { shorten } from '../../text.js';
import { withReason } from '../report.js';
import { listOf, MAX_TEXT } from './fields.js';
import { COMPARE } from './prompts/compare.js';
import type { Reasoner } from './reasoner.js';
import { withinTokens } from './tokens.js';

const PAIRS_A_CALL = 10;
const VERDICTS = ['different', 'same', 'conflict'] as const;

export type Comparison = (typeof VERDICTS)[number];

/** Asks how the two statements of each pair stand to each other. All must be open to one reader. */
export async function compareAll(
  reasoner: Reasoner,
  pairs: readonly (readonly [string, string])[],
): Promise<Comparison[]> {
  const textOf = ([a, b]: readonly [string, string]): string =>
    `A: ${shorten(a, MAX_TEXT)}\nB: ${shorten(b, MAX_TEXT)}`;
  const verdicts: Comparison[] = [];
  while (verdicts.length < pairs.length) {
    const some = withinTokens(
      pairs.slice(verdicts.length, verdicts.length + PAIRS_A_CALL),
      textOf,
      reasoner.roomBeside(COMPARE),
    );
    const result = await reasoner.ask({
      name: 'compare',
      instructions: COMPARE,
      schema: z.object({ pairs: listOf(z.object({ pair: z.number(), verdict: z.enum(VERDICTS) }), some.length) }),
      prompt: some.map((pair, n) => `Pair ${n + 1}\n${textOf(pair)}`).join('\n\n'),
    });
    if ('failure' in result) {
      const { journal } = reasoner;
      await journal.commit(withReason(journal.dream, 'unfinished', `Some notes were not compared. ${result.failure}`));
      reasoner.countFailure(result.failure);
    }
    const answers = 'answer' in result ? result.answer.pairs : [];
    verdicts.push(...some.map((_, n) => answers.find(({ pair }) => pair === n + 1)?.verdict ?? 'different'));
  }
  return verdicts;
}
