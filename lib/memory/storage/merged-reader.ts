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
  const nextRows = (): Row<Value>[] =>
    sources
      .flatMap(({ rows }) => rows.slice(0, step))
      .sort((a, b) => compareText(b.sort, a.sort))
      .slice(0, step);
  return async (below) => {
    for (const source of sources) source.rows = source.rows.filter(({ sort }) => below === undefined || sort < below);
    // A partition that has been read past the end of this step has nothing more to add to it.
    const end = nextRows()[step - 1]?.sort;
    await Promise.all(
      sources.map(async (source) => {
        const last = source.rows.at(-1)?.sort;
        if (source.isSpent || (last !== undefined && end !== undefined && last <= end)) return;
        const more = await table.query<Value>(source.partition, {
          after: last ?? below,
          descending: true,
          limit: step,
        });
        source.rows.push(...more);
        source.isSpent = more.length < step;
      }),
    );
    return nextRows();
  };
}
