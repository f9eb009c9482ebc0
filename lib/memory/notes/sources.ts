import { sessionPartition } from '../capture/session-store.js';
import type { Key, Table, Write } from '../ports/table.js';
import { queryAll, writeInSteps } from '../storage/rows.js';
import { notePartition } from './note-store.js';

/** A note at one of its versions. Version 0 is a note that does not exist yet. */
export interface NoteVersion {
  readonly tenant: string;
  readonly id: string;
  readonly version: number;
}

function sourceKey({ tenant, id }: NoteVersion, session: string): Key {
  return { partition: notePartition(tenant, id), sort: `source#${session}` };
}

/** Lets a session find a note that cites it. */
export function sessionLink(session: string, id: string): Write {
  return { put: { partition: sessionPartition(session), sort: `note#${id}` }, value: id };
}

/** The ids of some notes that cite a session. */
export async function notesCiting(table: Table, session: string, limit: number): Promise<string[]> {
  return (await table.query<string>(sessionPartition(session), { prefix: 'note#', limit })).map((row) => row.value);
}

/** The keys of all the sessions that a note counts. */
export async function sourcesOf(table: Table, note: NoteVersion): Promise<string[]> {
  const links = await queryAll<{ version: number }>(table, notePartition(note.tenant, note.id), 'source#');
  return links.filter(({ value }) => value.version <= note.version).map(({ sort }) => sort.slice('source#'.length));
}

/** Those of these sessions (by key) that the note does not count among its sources yet. */
export async function uncountedSources(
  table: Table,
  note: NoteVersion,
  sessions: readonly string[],
): Promise<string[]> {
  const links = await table.get<{ version: number }>(sessions.map((session) => sourceKey(note, session)));
  return sessions.filter((_, n) => (links[n]?.value.version ?? Number.POSITIVE_INFINITY) > note.version);
}

/**
 * Links sessions to the version that is about to count them. There can be too many for its transaction, so they go
 * first: a link to a version that was never committed counts for nothing.
 */
export function linkSources(table: Table, note: NoteVersion, sessions: readonly string[]): Promise<void> {
  return writeInSteps(
    table,
    sessions.flatMap((session) => [
      { put: sourceKey(note, session), value: { version: note.version } },
      sessionLink(session, note.id),
    ]),
  );
}
