import { createRoute } from '@hono/zod-openapi';
import { accepts } from 'hono/accepts';
import { z } from 'zod';
import { requireEveryUser, scopeFor } from '../../memory/govern/access.js';
import { jobSchema } from '../../memory/govern/jobs/job.js';
import { exportPage } from '../../memory/govern/transfer/export.js';
import { parseLine } from '../../memory/govern/transfer/format.js';
import { importPage } from '../../memory/govern/transfer/import.js';
import { requestReindex } from '../../memory/govern/transfer/reindex-job.js';
import { importReportSchema } from '../../memory/govern/transfer/report.js';
import { SECOND } from '../../memory/ports/clock.js';
import type { Api, ApiOptions } from '../api.js';
import { awaitJob } from '../await-job.js';
import {
  jsonBody,
  jsonResponse,
  needs,
  noQuery,
  pageFields,
  pageOf,
  problems,
  scopeFields,
  validated,
} from '../route.js';

const [JSON_LINES, JSON_TYPE] = ['application/x-ndjson', 'application/json'];
/** Where a platform limits a request's time, an import stops here and says how far it came. */
const IMPORT_MS = 10 * SECOND;

const recordSchema = z.looseObject({ type: z.string() }).meta({ id: 'ExportRecord' });
const linesSchema = z.string().describe('One record a line.');

const exportQuery = z.strictObject({
  space: scopeFields.space,
  cursor: pageFields.cursor,
  limit: z.coerce.number().int().min(1).optional().describe('The most records a page. Default: about 3 MB of them.'),
});

const importQuery = z.strictObject({
  space: scopeFields.space.describe('Default: the name in the file.'),
  offset: z.coerce.number().int().min(0).default(0).describe('The records that earlier requests have read.'),
  more: z.enum(['true', 'false']).optional().describe('More requests follow, so this one has no `end` record.'),
});

const reindex = createRoute({
  method: 'post',
  path: '/v1/reindex',
  summary: "Rebuild a space's index",
  ...needs('admin'),
  request: { query: noQuery, body: jsonBody(z.strictObject({ space: scopeFields.space })) },
  responses: { 202: jsonResponse('The job. Follow it at /v1/jobs/{id}.', jobSchema), ...problems },
});

export function transferRoutes(api: Api, options: ApiOptions): void {
  addExport(api, options);
  addImport(api, options);
  api.openapi(reindex, async (context) => {
    const { caller } = context.var;
    requireEveryUser(caller);
    const job = await requestReindex(options.memory, caller, scopeFor(caller, context.req.valid('json')));
    return context.json(await awaitJob(options, caller.tenant, job), 202);
  });
}

// These two are registered by hand, as their bodies need not be JSON.

function addExport(api: Api, { memory, afterWrite }: ApiOptions): void {
  const { description, middleware } = needs('admin');
  const page = {
    description: 'A page. Unless it holds the `end` record, the header `Somni-Next` gives the next `cursor`.',
    content: { [JSON_LINES]: { schema: linesSchema }, [JSON_TYPE]: { schema: pageOf(recordSchema) } },
  };
  api.openAPIRegistry.registerPath({
    ...{ method: 'get', path: '/v1/export', summary: 'Export a space', description },
    request: { query: exportQuery },
    responses: { 200: page, ...problems },
  });
  api.get('/v1/export', middleware, async (context) => {
    const { caller } = context.var;
    const { space, ...request } = validated(exportQuery, context.req.query());
    requireEveryUser(caller);
    const ref = { tenant: caller.tenant, space: scopeFor(caller, { space }).space };
    // Logs that a killed process left in the raw log belong in the file.
    if (request.cursor === undefined) await afterWrite?.();
    const { lines, next } = await exportPage({ memory, ref }, caller, request);
    const type = accepts(context, { header: 'Accept', supports: [JSON_LINES, JSON_TYPE], default: JSON_LINES });
    const body =
      type === JSON_TYPE
        ? `{"items":[${lines.join()}],"next":${JSON.stringify(next)}}`
        : lines.map((line) => `${line}\n`).join('');
    const headers = { 'content-type': type, 'cache-control': 'no-store', ...(next && { 'somni-next': next }) };
    return context.body(body, 200, headers);
  });
}

function addImport(api: Api, { memory, afterWrite, maxSessions }: ApiOptions): void {
  const { description, middleware } = needs('admin');
  const content = { [JSON_LINES]: { schema: linesSchema }, [JSON_TYPE]: { schema: z.array(recordSchema) } };
  api.openAPIRegistry.registerPath({
    ...{ method: 'post', path: '/v1/import', summary: 'Import an export, or a page of one', description },
    request: { query: importQuery, body: { required: true, content } },
    responses: { 200: jsonResponse('What became of each record.', importReportSchema), ...problems },
  });
  api.post('/v1/import', middleware, async (context) => {
    const { more, ...query } = validated(importQuery, context.req.query());
    const report = await importPage(memory, context.var.caller, {
      ...query,
      values: valuesIn(await context.req.text(), query.offset),
      more: more === 'true',
      forMs: maxSessions === undefined ? undefined : IMPORT_MS,
    });
    await afterWrite?.();
    return context.json(report, 200);
  });
}

function valuesIn(body: string, offset: number): unknown[] {
  if (body.trimStart().startsWith('[')) return parseLine(body, 'the body') as unknown[];
  const lines = body.split('\n').filter((line) => line.trim() !== '');
  return lines.map((line, n) => parseLine(line, `line ${n === 0 ? 1 : offset + n + 1}`));
}
