import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openApiOf } from '../api/routes.js';
import { tempFolder } from '../support/temp-folder.js';
import { testSomni } from '../support/test-somni.js';
import { expectKept } from './expect-kept.js';
import { apiSurface } from './readers/api.js';
import { typescriptSurface } from './readers/typescript.js';
import { Surface } from './surface.js';

const injectBody = ({ paths }) => paths['/v1/inject'].post.requestBody.content['application/json'].schema;
const noteFilters = ({ paths }) => paths['/v1/notes'].get.parameters;
const injection = ({ components }) => components.schemas.Injection;

describe("a change to the API's document", () => {
  async function breaksAfter(change) {
    const { document } = await openApiOf(testSomni());
    const before = Surface.parse(String(apiSurface(document)));
    change(document);
    return apiSurface(document).breaksSince(before);
  }

  it.each([
    ['POST /v1/check is gone', (api) => delete api.paths['/v1/check']],
    ['POST /v1/inject body.asOf is gone', (api) => delete injectBody(api).properties.asOf],
    ['POST /v1/inject body.task lost string', (api) => (injectBody(api).properties.task.type = 'number')],
    ['POST /v1/inject body.user is now required', (api) => injectBody(api).required.push('user')],
    ['POST /v1/inject body.mood is now required', (api) => injectBody(api).required.push('mood')],
    ['GET /v1/notes query:q is gone', (api) => (noteFilters(api).find(({ name }) => name === 'q').name = 'query')],
    [
      'GET /v1/notes query:x is now required',
      (api) => noteFilters(api).push({ name: 'x', in: 'query', required: true, schema: {} }),
    ],
    ['Log.sensitivity lost "discard"', (api) => (api.components.schemas.Log.properties.sensitivity.enum = ['normal'])],
    ['Injection.context lost always', (api) => (injection(api).required = ['id'])],
  ])('is a break: %s', async (complaint, change) => {
    expect(await breaksAfter(change)).toContain(complaint);
  });

  it.each([
    ['a route with required inputs', (api) => (api.paths['/v1/new'] = api.paths['/v1/inject'])],
    ['an optional input', (api) => (injectBody(api).properties.mood = { type: 'object', required: ['name'] })],
    ['an input that is no longer required', (api) => (injectBody(api).required = [])],
    ['an output', (api) => injection(api).required.push('mood')],
  ])('is no break: %s', async (_, change) => {
    expect(await breaksAfter(change)).toEqual([]);
  });
});

it('a lost export, method or prop is a break, and so is a new required prop or argument', () => {
  const surfaceOf = (source) => {
    const folder = tempFolder();
    writeFileSync(join(folder, 'index.mts'), source);
    return typescriptSurface([['shop', join(folder, 'index.mts')]], folder);
  };
  const before = surfaceOf(`
    export interface Props { size?: 'small' | 'large'; name?: string }
    export class Cart { constructor(props: Props) {} add(item?: string) {} empty() {} private total() {} }
    export function pay() {}`);
  const after = surfaceOf(`
    export interface Props { size?: 'small'; owner: string }
    export class Cart { constructor(props: Props) {} add(item: string) {} private empty() {} }`);
  expect(after.breaksSince(before)).toEqual(
    expect.arrayContaining([
      'shop pay is gone',
      'shop Cart.empty is gone',
      'shop Cart.add(1) is now required',
      'shop Props.name is gone',
      'shop Props.size lost "large"',
      'shop Props.owner is now required',
    ]),
  );
  expect(String(before)).not.toContain('total');
});

it('a removal fails the test, and leaves the snapshot as it was', async () => {
  const file = join(tempFolder(), 'command.txt');
  const snapshot = 'somni dream\nsomni dream --replay: switch\n';
  writeFileSync(file, snapshot);
  await expect(expectKept(Surface.parse('somni dream\n'), file)).rejects.toThrow('somni dream --replay is gone');
  expect(readFileSync(file, 'utf8')).toBe(snapshot);
});
