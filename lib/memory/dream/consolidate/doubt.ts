import { unique } from '../../collections.js';
import type { Memory } from '../../memory.js';
import type { Note } from '../../notes/note.js';
import { sessionKey } from '../../scope.js';
import type { Journal } from '../journal.js';
import { changeSessions, placeIn } from '../reason/queue.js';
import { HEAD_START } from '../select.js';

/** Has the model read the marked sessions behind a disputed note again, beside that note. Once each, lest they go round. */
export async function replayInDoubt(memory: Memory, journal: Journal, note: Note): Promise<void> {
  const keys = note.evidence
    .filter(({ stance }) => stance === 'for')
    .map(({ user, session }) => sessionKey({ ...journal.ref, user, session }));
  const marked = (await memory.sessions.getMany(unique(keys)))
    .map(({ value }) => value)
    .filter(({ headStart = 0, doubted, skip }) => headStart >= HEAD_START.feedback && !doubted && !skip);
  await changeSessions(memory, journal, marked, (head) => ({
    ...head,
    doubted: true,
    reflected: undefined,
    waiting: placeIn('reflect', head, memory.clock.now()),
  }));
}
