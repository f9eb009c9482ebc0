import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { SomniError } from '../../memory/errors.js';
import { type Principal, scopeFor } from '../../memory/govern/access.js';
import { auditQuotes } from '../../memory/govern/audit/audit-reads.js';
import { wideningSchema, widenNote } from '../../memory/govern/review/widen-note.js';
import { searchNotes } from '../../memory/inject/search-notes.js';
import { editNote, noteEditSchema, reasonSchema, revokeNote } from '../../memory/notes/edit-note.js';
import { LIVE_STATUSES, NOTE_KINDS, NOTE_STATUSES, type Note } from '../../memory/notes/note.js';
import { noteAsSeenBy, reachOf, readNote, readNotes } from '../../memory/notes/read-note.js';
import { type ShownNote, showNote, showNotes, shownNoteSchema } from '../../memory/notes/shown-note.js';
import { noteContentSchema, writeNote } from '../../memory/notes/write-note.js';
import { writeOnce } from '../../memory/notes/write-once.js';
import { sanitizeNote } from '../../memory/sanitize/note-content.js';
import { idSchema } from '../../memory/scope.js';
import type { Page } from '../../memory/storage/pointer-list.js';
import type { Api, ApiOptions } from '../api.js';
import {
  idParams,
  jsonBody,
  jsonResponse,
  needs,
  noQuery,
  pageFields,
  pageOf,
  problems,
  scopeFields,
} from '../route.js';

const MAX_IDS = 100;

const writeBody = noteContentSchema.extend({
  ...scopeFields,
  dryRun: z.boolean().optional(),
  once: z
    .boolean()
    .optional()
    .describe('If the same was written with `once` before, give that note and store nothing.'),
});

const write = createRoute({
  method: 'post',
  path: '/v1/notes',
  summary: 'Write a note or a rule',
  ...needs('agent'),
  request: {
    query: noQuery,
    body: jsonBody(writeBody),
  },
  responses: {
    200: jsonResponse(
      'What a dry run would store, or the note that `once` found.',
      shownNoteSchema.extend({ existed: z.literal(true).optional() }),
    ),
    201: jsonResponse("The note, with its trigger's backtest.", shownNoteSchema),
    ...problems,
  },
});

const list = createRoute({
  method: 'get',
  path: '/v1/notes',
  summary: 'List or search notes',
  ...needs('agent'),
  request: {
    query: z.strictObject({
      ...scopeFields,
      q: z.string().trim().min(1).max(2000).optional().describe('Search live notes, best first, in one page.'),
      id: z
        .union([idSchema, z.array(idSchema).max(MAX_IDS)])
        .optional()
        .describe(`Repeat it for up to ${MAX_IDS} notes, of any status by default: in this order, in one page.`),
      kind: z.enum(NOTE_KINDS).optional(),
      status: z
        .enum([...NOTE_STATUSES, 'all'])
        .optional()
        .describe('Default: `hypothesis` and `verified`.'),
      tag: z
        .union([idSchema, z.array(idSchema).max(32)])
        .optional()
        .describe('Repeat it to ask for several at once.'),
      ...pageFields,
    }),
  },
  responses: {
    200: jsonResponse("A reviewer who names no `user` gets every user's.", pageOf(shownNoteSchema)),
    ...problems,
  },
});

const read = createRoute({
  method: 'get',
  path: '/v1/notes/{id}',
  summary: 'Read a note',
  ...needs('agent'),
  request: { params: idParams, query: z.strictObject(scopeFields) },
  responses: { 200: jsonResponse('Its present version.', shownNoteSchema), ...problems },
});

const versions = createRoute({
  method: 'get',
  path: '/v1/notes/{id}/versions',
  summary: "Read a note's history",
  ...needs('agent'),
  request: { params: idParams, query: z.strictObject({ ...scopeFields, ...pageFields }) },
  responses: { 200: jsonResponse('Its versions, newest first.', pageOf(shownNoteSchema)), ...problems },
});

const edit = createRoute({
  method: 'patch',
  path: '/v1/notes/{id}',
  summary: 'Edit, pin or unpin a note',
  ...needs('reviewer'),
  request: { params: idParams, body: jsonBody(noteEditSchema) },
  responses: { 200: jsonResponse('Its new version.', shownNoteSchema), ...problems },
});

const revoke = createRoute({
  method: 'delete',
  path: '/v1/notes/{id}',
  summary: 'Revoke a note',
  ...needs('reviewer'),
  request: { params: idParams, query: z.strictObject({ ...scopeFields, reason: reasonSchema.optional() }) },
  responses: { 200: jsonResponse('Its new version.', shownNoteSchema), ...problems },
});

