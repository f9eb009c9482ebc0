import { unique } from '../../lib/memory/collections.js';
import { Dice } from '../large/dice.js';

const WHOLE_TURNS = 10_000;
const SHORTEST_SENTENCE = 30;

/**
 * Each note's text, in parts. The first 10,000 are whole turns. The data has too few for more, so each later note is
 * two of those turns' sentences, drawn at random. No two notes are the same.
 */
export function noteParts(turns: readonly string[], count: number): string[][] {
  const whole = turns.slice(0, WHOLE_TURNS);
  const notes = new Map(whole.slice(0, count).map((turn) => [turn, [turn]]));
  const sentences = unique(whole.flatMap((turn) => turn.split(/(?<=[.!?])\s+/))).filter(
    (sentence) => sentence.length > SHORTEST_SENTENCE,
  );
  if (count > notes.size + sentences.length ** 2 / 2) throw new RangeError(`Too few turns for ${count} notes.`);
  const dice = new Dice(20_261_229);
  while (notes.size < count) {
    const parts = [dice.pick(sentences), dice.pick(sentences)];
    if (!notes.has(parts.join(' '))) notes.set(parts.join(' '), parts);
  }
  return [...notes.values()];
}
