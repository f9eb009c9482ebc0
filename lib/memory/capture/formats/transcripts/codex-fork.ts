import { countIn, type Fields, fieldsIn, idIn, textIn } from '../values.js';

/** Copied lines are written in one burst. */
const PAUSE_MS = 1000;
const TIMED_UUID = /^[\da-f]{8}-[\da-f]{4}-7/;

/** Tells which lines of a forked session are a copy of its parent's. They carry the time of the fork, not their own. */
export class CodexFork {
  private readonly ancestors = new Set<string | undefined>();
  private readonly firstOwnOrdinal?: number;
  private isCopying = false;
  private lastTime = Number.NaN;

  constructor(
    private readonly session: string,
    meta: Fields,
  ) {
    this.firstOwnOrdinal = countIn(meta.subagent_history_start_ordinal);
    this.ancestors.add(idIn(meta.forked_from_id));
  }

  /** A copy begins with the parent's own header. Whether this header is such a one. */
  beginsCopy(meta: Fields, at: string | undefined): boolean {
    const id = idIn(meta.id);
    if (id === undefined || id === this.session || !this.ancestors.delete(id)) return false;
    this.ancestors.add(idIn(meta.forked_from_id));
    this.isCopying = true;
    this.lastTime = Date.parse(at ?? '');
    return true;
  }

  isCopy(entry: Fields, at: string | undefined): boolean {
    const ordinal = countIn(entry.ordinal);
    if (this.firstOwnOrdinal !== undefined && ordinal !== undefined) return ordinal < this.firstOwnOrdinal;
    const time = Date.parse(at ?? '');
    this.isCopying &&= time - this.lastTime < PAUSE_MS && !this.isOwnTurn(textIn(fieldsIn(entry.payload).turn_id));
    this.lastTime = time;
    if (!this.isCopying) this.ancestors.clear();
    return this.isCopying;
  }

  /** Ids of version 7 sort by the time that they were made. */
  private isOwnTurn(turn = ''): boolean {
    return TIMED_UUID.test(turn) && TIMED_UUID.test(this.session) && turn > this.session;
  }
}
