import type { NameRule } from '../pitfalls/name-trigger.js';
import type { Remedy } from '../pitfalls/remedy.js';
import type { Shape } from '../pitfalls/shapes.js';
import { english } from './english.js';
import { japanese } from './japanese.js';

/** What sets an error off. With no part, the note says only that the tool can fail so. */
export interface Culprit {
  readonly names?: readonly string[];
  readonly context?: NameRule['context'];
  /** Names of which nothing is known but that they failed. */
  readonly guessed?: readonly string[];
  readonly shape?: Shape;
}

export interface EpisodeParts {
  readonly goal: string;
  readonly failed: boolean;
  readonly answer?: string;
  readonly expected?: string;
  /** What the user or the outcome said of it. */
  readonly remark?: string;
  /** How a session with this goal succeeded. */
  readonly worked?: string;
}

/** The miners' own words in one language. What they quote from a log is never translated. */
export interface Phrasebook {
  remedy(remedy: Remedy): string;
  /** A remedy on its own. */
  sentence(remedy: string): string;
  pitfall(tool: string, culprit: Culprit, error: string, remedy: string): string;
  /** Follows a warning, to say which name of this call set it off. */
  unknownName(name: string, nearest?: string): string;
  /** The calls of one step can be made side by side. */
  procedure(task: string, steps: readonly (readonly string[])[], fallback?: string): string;
  /** Stands between an episode and its lesson. */
  readonly lessonLead: string;
  episode(parts: EpisodeParts): string;
}

/** The phrasebook for the language of a note's source. English stands in for those that have none. */
export function phrasebookFor(source: string): Phrasebook {
  return /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(source) ? japanese : english;
}
