import { z } from 'zod';
import type { Memory } from '../memory.js';
import { type Note, noteSchema, recordSchema, relationSchema } from './note.js';

export const shownRecordSchema = z
  .object({ offered: z.int().describe('Injections and checks that held it, at any version.'), ...recordSchema.shape })
  .meta({ id: 'TrackRecord' });

export const shownNoteSchema = z
  .object({ ...noteSchema.shape, relations: z.array(relationSchema), record: shownRecordSchema })
  .meta({ id: 'ShownNote' });

export type ShownNote = z.infer<typeof shownNoteSchema>;

/** Notes as the API gives them: each with its whole track record, part of which is counted beside it. */
export async function showNotes(memory: Memory, tenant: string, notes: readonly Note[]): Promise<ShownNote[]> {
  const offered = await memory.uses.offerCounts(
    tenant,
    notes.map(({ id }) => id),
  );
  return notes.map((note, n) => shown(note, offered[n]));
}

export async function showNote(memory: Memory, tenant: string, note: Note): Promise<ShownNote> {
  const [offered] = await memory.uses.offerCounts(tenant, [note.id]);
  return shown(note, offered);
}

function shown(note: Note, offered = 0): ShownNote {
  return {
    ...note,
    relations: note.relations ?? [],
    record: { offered, borneOut: 0, contradicted: 0, ...note.record },
  };
}
