import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf } from '../errors.js';
import { DEADLINES } from './events.js';
import { hookLogger } from './hook-log.js';
import type { HelperRole } from './start-helper.js';
import { optionsOf, targetOf } from './target.js';

/** Nobody watches a helper, so none may hang for good. A dream that is cut short is resumed by the next. */
const LIFETIME_MS: Record<HelperRole, number> = { recall: 5 * DEADLINES.UserPromptSubmit, work: 30 * 60_000 };

export async function runHelper(role: HelperRole, words: readonly string[]): Promise<void> {
  const target = targetOf(optionsOf(words));
  const logger = hookLogger(target);
  const help = async (): Promise<void> => {
    if (role === 'work') return (await import('./work.js')).work(target, logger);
    const [[question], { recall }] = await Promise.all([once(process, 'message'), import('./recall.js')]);
    // The hook may have given up, which it has logged.
    await recall(target, logger, question, (recalled) => process.send?.(recalled, () => undefined));
  };
  const outlive = (): Promise<never> =>
    sleep(LIFETIME_MS[role]).then(() => Promise.reject(new Error('it took too long')));
  await Promise.race([help(), outlive()]).catch((error: unknown) =>
    logger.warn('A helper failed.', { role, cause: causeOf(error) }),
  );
}
