import { LRUCache } from 'lru-cache';
import { once } from '../once.js';
import type { Key, Table, Write } from '../ports/table.js';
import { audiencesOf, hashKey, noteAudience, type Reader } from '../scope.js';
import { queryAll } from '../storage/rows.js';
import type { Field } from './call-input.js';
import { isLive, type Note } from './note.js';
import type { Trigger } from './trigger.js';
import { compileTrigger, type TriggerTest } from './trigger-match.js';
import { TriggerSieve } from './trigger-sieve.js';

const CACHED_PITFALLS = 50_000;
/** A sieve reads every field of a call, which for fewer pitfalls can cost more than testing them. */
const PITFALLS_TO_SIFT = 16;

/** All that a check needs of a live note that has a trigger. */
type PitfallRow = Pick<Note, 'id' | 'text' | 'fix' | 'confidence' | 'action'> & { readonly trigger: Trigger };

export interface Pitfall extends PitfallRow {
  readonly test: TriggerTest;
}

interface Edition {
  readonly stamp: string;
  readonly pitfalls: Pitfall[];
  readonly sieve: () => TriggerSieve;
  /** A process that checks once, as a hook does, would only lose by building the sieve. */
  isAskedAgain: boolean;
}

function partitionOf(audience: string, tool: string): string {
  return `pitfalls#${hashKey(audience, tool)}`;
}

/** Rewritten with every change to the partition's pitfalls, so that one read tells whether a cached copy is current. */
function editionKey(partition: string): Key {
  return { partition, sort: 'edition' };
}

export function pitfallWrites(tenant: string, before: Note | undefined, after: Note): Write[] {
  const audience = noteAudience(tenant, after);
  const placeOf = (note: Note | undefined): string | undefined =>
    note?.trigger && isLive(note) ? partitionOf(audience, note.trigger.tool) : undefined;
  const [from, to] = [placeOf(before), placeOf(after)];
  const { id, text, fix, confidence, action, trigger } = after;
  const sort = `note#${id}`;
  const writes: Write[] = [];
  if (from && from !== to) writes.push({ delete: { partition: from, sort } }, { put: editionKey(from), value: true });
  if (to) {
    const value = { id, text, fix, confidence, action, trigger };
    writes.push({ put: { partition: to, sort }, value }, { put: editionKey(to), value: true });
  }
  return writes;
}

/** The live pitfalls of each tool, ready to test calls with. */
export class PitfallStore {
  private readonly cache = new LRUCache<string, Edition>({
    maxSize: CACHED_PITFALLS,
    sizeCalculation: ({ pitfalls }) => pitfalls.length + 1,
  });

  constructor(private readonly table: Table) {}

  /** The space's pitfalls for this tool, and the user's own. */
  async visibleTo(scope: Reader, tool: string): Promise<Pitfall[]> {
    return (await this.editions(scope, tool)).flatMap(({ pitfalls }) => pitfalls);
  }

  /** Of those, in the same order, at least all that would warn before a call with this input. */
  async bearingOn(scope: Reader, tool: string, fields: readonly Field[]): Promise<Pitfall[]> {
    return (await this.editions(scope, tool)).flatMap((edition) => {
      const { pitfalls, sieve, isAskedAgain } = edition;
      edition.isAskedAgain = true;
      if (!isAskedAgain || pitfalls.length < PITFALLS_TO_SIFT) return pitfalls;
      return sieve()
        .passing(fields)
        .map((position) => pitfalls[position] as Pitfall);
    });
  }

  private async editions(scope: Reader, tool: string): Promise<Edition[]> {
    const rows = await this.table.get(audiencesOf(scope).map((key) => editionKey(partitionOf(key, tool))));
    return Promise.all(rows.flatMap((row) => (row ? this.load(row.partition, row.stamp) : [])));
  }

  private async load(partition: string, stamp: string): Promise<Edition> {
    const cached = this.cache.get(partition);
    if (cached?.stamp === stamp) return cached;
    const rows = await queryAll<PitfallRow>(this.table, partition, 'note#');
    const pitfalls = rows.map(({ value }) => ({ ...value, test: compileTrigger(value.trigger) }));
    const sieve = once(() => new TriggerSieve(pitfalls.map(({ trigger }) => trigger)));
    const edition = { stamp, pitfalls, sieve, isAskedAgain: false };
    this.cache.set(partition, edition);
    return edition;
  }
}
