import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fieldsOf } from '../../lib/memory/notes/call-input.js';
import type { Trigger } from '../../lib/memory/notes/trigger.js';
import { compileTrigger } from '../../lib/memory/notes/trigger-match.js';
import { TriggerSieve } from '../../lib/memory/notes/trigger-sieve.js';

const word = fc.constantFrom('rm', 'RM', '-rf', 'orders', ';', '(', ')', '7', 'true', '東', '<word>');
const phrase = fc.array(word, { minLength: 1, maxLength: 2 }).map((words) => words.join(' '));
const phrases = fc.array(phrase, { minLength: 1, maxLength: 2 });
const scalar = fc.oneof(phrase, fc.constantFrom('', 7, true, null));
const test = fc.oneof(
  fc.record({ has: fc.oneof(phrase, phrases) }),
  fc.record({ hasAny: phrases }),
  fc.record({ runs: phrases }),
  fc.record({ isAny: phrases }),
  fc.record({ lacks: phrase }),
  fc.record({ equals: scalar }),
  fc.record({ startsWith: fc.constantFrom('r', 'ord') }),
);
const condition = fc.tuple(fc.constantFrom(undefined, 'a', 'b'), test).map(([field, rest]) => ({ field, ...rest }));
const trigger = fc.record({ tool: fc.constant('sh'), when: fc.array(condition, { maxLength: 2 }) });

it('lets through every trigger that a call meets', () => {
  let met = 0;
  const input = fc.record({ a: scalar, b: phrases.map((parts) => parts.join(' ')) });
  const losesNone = fc.property(fc.array(trigger, { minLength: 8 }), input, (triggers, given) => {
    const fields = fieldsOf(given);
    const meets = (position: number) => compileTrigger(triggers[position] as Trigger).before({ fields });
    const expected = [...triggers.keys()].filter(meets);
    met += expected.length;
    expect(new TriggerSieve(triggers as Trigger[]).passing(fields).filter(meets)).toEqual(expected);
  });
  fc.assert(losesNone, { seed: 1, numRuns: 300 });
  expect(met).toBeGreaterThan(300);
});

it('holds back the triggers that share only common words with a call', () => {
  const triggers = Array.from({ length: 50 }, (_, n) => ({ tool: 'sql', when: [{ has: ['select', `table_${n}`] }] }));
  expect(new TriggerSieve(triggers).passing(fieldsOf({ query: 'SELECT * FROM Table_7' }))).toEqual([7]);
});
