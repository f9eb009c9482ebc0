import { z } from 'zod';
import { compareText, groupBy, unique, uniqueBy } from '../collections.js';
import { searchNotes } from '../inject/search-notes.js';
import type { Memory } from '../memory.js';
import type { Sanitized } from '../sanitize/evidence.js';
import { normalized } from '../text.js';
import { nodeKey, nodesOf, relationsOf } from './graph.js';
import { LIVE_STATUSES, NOTE_KINDS, type Note, relationSchema } from './note.js';
import type { NoteReach } from './note-store.js';

const LATEST_NOTES = 500;
const SEARCHED_NOTES = 200;
/** Episodes are many, and would crowd out the notes that say what things are. */
const FILTER = { statuses: LIVE_STATUSES, kinds: NOTE_KINDS.filter((kind) => kind !== 'episode') };

const noteIds = z.array(z.string()).describe('The ids of the notes that say so.');

export const graphSchema = z
  .object({
    entities: z.array(z.object({ name: z.string(), notes: noteIds })).describe('The most often named first.'),
    relations: z.array(z.object({ ...relationSchema.shape, notes: noteIds })).describe('Among those entities.'),
    truncated: z.boolean().describe('There may be more than `limit`, or the bound on notes, let through.'),
  })
  .meta({ id: 'Graph' });

export type Graph = z.infer<typeof graphSchema>;

/** The graph of the reader's latest notes; or, with an entity, of the notes of any age that name it. */
export async function readGraph(
  memory: Memory,
  reach: NoteReach,
  { entity, limit }: { readonly entity?: Sanitized<string>; readonly limit: number },
): Promise<Graph> {
  const [latest, found = []] = await Promise.all([
    memory.notes.list(reach, FILTER, { limit: LATEST_NOTES }),
    entity === undefined ? undefined : searchNotes(memory, reach, entity, FILTER, SEARCHED_NOTES),
  ]);
  if (entity === undefined) {
    const graph = graphOf(latest.items, limit);
    return { ...graph, truncated: graph.truncated || latest.next !== null };
  }
  const centre = nodeKey(entity);
  const about = uniqueBy([...latest.items, ...found], ({ id }) => id).filter((note) =>
    nodesOf(note).some(({ key }) => key === centre),
  );
  const graph = graphOf(about, limit, centre);
  return { ...graph, truncated: graph.truncated || (latest.next !== null && found.length === SEARCHED_NOTES) };
}

function graphOf(notes: readonly Note[], limit: number, centre?: string): Graph {
  const idsOf = (mentions: readonly { note: string }[]): string[] => unique(mentions.map(({ note }) => note));
  const mentions = notes.flatMap((note) => nodesOf(note).map((node) => ({ ...node, note: note.id })));
  const nodes = [...groupBy(mentions, ({ key }) => key)].sort(
    ([a, ofA], [b, ofB]) => Number(b === centre) - Number(a === centre) || ofB.length - ofA.length || compareText(a, b),
  );
  const shown = new Map(nodes.slice(0, limit).map(([key, same]) => [key, { name: same[0].name, notes: idsOf(same) }]));
  const stated = notes.flatMap((note) =>
    relationsOf(note).flatMap(({ subject: from, predicate, object: to }) => {
      const [subject, object] = [from, to].map((end) => shown.get(nodeKey(end))?.name);
      return subject && object ? { subject, predicate, object, note: note.id } : [];
    }),
  );
  const relations = [
    ...groupBy(stated, ({ subject, predicate, object }) =>
      JSON.stringify([subject, normalized(predicate), object]),
    ).values(),
  ].map((same) => {
    const [{ subject, predicate, object }] = same;
    return { subject, predicate, object, notes: idsOf(same) };
  });
  return {
    entities: [...shown.values()],
    relations: relations.sort((a, b) => b.notes.length - a.notes.length).slice(0, limit),
    truncated: nodes.length > limit || relations.length > limit,
  };
}
