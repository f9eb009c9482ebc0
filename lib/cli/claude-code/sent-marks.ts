import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hashKey } from '../../memory/scope.js';
import { appendLines, linesIn, pathsIn } from './files.js';
import type { Target } from './target.js';

/** A line that names a transcript that holds the session. The others are marks. */
const PLACE = '@';
const MARK_CHARACTERS = 16;

const marksFolder = ({ stateFolder }: Target): string => join(stateFolder, 'sent');

/** The marks of all sessions, since a fork can hold its origin's events under a new session id and not say so. */
export function everyMark(target: Target): Set<string> {
  return new Set(pathsIn(marksFolder(target)).flatMap(linesIn));
}

/**
 * Which of a session's events were sent, as hashes of their ids. None is sent twice, so a stop costs only what is
 * new, and what was erased from the memory does not come back from a transcript.
 */
export class SentMarks {
  private readonly path: string;
  private readonly own: Set<string>;
  private readonly fresh = new Set<string>();

  constructor(
    target: Target,
    session: string,
    private readonly transcript: string,
    private readonly sent: Set<string>,
  ) {
    // By session, not by file: a transcript can be moved.
    this.path = join(marksFolder(target), hashKey(session));
    this.own = new Set(linesIn(this.path));
  }

  /** Whether the event is still to be sent. `save` then marks it. */
  take(eventId: string): boolean {
    const mark = hashKey(eventId).slice(0, MARK_CHARACTERS);
    if (this.own.has(mark)) return false;
    // A fork keeps the marks of its copy too, as it may outlive its origin.
    this.fresh.add(mark);
    return !this.sent.has(mark);
  }

  save(dryRun = false): void {
    for (const mark of this.fresh) this.sent.add(mark);
    const place = PLACE + this.transcript;
    if (!dryRun) appendLines(this.path, [...(this.own.has(place) ? [] : [place]), ...this.fresh]);
  }
}

export function dropMarksOfGoneTranscripts(target: Target, isOld: (path: string) => boolean): void {
  for (const path of pathsIn(marksFolder(target)).filter(isOld)) {
    const isNeeded = linesIn(path).some((line) => line.startsWith(PLACE) && existsSync(line.slice(PLACE.length)));
    if (!isNeeded) rmSync(path, { force: true });
  }
}
