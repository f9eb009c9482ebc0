import { z } from 'zod';
import type { SessionHead } from '../../capture/session.js';
import { unique } from '../../collections.js';
import type { Table, Write } from '../../ports/table.js';
import type { SpaceRef } from '../../scope.js';
import { pointerKey, readPointers } from '../../storage/pointer-list.js';
import { getRow } from '../../storage/rows.js';
import {
  injectionCountSchema,
  type Ledger,
  ledgerKey,
  ledgerSchema,
  measureList,
  type Sighting,
  sightingKey,
  sightingSchema,
  snapshotSchema,
} from './store.js';
import { sessionDaySchema } from './sums.js';

/** The days sort after the rows of progress, which mean nothing in another store. */
const BEFORE_THE_DAYS = 'census';

export const measureRecordSchema = z.union([
  z.object({ key: z.string().regex(/^injections#\d{4}-\d\d-\d\d#\d$/), value: injectionCountSchema }),
  z.object({ key: z.string().regex(/^notes#\d{4}-\d\d-\d\d$/), value: snapshotSchema }),
  z.object({ key: z.string().regex(/^sessions#\d{4}-\d\d-\d\d$/), value: sessionDaySchema }),
]);

export const sessionMeasureSchema = z.strictObject({
  ledger: ledgerSchema,
  /** By signature, for its `firsts`. */
  sightings: z.record(z.string(), sightingSchema),
});

export type MeasureRecord = z.infer<typeof measureRecordSchema>;
export type SessionMeasure = z.infer<typeof sessionMeasureSchema>;

/** A space's days, in the order of their keys. They name no tenant or space, so they can be stored under any. */
export async function exportMeasures(
  table: Table,
  ref: SpaceRef,
  after: string | undefined,
  limit: number,
): Promise<MeasureRecord[]> {
  const rows = await readPointers(table, [measureList(ref)], { after: after ?? BEFORE_THE_DAYS, limit });
  return rows.map(({ sort, value }) => ({ key: sort, value }) as MeasureRecord);
}

export function measureWrite(ref: SpaceRef, { key, value }: MeasureRecord): Write {
  return { put: pointerKey(measureList(ref), key), value };
}

/** It must travel with the days, as it keeps the session from being counted again. */
export async function exportSessionMeasure(table: Table, head: SessionHead): Promise<SessionMeasure | undefined> {
  const ledger = (await getRow<Ledger>(table, ledgerKey(head.key)))?.value;
  if (!ledger) return undefined;
  const rows = await table.get<Sighting>(ledger.firsts.map((signature) => sightingKey(head, signature)));
  const seen = ledger.firsts.flatMap((signature, n) => (rows[n] ? [[signature, rows[n].value]] : []));
  return { ledger, sightings: Object.fromEntries(seen) };
}

/** At most 31. */
export function sessionMeasureWrites(head: SessionHead, { ledger, sightings }: SessionMeasure): Write[] {
  const seen = unique(ledger.firsts).filter((signature) => sightings[signature]);
  return [
    { put: ledgerKey(head.key), value: ledger },
    ...seen.map((signature) => ({ put: sightingKey(head, signature), value: sightings[signature] })),
  ];
}
