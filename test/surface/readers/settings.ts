import { readdirSync, readFileSync } from 'node:fs';
import { inProject } from '../../support/run-cli.js';
import { Surface } from '../surface.js';

/** Where a variable is read. One that only a message or a comment still names does not count. */
const READERS = [
  { reader: 'server', folder: 'lib/runtime', reading: /^ +(SOMNI_\w+): [\w.]+(?:\(|,?$)/gm },
  { reader: 'typescript', folder: 'lib/client', reading: /environment\.(SOMNI_\w+)/g },
  { reader: 'python', folder: 'clients/python/src/somni', reading: /environ(?:\.get\(|\[)"(SOMNI_\w+)"/g },
];

export function settingsSurface(): Surface {
  const surface = new Surface();
  for (const { reader, folder, reading } of READERS) {
    const files = readdirSync(inProject(folder), { recursive: true }).filter((file) => /\.(ts|py)$/.test(file));
    const source = files.map((file) => readFileSync(inProject(`${folder}/${file}`), 'utf8')).join('\n');
    for (const [, variable] of source.matchAll(reading)) surface.add(variable, reader);
  }
  return surface;
}
