import { z } from 'zod';
import { timeSchema } from '../../capture/time.js';
import { DAY, SECOND } from '../../ports/clock.js';
import { idSchema } from '../../scope.js';
import { ROLES } from '../access.js';
import { reasonSchema } from '../audit/audit.js';
import { nameSchema } from '../names.js';

const LONGEST_GRACE_SECONDS = (30 * DAY) / SECOND;

const spaces = z.array(nameSchema).min(1).max(100);

/** What every request about a key may say. */
export const keyActSchema = z.strictObject({
  tenant: nameSchema.optional().describe("Default: the caller's. Only the first admin key can name another."),
  reason: reasonSchema,
});

export const keyRequestSchema = z.strictObject({
  role: z.enum(ROLES),
  name: idSchema.optional(),
  spaces: spaces.optional().describe('Default: every space.'),
  user: nameSchema.optional().describe('The key always acts as this user.'),
  expiresAt: timeSchema.optional().describe('Default: never.'),
  ...keyActSchema.shape,
});

export const keyChangeSchema = z.strictObject({
  role: z.enum(ROLES).optional(),
  name: idSchema.optional(),
  spaces: spaces.nullable().optional().describe('`null` for every space.'),
  expiresAt: timeSchema
    .nullable()
    .optional()
    .describe('`null` for never. A past time stops the key until it is changed.'),
  ...keyActSchema.shape,
});

export const rotationSchema = z.strictObject({
  graceSeconds: z
    .int()
    .min(0)
    .max(LONGEST_GRACE_SECONDS, 'must be at most 30 days')
    .optional()
    .describe('How long the old secret goes on working. Default: 0.'),
  expiresAt: timeSchema.nullable().optional().describe('Default: as it was. `null` for never.'),
  ...keyActSchema.shape,
});

export type KeyRequest = z.infer<typeof keyRequestSchema>;
export type KeyChange = z.infer<typeof keyChangeSchema>;
export type Rotation = z.infer<typeof rotationSchema>;
