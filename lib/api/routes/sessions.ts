import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { SESSION_STATES } from '../../memory/capture/session.js';
import {
  readSession,
  requireSession,
  sessionSchema,
  sessionSummarySchema,
  summarizeSession,
} from '../../memory/capture/session-view.js';
import { scopeFor, seesEveryUser } from '../../memory/govern/access.js';
import { reasonSchema } from '../../memory/govern/audit/audit.js';
import { auditQuotes, auditSessionRead } from '../../memory/govern/audit/audit-reads.js';
import { noteAsSeenBy } from '../../memory/notes/read-note.js';
import { notesOfSession } from '../../memory/notes/session-notes.js';
import { showNotes, shownNoteSchema } from '../../memory/notes/shown-note.js';
import { idSchema } from '../../memory/scope.js';
import type { Api, ApiOptions } from '../api.js';
import { jsonResponse, needs, pageFields, pageOf, problems, scopeFields } from '../route.js';

const list = createRoute({
  method: 'get',
  path: '/v1/sessions',
  summary: 'List sessions, newest first',
  ...needs('reviewer'),
  request: { query: z.strictObject({ ...scopeFields, state: z.enum(SESSION_STATES).optional(), ...pageFields }) },
  responses: { 200: jsonResponse("With no `user`, every user's.", pageOf(sessionSummarySchema)), ...problems },
});

const params = z.object({ session: idSchema });

const read = createRoute({
  method: 'get',
  path: '/v1/sessions/{session}',
  summary: 'Read a session, which the audit records',
  ...needs('reviewer'),
  request: { params, query: z.strictObject({ ...scopeFields, reason: reasonSchema }) },
  responses: { 200: jsonResponse('Its state, and its sanitized events in order.', sessionSchema), ...problems },
});

const notes = createRoute({
  method: 'get',
  path: '/v1/sessions/{session}/notes',
  summary: 'List the notes that came of a session, or quote it',
  ...needs('reviewer'),
  request: { params, query: z.strictObject({ ...scopeFields, ...pageFields }) },
  responses: { 200: jsonResponse('Notes of any status.', pageOf(shownNoteSchema)), ...problems },
});

export function sessionRoutes(api: Api, { memory }: ApiOptions): void {
  api.openapi(list, async (context) => {
    const query = context.req.valid('query');
    const { items, next } = await memory.sessions.list(scopeFor(context.var.caller, query), query, query);
    return context.json({ items: items.map(summarizeSession), next }, 200);
  });
  api.openapi(read, async (context) => {
    const { caller } = context.var;
    const query = context.req.valid('query');
    const ref = { ...scopeFor(caller, query), ...context.req.valid('param') };
    const session = await readSession(memory, ref, seesEveryUser(caller));
    await auditSessionRead(memory, caller, ref, query.reason);
    return context.json(session, 200);
  });
  api.openapi(notes, async (context) => {
    const { caller } = context.var;
    const query = context.req.valid('query');
    const ref = { ...scopeFor(caller, query), ...context.req.valid('param') };
    const head = await requireSession(memory, ref, seesEveryUser(caller));
    const { items, next } = await notesOfSession(memory, caller, head, query);
    const seen = items.map((note) => noteAsSeenBy(caller, note, ref.user, ref.space));
    await auditQuotes(memory, caller, seen);
    return context.json({ items: await showNotes(memory, caller.tenant, seen), next }, 200);
  });
}
