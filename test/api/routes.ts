import { call, log, result, user } from '../capture/fixtures.js';

/** Each file there exports `routes`, and may export `furnish(somni, scope, ids)`, which gives more ids. */
const PARTS = Object.values(import.meta.glob('./routes/*.ts', { eager: true }));

/** What each route needs and a good request to it. A test holds this table to the OpenAPI document. */
export const ROUTES = {
  'POST /v1/logs': { role: 'agent', body: (scope) => log([user('Ship it.')], { ...scope, tags: ['eu'], offset: 3 }) },
  'GET /v1/sessions': { role: 'reviewer', query: ['space', 'user'] },
  'GET /v1/sessions/{session}': { role: 'reviewer', query: ['space', 'user'], byId: true },
  'GET /v1/sessions/{session}/notes': { role: 'reviewer', query: ['space', 'user'], byId: true },
  'POST /v1/dreams': { role: 'reviewer', body: ({ space }) => ({ space, budget: { sessions: 5, seconds: 60 } }) },
  'GET /v1/dreams': { role: 'reviewer', query: ['space'] },
  'GET /v1/dreams/{id}': { role: 'reviewer', byId: true },
  'GET /v1/dreams/{id}/changes': { role: 'reviewer', byId: true },
  'POST /v1/notes': { role: 'agent', body: (scope) => ({ ...scope, ...rule('Mind the lid.') }) },
  'GET /v1/notes': { role: 'agent', query: ['space', 'user'] },
  'GET /v1/notes/{id}': { role: 'agent', query: ['user'], byId: true },
  'GET /v1/notes/{id}/versions': { role: 'agent', query: ['user'], byId: true },
  'PATCH /v1/notes/{id}': {
    role: 'reviewer',
    body: () => ({ version: 1, reason: 'Checked.', tags: ['a'] }),
    byId: true,
  },
  'DELETE /v1/notes/{id}': { role: 'reviewer', byId: true },
  'POST /v1/inject': {
    role: 'agent',
    body: (scope) => ({
      ...scope,
      task: 'Ship from Oslo',
      recent: ['Ship'],
      exclude: ['n'],
      budgetBytes: 900,
      scratchpad: 'trip',
    }),
  },
  'POST /v1/check': { role: 'agent', body: (scope) => ({ ...scope, tool: 'shell', input: 'ship', after: ['ls'] }) },
  'POST /v1/feedback': {
    role: 'agent',
    body: (scope, ids) => ({ ...scope, injection: ids.injection, notes: [ids.notes], helpful: true, text: 'It did.' }),
    byId: true,
  },
  'GET /v1/digest': { role: 'agent', query: ['space', 'user'] },
  'GET /v1/graph': { role: 'agent', query: ['space', 'user'] },
  'PUT /v1/scratchpads/{name}': {
    role: 'agent',
    body: (scope) => ({ ...scope, ...scratchpad('Ship.'), ttlSeconds: 600 }),
  },
  'GET /v1/scratchpads': { role: 'agent', query: ['space', 'user'] },
  'GET /v1/scratchpads/{name}': { role: 'agent', query: ['space', 'user'], byId: true },
  'DELETE /v1/scratchpads/{name}': { role: 'agent', query: ['space', 'user'], byId: true },
  'GET /v1/spaces': { role: 'agent' },
  'GET /v1/spaces/{space}': { role: 'reviewer' },
  'PATCH /v1/spaces/{space}': { role: 'admin', body: () => ({ minUsers: 3, keep: ['ip'] }) },
  'POST /v1/keys': { role: 'admin', body: () => ({ role: 'agent', name: 'bot', spaces: ['shop'], user: 'u1' }) },
  'GET /v1/keys': { role: 'admin' },
  'DELETE /v1/keys/{id}': { role: 'admin', byId: true },
  ...Object.assign({}, ...PARTS.map(({ routes }) => routes)),
};

/** A word that only the private data below holds. */
export const PRIVATE = 'marmalade';

function rule(text) {
  const graph = { entities: ['Oslo'], relations: [{ subject: 'Oslo', predicate: 'says', object: text }] };
  return { text, fix: 'Wait.', tags: ['eu'], ...graph, trigger: { tool: 'shell', when: [{ has: 'ship' }] } };
}

function scratchpad(goal) {
  return { goal, done: ['Pack'], next: 'Label', values: { jars: 3 } };
}

/** Stores one of everything for user `u1` of space `shop`, and returns a function that gives a route's request. */
export async function furnish(somni) {
  const scope = { space: 'shop', user: 'u1' };
  const events = [user(`Ship the ${PRIVATE} from Oslo.`), call('ship'), result('Error: no lid')];
  const dream = await somni.learn(log(events, { ...scope, tags: [PRIVATE] }));
  const note = await somni.post('/v1/notes', { ...scope, ...rule(`Ship no ${PRIVATE} from Oslo.`) });
  const key = await somni.post('/v1/keys', { role: 'agent', name: PRIVATE });
  await somni.post('/v1/notes', { ...scope, text: `I like ${PRIVATE}.`, kind: 'preference' });
  await somni.ok('PUT', '/v1/scratchpads/trip', { ...scope, ...scratchpad(`Ship the ${PRIVATE}.`) });
  const { id: injection } = await somni.inject('Ship from Oslo', scope);
  const ids = {
    injection,
    scratchpads: 'trip',
    sessions: 's1',
    dreams: dream.id,
    notes: note.id,
    spaces: 'shop',
    keys: key.id,
  };
  for (const part of PARTS) Object.assign(ids, await part.furnish?.(somni, scope, ids));
  return (route) => {
    const [method, template] = route.split(' ');
    const { query = [], body, id } = ROUTES[route];
    const path = template.replace(/\{\w+\}/, ids[id ?? template.split('/')[2]]);
    return [method, `${path}?${new URLSearchParams(query.map((name) => [name, scope[name]]))}`, body?.(scope, ids)];
  };
}

export async function openApiOf(somni) {
  const document = (await somni.as('none').request('GET', '/openapi.json')).body;
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
  );
  return { document, operations: Object.fromEntries(operations) };
}