const widen = createRoute({
  method: 'post',
  path: '/v1/notes/{id}/widen',
  summary: 'Give a note a wider audience',
  ...needs('reviewer'),
  request: { params: idParams, query: noQuery, body: jsonBody(wideningSchema) },
  responses: { 201: jsonResponse('The wider note, which is a new one.', shownNoteSchema), ...problems },
});

export function noteRoutes(api: Api, { memory, afterWrite }: ApiOptions): void {
  const showChanged = async (caller: Principal, note: Note): Promise<ShownNote> => {
    const seen = noteAsSeenBy(caller, note);
    await auditQuotes(memory, caller, [seen]);
    return showNote(memory, caller.tenant, seen);
  };
  api.openapi(write, async (context) => {
    const { caller } = context.var;
    const { space, user, dryRun, once, ...content } = context.req.valid('json');
    const scope = scopeFor(caller, { space, user });
    const request = sanitizeNote(await memory.spaces.sanitizer(scope), scope, content);
    const written = once
      ? await writeOnce(memory, caller, request, dryRun)
      : { note: await writeNote(memory, caller, request, { dryRun }), existed: false };
    if (written.existed)
      return context.json({ ...(await showChanged(caller, written.note)), existed: true as const }, 200);
    const note = await showNote(memory, caller.tenant, written.note);
    if (dryRun) return context.json(note, 200);
    await afterWrite?.();
    return context.json(note, 201);
  });
  api.openapi(list, async (context) => {
    const { caller } = context.var;
    const query = context.req.valid('query');
    const ids = [query.id ?? []].flat();
    if (ids.length > 0 && query.q) throw new SomniError('invalid_request', 'id: cannot be given with `q`', 'id');
    const own = reachOf(caller, query);
    // A reviewer's list of everyone's notes holds only those that are kept in the space.
    const reach = { ...own, withTenant: !own.everyUser };
    const sanitizer = await memory.spaces.sanitizer(reach);
    const { status = ids.length > 0 ? 'all' : undefined } = query;
    const filter = {
      statuses: status === 'all' ? NOTE_STATUSES : status ? [status] : LIVE_STATUSES,
      kinds: query.kind && [query.kind],
      tags: sanitizer.tags([query.tag ?? []].flat()),
    };
    const find = async (): Promise<Page<Note>> => {
      if (ids.length > 0) return { items: await readNotes(memory, caller, ids, filter, reach.user), next: null };
      if (!query.q) return memory.notes.list(reach, filter, query);
      return { items: await searchNotes(memory, reach, sanitizer.text(query.q), filter, query.limit), next: null };
    };
    const { items, next } = await find();
    // An id needs no space to be named, as when one note is read.
    const from = ids.length > 0 ? query.space : reach.space;
    const seen = items.map((note) => noteAsSeenBy(caller, note, reach.user, from));
    await auditQuotes(memory, caller, seen);
    return context.json({ items: await showNotes(memory, caller.tenant, seen), next }, 200);
  });
  api.openapi(read, async (context) => {
    const { caller } = context.var;
    const { space, user } = context.req.valid('query');
    const { value } = await readNote(memory, caller, context.req.valid('param').id, user);
    const seen = noteAsSeenBy(caller, value, user, space);
    await auditQuotes(memory, caller, [seen]);
    return context.json(await showNote(memory, caller.tenant, seen), 200);
  });
  api.openapi(versions, async (context) => {
    const { caller } = context.var;
    const query = context.req.valid('query');
    const { value } = await readNote(memory, caller, context.req.valid('param').id, query.user);
    const { items, next } = await memory.notes.versions(caller.tenant, value.id, query);
    const seen = items.map((note) => noteAsSeenBy(caller, note, query.user, query.space));
    await auditQuotes(memory, caller, seen);
    return context.json({ items: await showNotes(memory, caller.tenant, seen), next }, 200);
  });
  api.openapi(edit, async (context) => {
    const note = await editNote(memory, context.var.caller, context.req.valid('param').id, context.req.valid('json'));
    await afterWrite?.();
    return context.json(await showChanged(context.var.caller, note), 200);
  });
  api.openapi(revoke, async (context) => {
    const { reason } = context.req.valid('query');
    const note = await revokeNote(memory, context.var.caller, context.req.valid('param').id, reason);
    await afterWrite?.();
    return context.json(await showChanged(context.var.caller, note), 200);
  });
  api.openapi(widen, async (context) => {
    const note = await widenNote(memory, context.var.caller, context.req.valid('param').id, context.req.valid('json'));
    await afterWrite?.();
    return context.json(await showChanged(context.var.caller, note), 201);
  });
}
