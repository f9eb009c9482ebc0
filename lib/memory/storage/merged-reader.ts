import { compareText } from '../collections.js';
import type { Row, Table } from '../ports/table.js';

/**
 * Reads partitions as one list, last sort key first. Each call gives the next `step` rows below a sort key, which may
 * only move down. What one step read and did not need is kept for the next, so no row is read twice.
 */
export function mergedReader<Value>(
  table: Table,
  partitions: readonly string[],
  step: number,
): (below: string | undefined) => Promise<Row<Value>[]> {
  const sources = partitions.map((partition) => ({ partition, rows: [] as Row<Value>[], isSpent: false }));
  return async (below) => {
    await Promise.all(
      sources.map(async (source) => {
        source.rows = source.rows.filter(({ sort }) => below === undefined || sort < below);
        if (source.isSpent || source.rows.length >= step) return;
        const after = source.rows.at(-1)?.sort ?? below;
        const more = await table.query<Value>(source.partition, { after, descending: true, limit: step });
        source.rows.push(...more);
        source.isSpent = more.length < step;
      }),
    );
    return sources
      .flatMap(({ rows }) => rows.slice(0, step))
      .sort((a, b) => compareText(b.sort, a.sort))
      .slice(0, step);
  };
}
