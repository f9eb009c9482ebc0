import { expect, test } from 'vitest';
import { assistant, logbook, user } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

async function notesFrom(...steps) {
  const somni = testSomni();
  await somni.learn(logbook()(steps));
  return (await somni.notes()).map(({ kind, text }) => [kind, text]);
}

test.each([
  ['We use pnpm here, never npm.', 'fact'],
  ['In this repo we use vitest.', 'fact'],
  ['Always rebase on main.', 'preference'],
  ['Always squash before merging.', 'preference'],
  ['Always sign your commits.', 'preference'],
  ['Always embed the fonts.', 'preference'],
  ['Always ping the owner first.', 'preference'],
  ['Never disable the linter.', 'preference'],
  ['Never give refunds in cash.', 'preference'],
  ['Never force-push to main.', 'preference'],
  ["Don't add comments to the code.", 'preference'],
  ['Do not touch the lockfile in this repo.', 'preference'],
])('a standing instruction: %s', async (said, kind) => {
  expect(await notesFrom(user(said))).toEqual([[kind, said]]);
});

test.each([
  'Always happy to help.',
  'Always a pleasure!',
  'Always good to hear from you.',
  'Always wanted to see Rome.',
  'Always fails on the second run.',
  'Always looking for new books.',
  'Never mind.',
  'Never again!',
  'Never give up!',
  'We use it here.',
  "Don't worry about the tests.",
  "Don't add tests yet.",
  "Don't touch the lockfile.",
  "Don't add the new tests.",
  "Fix the login bug. Don't add tests.",
])('chat, or about one task: %s', async (said) => {
  expect(await notesFrom(user(said))).toEqual([]);
});

test('a ban that answers a question is about the task', async () => {
  expect(await notesFrom(assistant('Shall I add tests?'), user("Don't add tests."))).toEqual([]);
});
