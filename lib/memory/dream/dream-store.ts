import { isDefined } from '../collections.js';
import { DAY } from '../ports/clock.js';
import type { DreamTicket } from '../ports/index.js';
import type { Key, Table, Write } from '../ports/table.js';
import { hashKey, type SpaceRef, spaceKey } from '../scope.js';
import { type Page, type PageRequest, pageRows } from '../storage/pointer-list.js';
import { getRow, sortable } from '../storage/rows.js';
import type { Change, Dream } from './dream.js';

const PREVIEW_DAYS = 7;

/** Holds a dream's `head`, its `change#` rows, and what a rollback needs of it. */
export function dreamPartition({ tenant, id }: DreamTicket): string {
  return `dream#${hashKey(tenant, id)}`;
}

export function dreamHeadKey(ticket: DreamTicket): Key {
  return { partition: dreamPartition(ticket), sort: 'head' };
}

export function changeKey(ticket: DreamTicket, ordinal: number): Key {
  return { partition: dreamPartition(ticket), sort: `change#${sortable(ordinal)}` };
}

/** The ids of a space's dreams, by time. */
export function dreamList(ref: SpaceRef): string {
  return `dreams#${spaceKey(ref)}`;
}

/** Previews are listed apart, so that nothing takes one for a dream. */
export function previewList(ref: SpaceRef): string {
  return `previews#${spaceKey(ref)}`;
}

/** Every row of a preview expires at this moment. Those of a dream stay. */
export function expiryOf({ dryRun, createdAt }: Dream): number | undefined {
  return dryRun ? Date.parse(createdAt) + PREVIEW_DAYS * DAY : undefined;
}

function pointerOf(tenant: string, { space, createdAt, id, dryRun }: Dream): Key {
  return { partition: (dryRun ? previewList : dreamList)({ tenant, space }), sort: `${createdAt}#${id}` };
}

/** Dreams' reports, and the changes that each one made. */
export class DreamStore {
  constructor(private readonly table: Table) {}

  async get(ticket: DreamTicket): Promise<Dream | undefined> {
    return (await getRow<Dream>(this.table, dreamHeadKey(ticket)))?.value;
  }

  async create(tenant: string, dream: Dream, alongside: readonly Write[] = []): Promise<void> {
    const pointer = { put: pointerOf(tenant, dream), value: dream.id, expiresAt: expiryOf(dream) };
    await this.table.transact([this.write(tenant, dream), pointer, ...alongside]);
  }

  /** Undoes `create`. */
  async withdraw(tenant: string, dream: Dream): Promise<void> {
    await this.table.transact([
      { delete: dreamHeadKey({ tenant, id: dream.id }) },
      { delete: pointerOf(tenant, dream) },
    ]);
  }

  /** Notes a fault, and gives the number that the dream has met since its `progress` last changed. */
  async countFault(ticket: DreamTicket, progress: number): Promise<number> {
    const key = { partition: dreamPartition(ticket), sort: 'faults' };
    const earlier = (await getRow<{ progress: number; faults: number }>(this.table, key))?.value;
    const faults = earlier?.progress === progress ? earlier.faults + 1 : 1;
    await this.table.transact([{ put: key, value: { progress, faults } }]);
    return faults;
  }

  write(tenant: string, dream: Dream): Write {
    return { put: dreamHeadKey({ tenant, id: dream.id }), value: dream, expiresAt: expiryOf(dream) };
  }

  changeWrite(ticket: DreamTicket, ordinal: number, change: Change): Write {
    return { put: changeKey(ticket, ordinal), value: change };
  }

  /** In the order that they were made. */
  changes(ticket: DreamTicket, request: PageRequest): Promise<Page<Change>> {
    return pageRows(this.table, dreamPartition(ticket), { prefix: 'change#' }, request);
  }

  /** Newest first, and without previews. */
  list(ref: SpaceRef, request: PageRequest): Promise<Page<Dream>> {
    return this.page(ref.tenant, dreamList(ref), request);
  }

  /** Newest first. */
  previews(ref: SpaceRef, request: PageRequest): Promise<Page<Dream>> {
    return this.page(ref.tenant, previewList(ref), request);
  }

  private async page(tenant: string, list: string, request: PageRequest): Promise<Page<Dream>> {
    const { items, next } = await pageRows<string>(this.table, list, { descending: true }, request);
    const rows = await this.table.get<Dream>(items.map((id) => dreamHeadKey({ tenant, id })));
    return { items: rows.filter(isDefined).map((row) => row.value), next };
  }
}
