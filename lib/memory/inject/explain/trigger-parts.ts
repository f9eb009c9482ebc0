import type { Tokens } from '../../notes/tokens.js';
import { foresees, type Trigger } from '../../notes/trigger.js';
import { type CallView, compileTrigger } from '../../notes/trigger-match.js';
import { triggerWords } from '../../notes/trigger-words.js';

/** One condition of a trigger, held against a call. */
export interface TriggerPart {
  readonly about: 'call' | 'session' | 'failure';
  readonly words: string;
  readonly isMet: boolean;
}

/** The conditions that decide whether a pitfall speaks. Each is tested alone, by the code that tests the whole. */
export function decidingParts(trigger: Trigger, call: CallView, error: Tokens | undefined): TriggerPart[] {
  const { tool, when = [], after, unlessAfter } = trigger;
  const partOf = (about: TriggerPart['about'], condition: Omit<Trigger, 'tool'>): TriggerPart[] => {
    const alone = { tool, ...condition };
    const test = compileTrigger(alone);
    const isMet = error ? test.afterFailure(call, error) : test.before(call);
    return triggerWords(alone).map((words) => ({ about, words, isMet }));
  };
  // After a failure, a trigger that knows an error goes by that alone.
  if (trigger.error !== undefined && (error || !foresees(trigger))) return partOf('failure', { error: trigger.error });
  return [
    ...when.flatMap((condition) => partOf('call', { when: [condition] })),
    ...partOf('session', { after }),
    ...partOf('session', { unlessAfter }),
  ];
}
