import type { Receipt } from '../../memory/capture/capture.js';
import { hasContent, type Span } from '../../memory/capture/formats/otel/span.js';
import { inTimeOrder } from '../../memory/capture/formats/otel/trace-logs.js';
import type { Log } from '../../memory/capture/log.js';
import { type Gathered, gather } from '../../memory/capture/traces/gather.js';
import { logsOf } from '../../memory/capture/traces/gathered-logs.js';
import { HeldSpans } from '../../memory/capture/traces/held-spans.js';
import { groupBy, uniqueBy } from '../../memory/collections.js';
import type { Principal } from '../../memory/govern/access.js';
import { fenceAround } from '../../memory/govern/erase/fence.js';
import { DEFAULT_SPACE, hashKey } from '../../memory/scope.js';
import { deleteKeys, nameOfKey } from '../../memory/storage/rows.js';
import type { ApiOptions } from '../api.js';
import { LogsRefused } from '../problem.js';
import { takeLogs } from '../take-logs.js';
import { withinLimits } from './within-limits.js';

const UNOWNED = 'A trace never sent its root span, so its user is unknown. It was stored for the user trace:ID.';

/** Who sends spans, and what holds for those that say nothing else. */
export interface Sender {
  readonly caller: Principal;
  readonly space?: string;
  readonly user?: string;
  /** Whether spans wait for the root of their trace. */
  readonly wait: boolean;
}

export interface Taken {
  rejected: number;
  readonly reasons: string[];
  /** Set when logs were refused, and none was taken. */
  refusal?: LogsRefused;
}

/** No other key can claim a sender's waiting spans by sending their root. */
export function senderKey({ caller, space, user }: Sender): string {
  return hashKey('sender', caller.tenant, caller.id, space, user);
}

/** Makes spans durable: as logs, or until the rest of their trace has come. */
export async function takeSpans(options: ApiOptions, sender: Sender, spans: readonly Span[]): Promise<Taken> {
  const { memory } = options;
  const { caller, wait, ...defaults } = sender;
  const held = new HeldSpans(memory, senderKey(sender));
  const hasUser = (caller.user ?? sender.user) !== undefined;
  const traces: Gathered[] = inTimeOrder(
    wait
      ? await gather(held, spans, { hasUser })
      : [...groupBy(spans, ({ trace }) => trace).values()].map((own) => ({ spans: own, keys: [] })),
  );
  const taken: Taken = { rejected: 0, reasons: [] };
  const fault = (reason: string): void => {
    taken.reasons.push(reason);
    taken.rejected++;
  };
  const found = await logsOf(held, traces, fault, (log, since) => isErased(options, sender, log, since));
  if (found.some(({ line }) => traces[line - 1]?.unowned)) taken.reasons.push(UNOWNED);

  const answers: (Receipt | LogsRefused)[] = [];
  for (const batch of withinLimits(found, fault)) {
    answers.push(await takeLogs(options, caller, batch, { defaults }).catch(unlessRefused));
  }
  const skipped = answers.flatMap((answer) => [...answer.skipped]);
  for (const [line, [{ reason }]] of groupBy(skipped, ({ line }) => line)) {
    taken.reasons.push(reason);
    taken.rejected += traces[line - 1]?.spans.filter(hasContent).length ?? 0;
  }
  // A refusal of what has waited must not read as a refusal of this request, whose other spans now wait in turn.
  const sent = new Set(spans.map(({ trace }) => trace));
  const isAll = traces.length === sent.size && traces.every((trace) => sent.has(trace.spans[0]?.trace ?? ''));
  if (isAll && answers.every((answer) => answer instanceof LogsRefused)) taken.refusal = answers[0];

  const keys = traces.flatMap((trace) => trace.keys);
  await deleteKeys(memory.table, uniqueBy(keys, nameOfKey));
  return taken;
}

function unlessRefused(error: unknown): LogsRefused {
  if (error instanceof LogsRefused) return error;
  throw error;
}

/** What was received before an erasure is dropped, whenever it turns up. */
async function isErased({ memory }: ApiOptions, sender: Sender, log: Log, since: number | undefined): Promise<boolean> {
  if (since === undefined) return false;
  const { tenant, user = log.user ?? sender.user } = sender.caller;
  const space = log.space ?? sender.space ?? DEFAULT_SPACE;
  return (await fenceAround(memory.table, { tenant, space, user, session: log.session })).at >= since;
}
