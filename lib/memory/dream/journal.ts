import { Gate, type Proposal } from '../govern/review/gate.js';
import type { Memory } from '../memory.js';
import { recordGrowth } from '../notes/growth.js';
import { SECOND } from '../ports/clock.js';
import type { Write } from '../ports/table.js';
import type { SpaceRef } from '../scope.js';
import { firstOfEachKey } from '../storage/rows.js';
import type { Dream } from './dream.js';
import type { Lease } from './lease.js';
import { type NoteChange, stageChanges } from './versions.js';

/** A running dream's only way to write. Each commit carries the report, so after a crash nothing counts twice. */
export class Journal {
  readonly ref: SpaceRef;
  private readonly clockStart: number;
  private readonly gate: Gate;

  constructor(
    private readonly memory: Memory,
    private readonly lease: Lease,
    tenant: string,
    private report: Dream,
  ) {
    this.ref = { tenant, space: report.space };
    this.clockStart = memory.clock.now() - report.usage.seconds * SECOND;
    this.gate = new Gate(memory, this);
  }

  get dream(): Dream {
    return this.report;
  }

  /** How long it has run, over all its attempts. */
  get seconds(): number {
    return (this.memory.clock.now() - this.clockStart) / SECOND;
  }

  async commit(next: Dream, writes: readonly Write[] = []): Promise<void> {
    const report = { ...next, usage: { ...next.usage, seconds: this.seconds } };
    await this.lease.transact([this.memory.dreams.write(this.ref.tenant, report), ...writes]);
    this.report = report;
  }

  /** Commits up to two changes together, unless they must wait for a person, or a person has refused them. */
  async commitChanges(changes: readonly NoteChange[], alongside: readonly Write[] = []): Promise<void> {
    await this.propose({ changes, writes: alongside });
  }

  /** As `commitChanges`. Tells whether the first change has landed. */
  async propose(proposal: Proposal): Promise<boolean> {
    const { changes, writes, held } = await this.gate.admit(proposal);
    if (changes.length + writes.length > 0) await this.apply(changes, writes, held);
    return changes.length > 0;
  }

  /** Commits changes that have passed the gate. */
  async apply(changes: readonly NoteChange[], alongside: readonly Write[], newlyHeld = 0): Promise<void> {
    const { writes, counts } = await stageChanges(this.memory, this.ref.tenant, this.report, changes);
    // Two notes can cite one event, and a transaction may touch its row only once.
    const distinct = firstOfEachKey([...writes, ...alongside]);
    await this.commit({ ...this.report, counts, held: (this.report.held ?? 0) + newlyHeld || undefined }, distinct);
    for (const { before, draft } of changes) recordGrowth(this.memory.metrics, before?.value, draft);
  }
}
