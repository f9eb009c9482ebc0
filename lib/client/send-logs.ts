import type { Connection } from './connection.js';
import { inWholeLog, wasRefused } from './cuts.js';
import { SomniError } from './error.js';
import { toJson } from './json.js';
import { batchLength, partsOf, requestFor } from './parts.js';
import type { Log, Receipt, Skipped } from './types/logs.js';

/** Sends logs in as many requests as they need. It throws if no log could be taken, as the API does. */
export async function sendLogs(connection: Connection, logs: readonly Log[], dryRun?: boolean): Promise<Receipt> {
  const unsent = logs.flatMap((log, index) => partsOf(log).map((part) => ({ ...part, log, line: index + 1 })));
  const total = { accepted: 0, duplicates: 0, skipped: [] as Skipped[], leftOut: {} as Record<string, number> };
  const sessions = new Set<string>();
  let refusal: SomniError | undefined;
  while (unsent.length > 0) {
    const batch = unsent.splice(0, batchLength(unsent));
    const receipt = await connection.request<Receipt>(requestFor(batch, dryRun)).catch((error: unknown): Receipt => {
      if (!(error instanceof SomniError && error.skipped)) throw error;
      refusal ??= error;
      return { accepted: 0, duplicates: 0, sessions: 0, skipped: error.skipped };
    });
    total.accepted += receipt.accepted;
    total.duplicates += receipt.duplicates;
    for (const [what, count] of Object.entries(receipt.leftOut ?? {}))
      total.leftOut[what] = (total.leftOut[what] ?? 0) + count;
    for (const [index, { log, line, ...part }] of batch.entries()) {
      const skipped = receipt.skipped.filter((skip) => skip.line === index + 1);
      total.skipped.push(...skipped.map((skip) => inWholeLog({ ...skip, line }, part)));
      if (!wasRefused(skipped)) sessions.add(toJson([log.space, log.user, log.session]));
    }
  }
  if (!refusal || sessions.size > 0) return { ...total, sessions: sessions.size };
  throw new SomniError(refusal.code, refusal.message, {
    status: refusal.status,
    field: refusal.field,
    skipped: total.skipped,
  });
}
