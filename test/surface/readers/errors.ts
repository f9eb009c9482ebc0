import { readFileSync } from 'node:fs';
import { inProject } from '../../support/run-cli.js';
import { Surface } from '../surface.js';

/** To OpenAPI a problem's `code` is any string, so the codes and their statuses are read from their table. */
export function errorsSurface(): Surface {
  const surface = new Surface();
  const source = readFileSync(inProject('lib/api/problem.ts'), 'utf8');
  for (const [, code, status] of source.matchAll(/^ +(\w+): \[(\d{3}),/gm)) surface.add(code, status);
  return surface;
}
