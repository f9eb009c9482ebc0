import type { SessionHead } from '../../capture/session.js';
import { sessionHeadKey } from '../../capture/session-store.js';
import { unique } from '../../collections.js';
import { SomniError } from '../../errors.js';
import type { Citation } from '../../notes/note.js';
import type { Key } from '../../ports/table.js';
import { type SpaceRef, sessionKey } from '../../scope.js';
import { type Fence, fenceAround, fenceKey, personalKeys } from '../erase/fence.js';
import { openJobs } from '../jobs/job-store.js';
import type { Owner, Site } from './kind.js';
import type { Staging } from './staging.js';

export async function requireNoErasure({ memory: { table }, ref }: Site): Promise<void> {
  const [fence, jobs] = await Promise.all([fenceAround(table, ref), openJobs(table, ref)]);
  const job = jobs.find(({ type }) => type === 'erasure')?.id ?? fence.job;
  if (job) throw new SomniError('busy', `Erasure ${job} has not ended in this space. Try again after it.`);
}

/**
 * The erasures of users and sessions that an older file must not undo. That of a whole space is not among them:
 * to import there is to restore it.
 */
export class Erasures {
  /** @param source The name in the file. What was erased under it does not come back under another. */
  constructor(
    private readonly staging: Staging,
    private readonly ref: SpaceRef,
    private readonly source: string,
  ) {}

  async load(names: readonly Omit<Owner, 'at'>[]): Promise<void> {
    await this.staging.load(names.flatMap((name) => this.fencesOf(name)));
    if (names.some((name) => this.erasedAt(name) > 0)) await this.staging.load(names.map((name) => this.headOf(name)));
  }

  /** What was stored after an erasure had ended is a fresh start, and stands. */
  covers(owner: Owner): boolean {
    const at = this.erasedAt(owner);
    return at > 0 && !(Date.parse(owner.at) > at);
  }

  /** For a session that a note quotes. It came earlier in the file, and so is here unless it was erased. */
  sessionOf(citation: Citation, { updatedAt }: { readonly updatedAt?: string }): SessionHead | 'erased' | undefined {
    const at = this.erasedAt(citation);
    const head = this.staging.get<SessionHead>(this.headOf(citation));
    // A version from before the erasure cannot mean a later session of the same name.
    return at > 0 && (!head || Date.parse(updatedAt ?? '') <= at) ? 'erased' : head;
  }

  private erasedAt(name: Omit<Owner, 'at'>): number {
    const fences = this.fencesOf(name).flatMap((key) => this.staging.get<Fence>(key) ?? []);
    return Math.max(0, ...fences.map(({ job, at }) => (job ? Number.POSITIVE_INFINITY : at)));
  }

  private fencesOf({ user, session }: Omit<Owner, 'at'>): Key[] {
    const spaces = unique([this.ref.space, this.source]);
    return spaces.flatMap((space) => personalKeys({ ...this.ref, space, user, session })).map(fenceKey);
  }

  private headOf({ user, session = '' }: Omit<Owner, 'at'>): Key {
    return sessionHeadKey(sessionKey({ ...this.ref, user, session }));
  }
}
