import { crc32 } from 'node:zlib';
import { compareText, unique } from '../../collections.js';
import { isLive, LIVE_STATUSES } from '../../notes/note.js';
import { statusList } from '../../notes/note-store.js';
import type { Table } from '../../ports/table.js';
import { type SpaceRef, spaceKey } from '../../scope.js';
import { partitionsOf } from '../../storage/pointer-list.js';

export const SAMPLE_NOTES = 500;
/** A disputed note is out of use, but its question is still open. */
const STATUSES = [...LIVE_STATUSES, 'disputed'] as const;

/** A count of a space's notes, and an even sample of them. In a large space it takes several steps. */
export interface Census {
  readonly live: number;
  readonly seen: number;
  /** Ids, in the order of their hashes. So any first few are a sample too, and much the same one each day. */
  readonly sample: readonly string[];
  /** When the oldest note was made. */
  readonly oldest?: string;
  /** By partition, the last pointer read from those that have more. Empty when the census is complete. */
  readonly unread: Readonly<Record<string, string>>;
}

export function isComplete({ unread }: Census): boolean {
  return Object.keys(unread).length === 0;
}

/** Begins a census or goes on with one, reading at most `limit` pointers from each partition of the notes' lists. */
export async function censusStep(table: Table, ref: SpaceRef, limit: number, begun?: Census): Promise<Census> {
  const partitions = STATUSES.flatMap((status) =>
    partitionsOf(statusList(spaceKey(ref), status)).map((partition) => ({ partition, status })),
  ).filter(({ partition }) => !begun || partition in begun.unread);
  const pages = await Promise.all(
    partitions.map(({ partition }) =>
      table.query<{ id: string }>(partition, { after: begun?.unread[partition], limit }),
    ),
  );
  let { live = 0, seen = 0, oldest } = begun ?? {};
  const unread: Record<string, string> = {};
  for (const [n, { partition, status }] of partitions.entries()) {
    const rows = pages[n] ?? [];
    seen += rows.length;
    if (isLive({ status })) live += rows.length;
    // A pointer's key begins with the time at which its note was made.
    const [createdAt] = rows[0]?.sort.split('#') ?? [];
    if (createdAt && (!oldest || createdAt < oldest)) oldest = createdAt;
    const last = rows[limit - 1];
    if (last) unread[partition] = last.sort;
  }
  const ids = [...(begun?.sample ?? []), ...pages.flatMap((rows) => rows.map(({ value }) => value.id))];
  return { live, seen, sample: sampleOf(ids), oldest, unread };
}

/** Every dream ranks every note, so the hash is a cheap one, and only those that can be in the sample are sorted in full. */
function sampleOf(ids: readonly string[]): string[] {
  const distinct = unique(ids);
  const ranks = Uint32Array.from(distinct, (id) => crc32(id));
  const last = ranks.toSorted()[SAMPLE_NOTES - 1] ?? Number.POSITIVE_INFINITY;
  return distinct
    .filter((_, n) => (ranks[n] as number) <= last)
    .sort((a, b) => crc32(a) - crc32(b) || compareText(a, b))
    .slice(0, SAMPLE_NOTES);
}
