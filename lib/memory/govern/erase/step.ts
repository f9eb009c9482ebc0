import type { SessionHead } from '../../capture/session.js';
import type { Memory } from '../../memory.js';
import { once } from '../../once.js';
import type { Page, PageRequest } from '../../storage/pointer-list.js';
import { queryAll, writeInSteps } from '../../storage/rows.js';
import type { Count } from './counting.js';
import { termsOfSessions } from './erased-words.js';
import { keyOfTarget } from './fence.js';
import type { Erased } from './target.js';

export const PAGE = 100;
const SESSIONS_A_READ = 1000;

/** A page of an erasure's work. Any page is safe to repeat. */
export type Step = (sweep: Sweep, cursor: string | undefined) => Promise<Stepped>;

export interface Stepped {
  /** Absent or null once the step is finished. */
  readonly next?: string | null;
}

/** One attempt's view of one target. Sessions go last, so every step before theirs sees the same ones. */
export class Sweep {
  readonly author: string;

  constructor(
    readonly memory: Memory,
    readonly target: Erased,
    job: string,
    /** The job's own. */
    private readonly partition: string,
    readonly count: Count,
  ) {
    this.author = `job:${job}`;
  }

  readonly sessions = once(async (): Promise<Map<string, SessionHead>> => {
    const heads: SessionHead[] = [];
    let cursor: string | undefined;
    do {
      const page = await sessionsOf(this.memory, this.target, { limit: SESSIONS_A_READ, cursor });
      heads.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor);
    return new Map(heads.map((head) => [head.key, head]));
  });

  /** The words of the erased sessions. */
  readonly terms = once(
    async (): Promise<Set<string>> => termsOfSessions(this.memory, [...(await this.sessions()).values()]),
  );

  /** Remembers notes that the erasure bears on, for the later steps and attempts. */
  mark(ids: readonly string[]): Promise<void> {
    const { partition } = this;
    return writeInSteps(
      this.memory.table,
      ids.map((id) => ({ put: { partition, sort: this.prefix + id }, value: id })),
    );
  }

  /** For the steps after the last that marks. */
  readonly marked = once(
    async (): Promise<Set<string>> =>
      new Set((await queryAll<string>(this.memory.table, this.partition, this.prefix)).map(({ value }) => value)),
  );

  private get prefix(): string {
    return `note#${keyOfTarget(this.target)}#`;
  }
}

export async function sessionsOf(memory: Memory, target: Erased, request: PageRequest): Promise<Page<SessionHead>> {
  if (!target.session) return memory.sessions.within(target, target.audience, request);
  return { items: (await memory.sessions.getMany([target.session])).map(({ value }) => value), next: null };
}
