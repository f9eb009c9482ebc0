import { isDefined } from '../collections.js';
import { auditWrite } from '../govern/audit/audit.js';
import { forgetWrites } from '../govern/forget/writes.js';
import { digestWrites } from '../inject/digest-writes.js';
import type { Key, Row, Table, Write } from '../ports/table.js';
import { audiencesOf, hashKey, noteAudience, type Reader, spaceKey } from '../scope.js';
import { outboxWrite } from '../storage/outbox.js';
import { type Page, type PageRequest, pagePointers, pageRows, pointerKey } from '../storage/pointer-list.js';
import { getRow, sortable } from '../storage/rows.js';
import { decisionWrites } from './kept.js';
import type { Note, NoteKind, NoteStatus } from './note.js';
import { outdatedWrites } from './outdated.js';
import { pitfallWrites } from './pitfall-store.js';
import { unsettledWrites } from './unsettled.js';

export function notePartition(tenant: string, id: string): string {
  return `note#${hashKey(tenant, id)}`;
}

export function noteHeadKey(tenant: string, id: string): Key {
  return { partition: notePartition(tenant, id), sort: 'head' };
}

export function versionKey(tenant: string, id: string, version: number): Key {
  return { partition: notePartition(tenant, id), sort: `version#${sortable(version)}` };
}

export interface NoteFilter {
  readonly statuses: readonly NoteStatus[];
  readonly kinds?: readonly NoteKind[];
  /** A note must have all of them. */
  readonly tags?: readonly string[];
}

/** A reader's own notes and the space's; or, for a reviewer, those of every user. */
export interface NoteReach extends Reader {
  readonly everyUser?: boolean;
}

type NotePointer = Pick<Note, 'id' | 'kind' | 'tags'>;

export function matchesFilter(note: Omit<NotePointer, 'id'>, { kinds, tags = [] }: Partial<NoteFilter>): boolean {
  return (!kinds || kinds.includes(note.kind)) && tags.every((tag) => note.tags.includes(tag));
}

/** Notes, all their versions, and the pointers that find them. */
export class NoteStore {
  constructor(private readonly table: Table) {}

  get(tenant: string, id: string): Promise<Row<Note> | undefined> {
    return getRow(this.table, noteHeadKey(tenant, id));
  }

  /** Leaves out notes that do not exist. */
  async getMany(tenant: string, ids: readonly string[]): Promise<Note[]> {
    const rows = await this.table.get<Note>(ids.map((id) => noteHeadKey(tenant, id)));
    return rows.filter(isDefined).map((row) => row.value);
  }

  /** Newest first. */
  versions(tenant: string, id: string, request: PageRequest): Promise<Page<Note>> {
    return pageRows(this.table, notePartition(tenant, id), { prefix: 'version#', descending: true }, request);
  }

  /** Newest first. */
  async list(reach: NoteReach, filter: NoteFilter, request: PageRequest): Promise<Page<Note>> {
    const owners = reach.everyUser ? [spaceKey(reach)] : audiencesOf(reach);
    const lists = owners.flatMap((owner) => filter.statuses.map((status) => statusList(owner, status)));
    const page = await pagePointers<NotePointer>(this.table, lists, request, (note) => matchesFilter(note, filter));
    const ids = page.items.map(({ id }) => id);
    return { items: await this.getMany(reach.tenant, ids), next: page.next };
  }

  /** The writes, at most 39, that make `after` the present version. They fail if `before` is stale. */
  writes(tenant: string, before: Row<Note> | undefined, after: Note): Write[] {
    const { id, kind, tags } = after;
    const moved = before && before.value.status !== after.status ? pointersOf(tenant, before.value) : [];
    return [
      { put: noteHeadKey(tenant, id), value: after, expect: before?.stamp ?? null },
      { put: versionKey(tenant, id, after.version), value: after },
      ...moved.map((key) => ({ delete: key })),
      ...pointersOf(tenant, after).map((key) => ({ put: key, value: { id, kind, tags } })),
      ...pitfallWrites(tenant, before?.value, after),
      ...outdatedWrites(tenant, before?.value, after),
      ...decisionWrites(tenant, before?.value, after),
      ...digestWrites(tenant, before?.value, after),
      ...unsettledWrites(tenant, before?.value, after),
      ...forgetWrites(tenant, before?.value, after),
      outboxWrite({ type: 'note', tenant, id }, Date.parse(after.updatedAt)),
      auditWrite(tenant, after),
    ];
  }
}

export function statusList(owner: string, status: NoteStatus): string {
  return `notes#${owner}#${status}`;
}

export function pointersOf(tenant: string, note: Note): Key[] {
  const owners = [spaceKey({ tenant, space: note.space }), noteAudience(tenant, note)];
  return owners.map((owner) => pointerKey(statusList(owner, note.status), `${note.createdAt}#${note.id}`));
}
