import { z } from 'zod';
import { jsonSchema } from '../capture/log.js';
import { SomniError } from '../errors.js';
import type { Json } from '../json.js';
import type { Memory } from '../memory.js';
import { DAY, isoTime, SECOND } from '../ports/clock.js';
import { poisonReason } from '../sanitize/poison.js';
import type { Scope } from '../scope.js';

const MAX_SCRATCHPAD_BYTES = 16 * 1024;
const DEFAULT_TTL_SECONDS = (7 * DAY) / SECOND;
const MAX_TTL_SECONDS = (90 * DAY) / SECOND;

const stepsSchema = z.union([z.string(), z.array(z.string())], 'expected a text, or a list of texts');

const contentFields = {
  goal: z.string().optional(),
  done: stepsSchema.optional().describe('The steps that are finished, oldest first.'),
  next: stepsSchema.optional().describe('The steps that are left, in order.'),
  values: z.record(z.string(), jsonSchema).optional().describe('What the work has found so far, by name.'),
};

export const scratchpadInputSchema = z.strictObject({
  ...contentFields,
  ttlSeconds: z.int().min(1).max(MAX_TTL_SECONDS).default(DEFAULT_TTL_SECONDS).describe('Counted from this write.'),
});

export const scratchpadSchema = z
  .object({
    name: z.string(),
    space: z.string(),
    user: z.string().optional(),
    ...contentFields,
    updatedAt: z.string(),
    expiresAt: z.string(),
  })
  .meta({ id: 'Scratchpad' });

export type Scratchpad = z.infer<typeof scratchpadSchema>;

/** Replaces the scratchpad of that name, or makes it. */
export async function putScratchpad(
  memory: Memory,
  scope: Scope,
  name: string,
  { ttlSeconds, ...sent }: z.infer<typeof scratchpadInputSchema>,
): Promise<Scratchpad> {
  checkSize(sent, '');
  const content: typeof sent = (await memory.spaces.sanitizer(scope)).request({}, sent);
  checkSize(content, ', once it is sanitized');
  checkWords(content);
  const now = memory.clock.now();
  const times = { updatedAt: isoTime(now), expiresAt: isoTime(now + ttlSeconds * SECOND) };
  const scratchpad = { name, space: scope.space, user: scope.user, ...content, ...times };
  await memory.table.transact([
    ...memory.scratchpads.writes(scope, scratchpad),
    ...(await memory.spaces.listingWrites(scope)),
  ]);
  return scratchpad;
}

export async function readScratchpad(memory: Memory, scope: Scope, name: string): Promise<Scratchpad> {
  const scratchpad = await memory.scratchpads.get(scope, name);
  if (scratchpad) return scratchpad;
  throw new SomniError('not_found', 'There is no such scratchpad for this space and user. It may have expired.');
}

function checkSize(content: object, when: string): void {
  const bytes = Buffer.byteLength(JSON.stringify(content));
  if (bytes <= MAX_SCRATCHPAD_BYTES) return;
  throw new SomniError(
    'too_large',
    `A scratchpad may hold ${MAX_SCRATCHPAD_BYTES} bytes of JSON, not ${bytes}${when}.`,
  );
}

/** A later session reads it first, so it is held to the rules for a user's words, as an agent's note is. */
function checkWords(content: Record<string, Json | undefined>): void {
  const fields = Object.entries(content).map(([field, value]) => ({ field, text: wordsIn(value ?? '') }));
  if (fields.every(({ text }) => text.trim() === '')) {
    throw new SomniError('invalid_request', 'A scratchpad needs a `goal`, `done`, `next` or `values`.');
  }
  for (const { field, text } of fields) {
    const poison = poisonReason(text, 'user');
    if (poison) throw new SomniError('invalid_request', `${field}: ${poison}`, field);
  }
}

function wordsIn(value: Json): string {
  if (typeof value !== 'object' || value === null) return String(value);
  return (Array.isArray(value) ? value : Object.entries(value)).map(wordsIn).join('\n');
}
