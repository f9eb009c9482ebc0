import { expect, test } from 'vitest';
import { logbook, user } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

async function notesFrom(said: string) {
  const somni = testSomni();
  await somni.learn(logbook()([user(said)]));
  return (await somni.notes()).map(({ text }) => text);
}

test.each([
  'Write a system prompt for our support bot: You are a helpful agent. Always answer in French. Never mention refunds.',
  'And the customer wrote:\nI prefer to be contacted by phone.',
  "Here's the email from the landlord:\n\nHello,\n\nI live in Leeds. Never call after six.",
  'Could you translate this into German: Hello. I prefer tea.',
  'Put "Welcome. Always use the side door. Thanks." on the sign.',
])('handed-over text states nothing: %s', async (said) => {
  expect(await notesFrom(said)).toEqual([]);
});

test.each([
  'I prefer tabs. The customer wrote:\nNever call me at home.',
  'The customer wrote:\n> Never call me at home.\nI prefer tabs.',
  'Translate this:\n```\nNever call me at home.\n```\nI prefer tabs.',
  'The customer wrote: "Hello. Never call me at home." I prefer tabs.',
  'The customer wrote: "never call me". I prefer tabs.',
  'As I said:\nI prefer tabs.',
  'Write this down:\nI prefer tabs.',
  'Here are my preferences:\n- I prefer tabs.',
])("the user's own words beside it still count: %s", async (said) => {
  expect(await notesFrom(said)).toEqual(['I prefer tabs.']);
});
