import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUILT_COMMAND, NO_SETTINGS, Server } from '../../bench/harness/server.js';
import { installSchemathesis } from '../services/schemathesis.js';
import { storeSampleData } from './sample-data.js';

const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_schema_conformance',
];
/** They come last, so that the others find data. */
const DESTRUCTIVE = '^(DELETE |POST /v1/erasures)';
/** A dream that is asked to replay fails so, as documented. */
const NO_FAULT = 'A replay needs a model';
const SHARE_OF_KNOWN_NAMES = 0.8;

export interface FuzzOptions {
  readonly seed: number;
  /** Random requests for each operation. */
  readonly examples: number;
  /** `coverage` adds the boundary values of every field, and `stateful` adds chains of requests. Default: `fuzzing`. */
  readonly phases?: readonly ('coverage' | 'fuzzing' | 'stateful')[];
}

export interface FuzzResult {
  /** What schemathesis printed of each failed run, and each error in the server's log. */
  readonly faults: string[];
  /** Those of the document, such as `GET /v1/notes`. */
  readonly operations: string[];
  /** The status of each answer, by operation. */
  readonly statuses: Record<string, number[]>;
}

/** Runs schemathesis against the OpenAPI document of a new `somni serve`. It needs the build, and no test runner. */
export async function fuzzApi(options: FuzzOptions): Promise<FuzzResult> {
  const folder = await mkdtemp(join(tmpdir(), 'somni-fuzz-'));
  let server: Server | undefined;
  try {
    server = await Server.start(BUILT_COMMAND, join(folder, 'data'), { env: NO_SETTINGS });
    await writeFile(join(folder, 'schemathesis.toml'), configOf(await storeSampleData(server)));
    const { paths } = await server.call<{ paths: Record<string, object> }>('GET', '/openapi.json');
    const operations = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const result: FuzzResult = { faults: [], operations, statuses: {} };
    for (const filter of ['--exclude-name-regex', '--include-name-regex']) {
      const { code, output } = await runSchemathesis(folder, server, options, [filter, DESTRUCTIVE]);
      if (code !== 0) result.faults.push(output);
      for (const [operation, status] of await answersIn(join(folder, 'events.ndjson'))) {
        result.statuses[operation] ??= [];
        result.statuses[operation].push(status);
      }
    }
    const logged = server.log.match(/^somni: error: .*/gm) ?? [];
    result.faults.push(...logged.filter((line) => !line.includes(NO_FAULT)));
    return result;
  } finally {
    await server?.stop();
    await rm(folder, { recursive: true, force: true });
  }
}

/** A random id is a 404, so most requests are given names that exist. */
function configOf(names: Record<string, string[]>): string {
  const from = (name: string): string => `{ dictionary = "${name}", probability = ${SHARE_OF_KNOWN_NAMES} }`;
  const { space, user, session, name, ...ids } = names;
  return [
    ...Object.entries(names).map(([kind, values]) => `dictionaries.${kind}.values = ${JSON.stringify(values)}`),
    '[parameters]',
    ...['query.space', 'query.user', 'path.space', 'path.session', 'path.name', 'body.space', 'body.user'].map(
      (place) => `"${place}" = ${from(place.replace(/^\w+\./, ''))}`,
    ),
    `"body.note" = ${from('notes')}`,
    `"body.injection" = ${from('why')}`,
    `"body.ids[*]" = ${from('reviews')}`,
    ...Object.keys(ids).map(
      (kind) => `[[operations]]\ninclude-path-regex = "^/v1/${kind}/"\nparameters."path.id" = ${from(kind)}`,
    ),
  ].join('\n');
}

async function runSchemathesis(
  folder: string,
  { url, key }: Server,
  { seed, examples, phases = ['fuzzing'] }: FuzzOptions,
  filter: readonly string[],
): Promise<{ code: number | null; output: string }> {
  const settings = [
    ...[
      '--header',
      `Authorization: Bearer ${key}`,
      '--checks',
      CHECKS.join(),
      '--phases',
      ['examples', ...phases].join(),
    ],
    ...['--seed', String(seed), '--max-examples', String(examples), '--generation-database', 'none'],
    ...['--suppress-health-check', 'all', '--request-timeout', '120', '--max-redirects', '0', '--no-shrink'],
    ...['--report-ndjson-path', 'events.ndjson', '--warnings', 'off', '--no-color'],
  ];
  const command = ['-m', 'schemathesis.cli', 'run', `${url}/openapi.json`, ...settings, ...filter];
  // It inherits no proxy, so it reaches the server and nothing else.
  const env = { HOME: folder, PYTHONHASHSEED: '0', PYTHONUTF8: '1' };
  const child = spawn(await installSchemathesis(), command, { cwd: folder, env });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
  }
  const [code] = await once(child, 'close');
  return { code, output };
}

async function answersIn(eventsFile: string): Promise<[operation: string, status: number][]> {
  const lines = (await readFile(eventsFile, 'utf8').catch(() => '')).split('\n').filter(Boolean);
  return lines.flatMap((line) => {
    const { cases = {}, interactions = {} } = JSON.parse(line).ScenarioFinished?.recorder ?? {};
    return Object.keys(interactions).flatMap((id): [string, number][] => {
      const { method, path } = cases[id].value;
      const { response } = interactions[id];
      return response ? [[`${method} ${path}`, response.status_code]] : [];
    });
  });
}
