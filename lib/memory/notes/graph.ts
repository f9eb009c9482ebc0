import { uniqueBy } from '../collections.js';
import { normalized } from '../text.js';
import { namesIn } from './names.js';
import type { Note, Relation } from './note.js';
import { isFactOrPreference, MAX_NODE_CHARACTERS } from './note.js';

const MAX_NODES = 16;
/** A longer text is no plain statement. */
const MAX_STATEMENT_CHARACTERS = 200;

const PHRASE = String.raw`[\p{L}\p{N}\x60][^\s,;:]*(?: [^\s,;:]+){0,3}?`;
const VERBS =
  'is|are|runs on|runs in|lives in|works (?:at|for|on|with)|reports to|belongs to|depends on|runs|owns|leads|manages|maintains|uses';
const STATEMENT = new RegExp(
  `^(?<owner>[Oo]ur |[Mm]y |[Tt]he )?(?<subject>${PHRASE}) (?<predicate>${VERBS})(?: now)? (?:the |our |an? )?(?<object>${PHRASE})(?: now)?[.!]?$`,
  'u',
);
const JAPANESE_STATEMENT = /^(?<subject>[^、。は]{1,30})は、?\s?(?<object>[^、。はがをで]{1,40}?)\s?です[。！]?$/;
/** With one of these, a triple would say more than the sentence does, or the opposite. */
const HEDGE =
  /\b(?:not|no|never|if|when|unless|but|and|or|maybe|perhaps|probably|sometimes|only|former|it|this|that|these|those|there|what|who|he|she|they|you|we|I)\b|n['’]t\b/i;

export interface GraphNode {
  /** The same for two spellings of a name that differ in case or punctuation. */
  readonly key: string;
  readonly name: string;
}

type Linked = Pick<Note, 'kind' | 'text' | 'entities' | 'relations'>;

/** The entities that a note names. */
export function nodesOf(note: Linked): GraphNode[] {
  const ends = relationsOf(note).flatMap(({ subject, object }) => [subject, object]);
  // The text of a pitfall or an episode quotes calls and errors, whose capitals name nothing.
  const written = note.kind === 'pitfall' || note.kind === 'episode' ? [] : namesIn(note.text);
  const nodes = [...note.entities, ...ends, ...written]
    .map((name) => ({ key: nodeKey(name), name }))
    .filter(({ key, name }) => key !== '' && name.length <= MAX_NODE_CHARACTERS);
  return uniqueBy(nodes, ({ key }) => key).slice(0, MAX_NODES);
}

export function nodeKey(name: string): string {
  return normalized(name).replace(/^(?:the|our) /, '');
}

/** A note's stored relations; else the one that a plain statement about something named spells out. */
export function relationsOf({ kind, text, relations }: Pick<Linked, 'kind' | 'text' | 'relations'>): Relation[] {
  if (relations?.length) return relations;
  if (!isFactOrPreference({ kind }) || text.length > MAX_STATEMENT_CHARACTERS || HEDGE.test(text)) return [];
  const {
    owner,
    subject,
    predicate = 'is',
    object,
  } = (STATEMENT.exec(text) ?? JAPANESE_STATEMENT.exec(text))?.groups ?? {};
  if (!subject || !object || /^(?:\w+ing|in|on|at|for|to|very|too|so)\b/.test(object)) return [];
  const ends = { subject: bare(/^my/i.test(owner ?? '') ? `my ${subject}` : subject), object: bare(object) };
  const names = namesIn(text);
  const isSound =
    Object.values(ends).some((end) => names.includes(end)) &&
    Object.values(ends).every((end) => end !== '' && end.length <= MAX_NODE_CHARACTERS);
  return isSound ? [{ subject: ends.subject, predicate, object: ends.object }] : [];
}

function bare(phrase: string): string {
  return phrase.replace(/[`"“”]|[.!]$/g, '').trim();
}
