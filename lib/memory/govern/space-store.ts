import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Key, Table, Write } from '../ports/table.js';
import { SANITIZE_DEFAULTS, sanitizePolicySchema } from '../sanitize/policy.js';
import { Sanitizer } from '../sanitize/sanitizer.js';
import { hashKey, type SpaceRef, spaceKey } from '../scope.js';
import { type Page, type PageRequest, pagePointers, pointerKey, readPointers } from '../storage/pointer-list.js';
import { retryOnConflict } from '../storage/retry.js';
import { deleteKeys, deletePartition, getOrCreate, getRow } from '../storage/rows.js';
import { FORGET_DEFAULTS, forgetPolicySchema } from './forget/policy.js';
import { wakeWrite } from './forget/writes.js';
import { REVIEW_DEFAULTS, reviewPolicySchema } from './review/policy.js';
import { ROLLOUT_DEFAULTS, rolloutPolicySchema } from './rollout/policy.js';

export const policySchema = z
  .strictObject({
    minUsers: z
      .int()
      .min(1)
      .describe("How many users' tool results or outcomes must support a note before the whole space gets it."),
    dailyTokens: z.int().nonnegative().describe("The most tokens that the space's dreams may use in a day (UTC)."),
    dailyUsd: z
      .number()
      .nonnegative()
      .describe("The most that they may cost in a day, where the model's price is known."),
    ...sanitizePolicySchema.shape,
    ...reviewPolicySchema.shape,
    ...rolloutPolicySchema.shape,
    ...forgetPolicySchema.shape,
  })
  .meta({ id: 'Policy' });

export type Policy = z.infer<typeof policySchema>;

const DEFAULT_POLICY: Policy = {
  minUsers: 2,
  dailyTokens: 5_000_000,
  dailyUsd: 10,
  ...SANITIZE_DEFAULTS,
  ...REVIEW_DEFAULTS,
  ...ROLLOUT_DEFAULTS,
  ...FORGET_DEFAULTS,
};
const EVERY_SPACE = 'every-space';

export interface SpaceRow {
  readonly maskingKey: string;
  /** Only what was set, so that a space follows the defaults in all else. */
  readonly policy: Partial<Policy>;
}

export function spaceHeadKey(ref: SpaceRef): Key {
  return { partition: `space#${spaceKey(ref)}`, sort: 'head' };
}

function spacesOf(tenant: string): string {
  return `spaces#${hashKey(tenant)}`;
}

/** Also the spaces that were only asked of, which can hold a user's scratchpads and records of use. */
function namedSpacesOf(tenant: string): string {
  return `named-spaces#${hashKey(tenant)}`;
}

function namingWrite(ref: SpaceRef): Write {
  return { put: pointerKey(namedSpacesOf(ref.tenant), spaceKey(ref)), value: ref.space };
}

function newSpace(): SpaceRow {
  return { maskingKey: randomBytes(32).toString('base64'), policy: {} };
}

export function sanitizerOf({ maskingKey, policy }: SpaceRow): Sanitizer {
  return new Sanitizer(Buffer.from(maskingKey, 'base64'), { ...DEFAULT_POLICY, ...policy });
}

/** Each space's policy, and the key behind its placeholders. A space needs no creating. */
export class SpaceStore {
  constructor(private readonly table: Table) {}

  /** Goes in the transaction that makes a session or a note. Only a space's first one has anything to write. */
  async listingWrites(ref: SpaceRef): Promise<Write[]> {
    const { tenant, space } = ref;
    const writes = [
      { put: pointerKey(spacesOf(tenant), spaceKey(ref)), value: space },
      { put: pointerKey(EVERY_SPACE, spaceKey(ref)), value: { tenant, space } },
    ];
    const rows = await this.table.get(writes.map(({ put }) => put));
    return writes.filter((_, index) => !rows[index]);
  }

  /** The space, of any tenant, whose `spaceKey` comes next. */
  async next(afterKey: string | undefined): Promise<SpaceRef | undefined> {
    const [row] = await readPointers<SpaceRef>(this.table, [EVERY_SPACE], { after: afterKey, limit: 1 });
    return row?.value;
  }

  /** The tenant's space whose `spaceKey` comes next, whatever it holds. */
  async nextOf(tenant: string, afterKey: string | undefined): Promise<SpaceRef | undefined> {
    const [row] = await readPointers<string>(this.table, [spacesOf(tenant), namedSpacesOf(tenant)], {
      after: afterKey,
      limit: 1,
    });
    return row && { tenant, space: row.value };
  }

  /** Removes its policy, the key behind its placeholders, and its place in the lists. */
  async delete(ref: SpaceRef): Promise<void> {
    const lists = [spacesOf(ref.tenant), namedSpacesOf(ref.tenant), EVERY_SPACE];
    await deletePartition(this.table, spaceHeadKey(ref).partition);
    await deleteKeys(
      this.table,
      lists.map((list) => pointerKey(list, spaceKey(ref))),
    );
  }

  /** The names of the spaces that hold a session or a note, in no particular order. */
  list(tenant: string, isVisible: (space: string) => boolean, request: PageRequest): Promise<Page<string>> {
    return pagePointers(this.table, [spacesOf(tenant)], request, isVisible);
  }

  async policy(ref: SpaceRef): Promise<Policy> {
    const row = await getRow<SpaceRow>(this.table, spaceHeadKey(ref));
    return { ...DEFAULT_POLICY, ...row?.value.policy };
  }

  changePolicy(
    ref: SpaceRef,
    change: Partial<Policy>,
    alongside: (before: Policy) => Write[] = () => [],
  ): Promise<Policy> {
    return retryOnConflict(async () => {
      const row = await getRow<SpaceRow>(this.table, spaceHeadKey(ref));
      const space = row?.value ?? newSpace();
      const policy = { ...space.policy, ...change };
      await this.table.transact([
        { put: spaceHeadKey(ref), value: { ...space, policy }, expect: row?.stamp ?? null },
        namingWrite(ref),
        wakeWrite(ref),
        ...alongside({ ...DEFAULT_POLICY, ...space.policy }),
      ]);
      return { ...DEFAULT_POLICY, ...policy };
    });
  }

  /** Makes the row if there is none. */
  row(ref: SpaceRef): Promise<SpaceRow> {
    return getOrCreate(this.table, spaceHeadKey(ref), newSpace, [namingWrite(ref)]);
  }

  async sanitizer(ref: SpaceRef): Promise<Sanitizer> {
    return sanitizerOf(await this.row(ref));
  }
}
