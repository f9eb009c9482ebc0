import { BudgetSpent, OUT_OF_SESSIONS, sessionsLeft } from '../budget.js';
import { consolidateStep } from '../consolidate/index.js';
import { induceFrom } from './induce.js';
import type { Reasoner } from './reasoner.js';
import { reflectOn } from './reflect.js';

/** Induction and consolidation get their turn after this many sessions, so a long queue starves neither. */
const SESSIONS_A_ROUND = 25;

/**
 * Has the model read the sessions that wait for it, until there are none.
 * @throws BudgetSpent before that, and whatever stops the model
 */
export async function reason(reasoner: Reasoner, catchUp?: () => Promise<void>): Promise<void> {
  const { memory, journal } = reasoner;
  for (;;) {
    const waiting = await memory.sessions.waiting(journal.ref, 'reflect', SESSIONS_A_ROUND);
    const heads = waiting.slice(0, Math.max(0, sessionsLeft(journal.dream)));
    // A small budget ends each dream in the middle of a round, so the sessions that it did read add up to one.
    const backlog = await memory.sessions.waiting(journal.ref, 'induce', SESSIONS_A_ROUND);
    for (const head of heads.slice(0, SESSIONS_A_ROUND - backlog.length)) {
      await reflectOn(reasoner, head);
      await catchUp?.();
    }
    const read = await memory.sessions.waiting(journal.ref, 'induce', SESSIONS_A_ROUND);
    if (read.length > 0) await induceFrom(reasoner, read);
    const consolidated = await consolidateStep(memory, journal, reasoner);
    if (heads.length > 0 || read.length > 0 || consolidated > 0) continue;
    if (waiting.length > 0) throw new BudgetSpent(OUT_OF_SESSIONS);
    return;
  }
}
