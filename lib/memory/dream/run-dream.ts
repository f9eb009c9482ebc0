import type { SessionHead } from '../capture/session.js';
import { isPassing, loggable, SomniError } from '../errors.js';
import { forget } from '../govern/forget/index.js';
import { measureNotes } from '../govern/measure/index.js';
import { settleRemovals } from '../govern/review/index.js';
import { judgeRollout } from '../govern/rollout/judge.js';
import { runPreview } from '../govern/undo/preview.js';
import type { Memory } from '../memory.js';
import { isoTime } from '../ports/clock.js';
import type { DreamTicket } from '../ports/index.js';
import { BudgetSpent, isOutOfTime, sessionsLeft, sessionsLeftToMine, whyMinersStop } from './budget.js';
import { consolidateStep, NOTES_A_STEP } from './consolidate/index.js';
import { DEFAULT_BUDGET, type Dream, isFinished } from './dream.js';
import { Journal } from './journal.js';
import { Lease, LeaseLost } from './lease.js';
import { reason } from './reason/index.js';
import { deferFirst, queueReplay, queueRetries } from './reason/queue.js';
import { Reasoner } from './reason/reasoner.js';
import { changeCount, summarize, withReason } from './report.js';
import { markDue } from './schedule.js';
import { withinBytes } from './select.js';
import { dreamStep } from './step.js';

/** These bound the memory of one step, and the work that a crash repeats. */
const STEP_SESSIONS = 250;
const STEP_BYTES = 16 * 1024 * 1024;

/**
 * `unfinished`: another dream holds the space, or this one was told to stop or met a passing fault.
 * Its ticket must be delivered again.
 */
export type DreamRun = 'finished' | 'unfinished';

export interface RunOptions {
  /** Stops the dream between two steps or two claims, or in a call to the model. */
  readonly signal?: AbortSignal;
  /** How many passing faults in a row, with no progress between them, leave it unfinished and not failed. Default: 0. */
  readonly retries?: number;
  /** Makes the notes so far findable, where a platform promises that. It runs between the model's sessions, and last. */
  readonly catchUp?: () => Promise<void>;
  /** Asked once the lease is held. True leaves the dream unfinished. */
  readonly mustWait?: () => Promise<boolean>;
}

/** Runs a dream, or goes on with one that was cut short. */
export async function runDream(memory: Memory, ticket: DreamTicket, options: RunOptions = {}): Promise<DreamRun> {
  const asked = await memory.dreams.get(ticket);
  if (!asked || isFinished(asked)) return 'finished';
  const lease = await Lease.acquire(memory, { tenant: ticket.tenant, space: asked.space });
  if (!lease) return 'unfinished';
  try {
    // Its last holder may have written more before the lease was taken.
    const dream = await memory.dreams.get(ticket);
    if (!dream || isFinished(dream)) return 'finished';
    if (dream.dryRun) return await runPreview(memory, lease, ticket.tenant, dream, runUnderLease, options);
    return await runUnderLease(memory, new Journal(memory, lease, ticket.tenant, dream), options);
  } catch (error) {
    if (error instanceof LeaseLost) return 'unfinished';
    throw error;
  } finally {
    await lease.release();
  }
}

async function runUnderLease(memory: Memory, journal: Journal, options: RunOptions): Promise<DreamRun> {
  const { signal, catchUp, retries = 0 } = options;
  const finish = async (dream: Dream, state: 'done' | 'failed', summary: string): Promise<void> => {
    await journal.commit({ ...dream, state, summary, finishedAt: isoTime(memory.clock.now()) });
    memory.metrics?.record(state === 'done' ? 'dreamsDone' : 'dreamsFailed', 1);
  };
  try {
    if (await options.mustWait?.()) return 'unfinished';
    if (journal.dream.state === 'queued') await begin(memory, journal, signal);
    await mine(memory, journal, signal);
    const stop = await think(memory, journal, options);
    await settleRemovals(memory, journal);
    await judgeRollout(memory, journal, signal);
    await forget(memory, journal, signal);
    await measureNotes(memory, journal);
    await journal.commit({ ...journal.dream, summary: 'Indexing.' });
    await catchUp?.();
    const dream = await withPending(memory, journal, stop);
    await finish(dream, 'done', summarize(dream));
  } catch (error) {
    if (error instanceof LeaseLost) throw error;
    if (signal?.aborted) return 'unfinished';
    const fields = { dream: journal.dream.id, cause: loggable(error) };
    if (retries > 0 && isPassing(error) && (await countFault(memory, journal)) <= retries) {
      memory.logger.warn('A dream met a fault. It will be tried again.', fields);
      return 'unfinished';
    }
    memory.logger.error('A dream failed.', fields);
    if (journal.dream.usage.modelCalls > 0) await deferFirst(memory, journal);
    await settleRemovals(memory, journal).catch((fault: unknown) =>
      memory.logger.error('A failed dream could not settle its removals.', { ...fields, cause: loggable(fault) }),
    );
    await finish(
      journal.dream,
      'failed',
      `It stopped: ${fields.cause} The sessions that it did not finish stay pending.`,
    );
  }
  return 'finished';
}

