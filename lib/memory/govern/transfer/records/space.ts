import { z } from 'zod';
import { SomniError } from '../../../errors.js';
import { canonicalJson } from '../../../json.js';
import { NOTE_STATUSES } from '../../../notes/note.js';
import type { Write } from '../../../ports/table.js';
import { idSchema, spaceKey } from '../../../scope.js';
import { getRow } from '../../../storage/rows.js';
import { nameSchema } from '../../names.js';
import { policySchema, type SpaceRow, spaceHeadKey } from '../../space-store.js';
import { count, type Site } from '../kind.js';
import { originKey, originOf } from '../origin.js';

const FORMAT = 'somni-export';
const FORMAT_VERSION = 1;

export const headerSchema = z.object({
  type: z.literal('space'),
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION, `must be ${FORMAT_VERSION}; a later one needs a later Somni`),
  space: nameSchema,
  origin: z.object({ tenant: idSchema, space: nameSchema }).optional(),
  maskingKey: z.base64().length(44, 'must be 32 bytes in base64').optional(),
  policy: z.object(policySchema.shape).partial().optional(),
});

export const endSchema = z.object({ type: z.literal('end'), records: count });

export type Header = z.infer<typeof headerSchema>;
export type Outcome = 'added' | 'unchanged' | 'conflict';

export async function headerOf({ memory: { table }, ref }: Site): Promise<Header> {
  const row = (await getRow<SpaceRow>(table, spaceHeadKey(ref)))?.value;
  const settings = row && { origin: await originOf(table, ref), maskingKey: row.maskingKey, policy: row.policy };
  return { type: 'space', format: FORMAT, version: FORMAT_VERSION, space: ref.space, ...settings };
}

/**
 * An empty space takes on the file's masking key and origin. A field of the policy that it has set itself stands.
 * @throws SomniError when the space holds data that began elsewhere
 */
export async function importHeader(site: Site, header: Header): Promise<{ outcome: Outcome; writes: Write[] }> {
  const { memory, ref } = site;
  // This makes the space's row, and lists the space for erasure to find.
  await memory.spaces.sanitizer(ref);
  const [row, origin] = await Promise.all([
    getRow<SpaceRow>(memory.table, spaceHeadKey(ref)),
    originOf(memory.table, ref),
  ]);
  const maskingKey = header.maskingKey ?? row?.value.maskingKey;
  const isOtherOrigin = header.origin !== undefined && spaceKey(header.origin) !== spaceKey(origin);
  const isOther = maskingKey !== row?.value.maskingKey || isOtherOrigin;
  const isSamePolicy = !header.policy || canonicalJson(header.policy) === canonicalJson(row?.value.policy);
  if (maskingKey === undefined || (!isOther && isSamePolicy)) return { outcome: 'unchanged', writes: [] };
  if (await holdsData(site)) {
    if (!isOther) return { outcome: 'conflict', writes: [] };
    const why = 'under another masking key or origin, so the two would not fit together';
    const remedy = 'Nothing was imported. Import under another name, or erase the space first.';
    throw new SomniError('version_conflict', `space: it already holds other data, ${why}. ${remedy}`, 'space');
  }

  const policy = { ...header.policy, ...row?.value.policy };
  const isKept = canonicalJson({ ...policy, ...header.policy }) === canonicalJson(policy);
  const writes: Write[] = [{ put: spaceHeadKey(ref), value: { maskingKey, policy }, expect: row?.stamp ?? null }];
  if (header.origin && isOtherOrigin) writes.push({ put: originKey(ref), value: header.origin });
  const isNews = isOther || canonicalJson(policy) !== canonicalJson(row?.value.policy);
  if (!isKept) return { outcome: 'conflict', writes: isNews ? writes : [] };
  return isNews ? { outcome: 'added', writes } : { outcome: 'unchanged', writes: [] };
}

async function holdsData({ memory, ref }: Site): Promise<boolean> {
  const [reach, one] = [{ ...ref, everyUser: true }, { limit: 1 }];
  const pages = await Promise.all([
    memory.sessions.list(ref, {}, one),
    memory.notes.list(reach, { statuses: NOTE_STATUSES }, one),
    memory.scratchpads.list(reach, one),
  ]);
  return pages.some(({ items }) => items.length > 0);
}
