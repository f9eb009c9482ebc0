import { z } from 'zod';
import { receiptSchema } from '../../memory/capture/capture.js';
import { Conversion } from '../../memory/capture/intake/conversion.js';
import type { Finding } from '../../memory/capture/intake/finding.js';
import { isUnfinishedLine, listLeftOut, UNFINISHED_LINE } from '../../memory/capture/intake/left-out.js';
import { Owners } from '../../memory/capture/intake/owners.js';
import { FORMAT_NAMES, OWN_FORMAT } from '../../memory/capture/intake/recognise.js';
import { logSchema } from '../../memory/capture/log.js';
import { SomniError } from '../../memory/errors.js';
import { nameSchema } from '../../memory/govern/names.js';
import type { Api, ApiOptions } from '../api.js';
import { readBody } from '../log-body.js';
import { LogsRefused } from '../problem.js';
import { jsonResponse, needs, problems, validated } from '../route.js';
import { takeLogs } from '../take-logs.js';

const KNOWN_ENCODING = /^(identity|(x-)?gzip)?$/i;

const EXAMPLE = { session: 's1', events: [{ type: 'user', text: 'Our warehouse is DuckDB.' }] };

const querySchema = z.strictObject({
  format: z.enum(FORMAT_NAMES).optional().describe('Default: the one that the body shows.'),
  space: nameSchema.optional().describe('For input that names none.'),
  user: nameSchema.optional().describe('For input that names none.'),
  session: nameSchema.optional().describe('For input that names none.'),
  dryRun: z.enum(['true', 'false']).optional().describe('Report what would be stored, and store nothing.'),
});

const messagesLogSchema = logSchema
  .omit({ events: true })
  .extend({ messages: z.array(z.looseObject({})).describe('In any format that Somni reads.') })
  .meta({ id: 'MessagesLog' });
const valueSchema = z.union([logSchema, messagesLogSchema, z.looseObject({}).describe('A value of another format.')]);

const answerSchema = z
  .object({
    ...receiptSchema.shape,
    format: z.enum(FORMAT_NAMES).describe('What the body was read as.'),
    leftOut: z.record(z.string(), z.int()).describe('What no event can hold, such as images, counted by kind.'),
  })
  .meta({ id: 'Receipt' });

export type LogsReceipt = z.infer<typeof answerSchema>;

export function logRoutes(api: Api, options: ApiOptions): void {
  const { description, middleware } = needs('agent');
  // Registered by hand: a validator for the whole body would refuse the good lines with the bad.
  api.openAPIRegistry.registerPath({
    method: 'post',
    path: '/v1/logs',
    summary: 'Send logs',
    description,
    request: {
      query: querySchema,
      body: {
        required: true,
        content: {
          'application/json': { schema: z.union([valueSchema, z.array(valueSchema)]), example: EXAMPLE },
          'application/x-ndjson': { schema: z.string().describe('One log, or one value of another format, a line.') },
          'application/gzip': { schema: { type: 'string', format: 'binary', description: 'Either of those, packed.' } },
        },
      },
    },
    responses: {
      200: jsonResponse('What a dry run would store.', answerSchema),
      202: jsonResponse('Every log that is not in `skipped` is durable.', answerSchema),
      ...problems,
    },
  });
  api.post('/v1/logs', middleware, async (context) => {
    const query = readQuery(context.req.queries());
    if (!KNOWN_ENCODING.test(context.req.header('content-encoding') ?? '')) {
      throw new SomniError('invalid_request', 'Content-Encoding: only gzip is read');
    }
    const owners = new Owners((query.user ?? context.var.caller.user) !== undefined);
    const conversion = new Conversion(query.format, query.session, { owners });
    const findings = withoutUnfinishedLine(await readBody(await context.req.arrayBuffer(), conversion), conversion);
    if (findings.length === 0) throw noConversation(conversion);
    if (conversion.format === OWN_FORMAT) refuseIdleUser(query.user, findings);
    const dryRun = query.dryRun === 'true';
    const receipt = await takeLogs(options, context.var.caller, findings, { dryRun, defaults: query });
    const { format = OWN_FORMAT, leftOut } = conversion;
    return context.json({ ...receipt, format, leftOut }, dryRun ? 200 : 202);
  });
}

/** A parameter that is given twice stays a list, and is refused. */
function readQuery(parameters: Record<string, string[]>): z.infer<typeof querySchema> {
  const entries = Object.entries(parameters).map(([name, values]) => [name, values.length > 1 ? values : values[0]]);
  return validated(querySchema, Object.fromEntries(entries));
}

/** In Somni's own format such a line is a whole log, and a log that is not in `skipped` counts as durable. */
function withoutUnfinishedLine(findings: Finding[], conversion: Conversion): Finding[] {
  if (conversion.format === OWN_FORMAT) return findings;
  const others = findings.filter((found) => !isUnfinishedLine(found, conversion.format));
  if (others.length < findings.length) conversion.leaveOut(UNFINISHED_LINE);
  return others;
}

/** Whoever names a user in the query believes that it counts. */
function refuseIdleUser(user: string | undefined, findings: readonly Finding[]): void {
  if (user === undefined || findings.some((found) => !('log' in found) || (found.log.user ?? user) === user)) return;
  throw new SomniError('invalid_request', 'user: is for logs that name none, and each of these names another', 'user');
}

function noConversation({ format, leftOut }: Conversion): SomniError {
  const kinds = listLeftOut(leftOut);
  if (!kinds && !format) return new SomniError('invalid_request', 'The body holds no log.');
  const reason = `holds no conversation${format ? `, read as ${format}` : ''}${kinds && `; left out: ${kinds}`}`;
  return new LogsRefused([{ line: 1, code: 'invalid_request', reason }]);
}