/** Queues the model's work. The dream counts as running only after that, so what is cut short here is done again. */
async function begin(memory: Memory, journal: Journal, signal?: AbortSignal): Promise<void> {
  const budget = { ...DEFAULT_BUDGET, ...journal.dream.budget };
  const name = memory.model?.name;
  if (name) await queueRetries(memory, journal);
  if (journal.dream.replay) {
    if (!name) throw new SomniError('invalid_request', 'A replay needs a model, and none is set.');
    await queueReplay(memory, journal, name, signal);
    await markDue(memory, journal.ref, journal.dream.id);
  }
  const model = name === undefined ? undefined : { name, mined: 0, claims: { proposed: 0, refused: 0 } };
  const sessions = { ...journal.dream.sessions, pending: await memory.sessions.countWaiting(journal.ref) };
  await journal.commit({ ...journal.dream, state: 'running', summary: 'Reading sessions.', budget, model, sessions });
}

/** The miners go first and alone, so that neither a model's faults nor its budgets hold back what they find. */
async function mine(memory: Memory, journal: Journal, signal?: AbortSignal): Promise<void> {
  for (let heads = await nextSessions(memory, journal); heads.length > 0; heads = await nextSessions(memory, journal)) {
    signal?.throwIfAborted();
    await dreamStep(memory, journal, heads, signal);
  }
}

/** Reasons with the model, or with none only consolidates. Gives the reason if a budget stopped it. */
async function think(memory: Memory, journal: Journal, { signal, catchUp }: RunOptions): Promise<string | undefined> {
  await catchUp?.();
  if (!memory.model || !journal.dream.model) {
    while ((await consolidateStep(memory, journal)) === NOTES_A_STEP) {
      signal?.throwIfAborted();
      if (isOutOfTime(journal)) break;
    }
    const [waiting] = await memory.sessions.waiting(journal.ref, 'reflect', 1);
    return waiting && 'They wait for a model, and none is set.';
  }
  await journal.commit({ ...journal.dream, summary: 'The model is reading sessions.' });
  try {
    await reason(new Reasoner(memory, journal, memory.model, signal), catchUp);
    return undefined;
  } catch (error) {
    if (error instanceof BudgetSpent) return error.message;
    throw error;
  }
}

function countFault(memory: Memory, { ref, dream }: Journal): Promise<number> {
  const left = sessionsLeft(dream) + sessionsLeftToMine(dream);
  return memory.dreams.countFault({ tenant: ref.tenant, id: dream.id }, changeCount(dream) + dream.usage.tokens - left);
}

async function nextSessions(memory: Memory, journal: Journal): Promise<SessionHead[]> {
  if (whyMinersStop(journal)) return [];
  const heads = await memory.sessions.pending(journal.ref, Math.min(STEP_SESSIONS, sessionsLeftToMine(journal.dream)));
  // A session that keeps growing is read once a dream, or the dream would never end.
  const unread = heads.filter((head) => head.dreamedBy !== journal.dream.id);
  return withinBytes(unread, STEP_BYTES);
}

async function withPending(memory: Memory, journal: Journal, stop: string | undefined): Promise<Dream> {
  const pending = await memory.sessions.countWaiting(journal.ref);
  const dream = { ...journal.dream, sessions: { ...journal.dream.sessions, pending } };
  if (pending === 0) {
    return stop ? withReason(dream, 'unfinished', `Some sessions or notes wait to be compared. ${stop}`) : dream;
  }
  return withReason(dream, 'pending', stop ?? whyMinersStop(journal) ?? 'Their logs were still arriving.', pending);
}
