import type { Journal } from '../../dream/journal.js';
import type { Memory } from '../../memory.js';
import { queueQuarantinedNotes } from './quarantine.js';
import { settlePutOff } from './removals.js';

/** Call it once a dream has read all that it will: only then is it known whether its removals are a mass change. */
export async function settleRemovals(memory: Memory, journal: Journal): Promise<void> {
  await settlePutOff(memory, journal);
  await queueQuarantinedNotes(memory, journal);
}
