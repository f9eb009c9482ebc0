import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hashKey } from '../../memory/scope.js';
import { appendLines, linesIn, pathsIn } from './files.js';
import type { Target } from './target.js';

/** A line that names a transcript that holds the session. The others are marks. */
const PLACE = '@';
const MARK_CHARACTERS = 16;

const marksFolder = ({ stateFolder }: Target): string => join(stateFolder, 'sent');

/**
 * Which of a session's events were sent, as hashes of their ids. None is sent twice, so a stop costs only what is
 * new, and what was erased from the memory does not come back from the transcript.
 */
export class SentMarks {
  private readonly path: string;
  private readonly known: Set<string>;
  private readonly fresh = new Set<string>();

  constructor(
    target: Target,
    session: string,
    private readonly transcript: string,
  ) {
    // By session, not by file: a transcript can be moved, and a fork's begins with a copy of its origin's.
    this.path = join(marksFolder(target), hashKey(session));
    this.known = new Set(linesIn(this.path));
  }

  /** Whether the event is still to be sent. `save` then marks it. */
  take(eventId: string): boolean {
    const mark = hashKey(eventId).slice(0, MARK_CHARACTERS);
    if (this.known.has(mark)) return false;
    this.fresh.add(mark);
    return true;
  }

  save(): void {
    const place = PLACE + this.transcript;
    appendLines(this.path, [...(this.known.has(place) ? [] : [place]), ...this.fresh]);
  }
}

export function dropMarksOfGoneTranscripts(target: Target, isOld: (path: string) => boolean): void {
  for (const path of pathsIn(marksFolder(target)).filter(isOld)) {
    const isNeeded = linesIn(path).some((line) => line.startsWith(PLACE) && existsSync(line.slice(PLACE.length)));
    if (!isNeeded) rmSync(path, { force: true });
  }
}
