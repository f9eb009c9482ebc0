import { expect, it } from 'vitest';
import { triggerSentence } from '../../lib/console/pages/notes/note-words.js';

const when = [{ field: 'query', has: 'total' }];

it.each([
  [{}, 'Before every call of `sql`.'],
  [{ when }, 'Before a call of `sql` where query has “total”.'],
  [{ error: 'no such' }, 'After `sql` fails, if the error has “no such”.'],
  [
    { when, error: 'no such' },
    'Before a call of `sql` where query has “total”. After `sql` fails, if the error has “no such”.',
  ],
])('says when the trigger %j warns', (trigger, sentence) => {
  expect(triggerSentence({ tool: 'sql', ...trigger })).toBe(sentence);
});
