import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { SUITES, type Suite, type System } from './system.js';
import { SYSTEMS } from './systems/index.js';

export const USAGE = `usage: npm run bench -- DATA_DIR [SUITE…] [--systems NAME,…] [--out DIR] [--cache DIR]
  SUITE      ${SUITES.join(', ')}
  --systems  ${SYSTEMS.map(({ name }) => name).join(', ')}
  --out      merge the results into DIR: results.json, results.md and recall.svg
  --cache    where the peers are installed`;

export interface Options {
  readonly dataFolder: string;
  readonly suites: readonly Suite[];
  readonly systems: readonly System[];
  readonly out?: string;
  readonly cacheFolder: string;
}

export function readOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { systems: { type: 'string' }, out: { type: 'string' }, cache: { type: 'string' } },
  });
  const [dataFolder, ...suites] = positionals;
  if (!dataFolder) throw new Error('DATA_DIR is missing');
  if (!existsSync(dataFolder)) throw new Error(`${dataFolder} does not exist`);
  return {
    dataFolder: resolve(dataFolder),
    suites: suites.length > 0 ? suites.map(suiteNamed) : SUITES,
    systems: values.systems?.split(',').map(systemNamed) ?? SYSTEMS.filter(({ onRequest }) => !onRequest),
    out: values.out,
    // Not under the home folder: root's is closed to the user that PostgreSQL runs as.
    cacheFolder: resolve(values.cache ?? join(tmpdir(), `somni-peers-${process.getuid?.() ?? 'cache'}`)),
  };
}

function suiteNamed(name: string): Suite {
  const suite = SUITES.find((each) => each === name);
  if (!suite) throw new Error(`there is no suite "${name}"`);
  return suite;
}

function systemNamed(name: string): System {
  const system = SYSTEMS.find((each) => each.name === name);
  if (!system) throw new Error(`there is no system "${name}"`);
  return system;
}
