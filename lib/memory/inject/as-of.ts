import { isLive, MAX_INLINE_EVIDENCE, type Note } from '../notes/note.js';
import { NoteStore } from '../notes/note-store.js';
import { standingOf } from '../notes/standing.js';
import type { Table } from '../ports/table.js';

/** How far back a note's versions are read for an earlier time at which it held. */
const VERSIONS_READ = 100;

/** Event times, of which the first is included. A missing end is open. */
export type Span = { readonly from?: string; readonly to?: string };

/** It held once, and was not found to be wrong, nor said better by another note. */
export function isPast({ status, merged }: Note): boolean {
  return (status === 'superseded' && !merged) || status === 'expired';
}

export function isWithin({ from = '', to }: Span, time: string): boolean {
  return from <= time && (to === undefined || time < to);
}

/** Covers every time at which the note held, also those before it came back. */
export function lifetimeOf(note: Note): Span {
  const [first] = [note.validFrom, ...note.evidence.map(({ at }) => at)].sort();
  return { from: note.evidence.length < MAX_INLINE_EVIDENCE ? first : undefined, to: validityOf(note).to };
}

/** The note with the standing and the evidence that it had at that event time, if it held then. */
export async function noteAsOf(table: Table, tenant: string, note: Note, asOf: string): Promise<Note | undefined> {
  if (!(isLive(note) || isPast(note)) || !(await heldAt(table, tenant, note, asOf))) return undefined;
  const evidence = note.evidence.filter(({ at }) => at <= asOf);
  const supports = evidence.filter(({ stance }) => stance === 'for').map(({ at }) => at);
  const supportedAt = note.supportedAt <= asOf ? note.supportedAt : (supports.sort().at(-1) ?? asOf);
  const status = isLive(note) ? note.status : standingOf(note).status === 'verified' ? 'verified' : 'hypothesis';
  // The record has no dates, so it may count what came later.
  return { ...note, status, evidence, supportedAt, record: undefined };
}

async function heldAt(table: Table, tenant: string, note: Note, asOf: string): Promise<boolean> {
  if (note.validFrom <= asOf || note.version === 1) return isWithin(validityOf(note), asOf);
  const { items } = await new NoteStore(table).versions(tenant, note.id, { limit: VERSIONS_READ });
  return items.some((version) => isPast(version) && isWithin(validityOf(version), asOf));
}

function validityOf(note: Note): Span {
  return { from: note.validFrom, to: note.validTo ?? (isLive(note) ? undefined : note.updatedAt) };
}
