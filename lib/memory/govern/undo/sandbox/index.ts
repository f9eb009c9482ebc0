import { embedMissing } from '../../../inject/embed-missing.js';
import { indexEntries } from '../../../inject/indexer.js';
import { createMemory, type Memory } from '../../../memory.js';
import type { Metric } from '../../../ports/metrics.js';
import type { Table, Write } from '../../../ports/table.js';
import { type SpaceRef, spaceKey } from '../../../scope.js';
import { clearOutbox, readOutbox } from '../../../storage/outbox.js';
import { OverlayBlobs } from './overlay-blobs.js';
import { OverlayIndex } from './overlay-index.js';
import { OverlayTable } from './overlay-table.js';

/** A model's bill is real, whatever becomes of its answers. */
const REAL_METRICS: readonly Metric[] = ['modelTokens', 'modelCostUsd'];
const ENTRIES_A_STEP = 1000;

export interface Sandbox {
  /** It reads what is stored, and nothing that it writes outlives it. */
  readonly memory: Memory;
  /** Makes what was written here findable here. */
  catchUp(signal?: AbortSignal): Promise<void>;
}

/** @param afterWrite Told of each transaction once the sandbox has taken it. */
export function openSandbox(
  real: Memory,
  ref: SpaceRef,
  afterWrite?: (writes: readonly Write[]) => Promise<void>,
): Sandbox {
  const overlay = new OverlayTable(real.table, real.clock);
  const table: Table = {
    get: (keys) => overlay.get(keys),
    query: (partition, range) => overlay.query(partition, range),
    transact: async (writes) => {
      const stamp = await overlay.transact(writes);
      await afterWrite?.(writes);
      return stamp;
    },
  };
  const refuse = (): Promise<never> => Promise.reject(new RangeError('A preview has no queues and no raw log.'));
  const noQueue = { send: refuse, receive: refuse };
  const memory = createMemory({
    table,
    sealingKeys: new OverlayTable(real.sealingKeys, real.clock),
    blobs: new OverlayBlobs(real.blobs),
    index: new OverlayIndex(real.index, spaceKey(ref)),
    rawLog: { append: refuse, read: refuse, arrivals: noQueue },
    dreamQueue: noQueue,
    embedder: real.embedder,
    model: real.model,
    clock: real.clock,
    logger: real.logger,
    metrics: {
      record: (metric, value) => {
        if (REAL_METRICS.includes(metric)) real.metrics?.record(metric, value);
      },
    },
  });
  const catchUp = async (signal?: AbortSignal): Promise<void> => {
    for (;;) {
      const rows = await readOutbox(overlay.own, ENTRIES_A_STEP);
      if (rows.length === 0) break;
      await indexEntries(
        memory,
        rows.map(({ value }) => value),
      );
      await clearOutbox(overlay, rows);
    }
    await embedMissing(memory, { signal });
  };
  return { memory, catchUp };
}
