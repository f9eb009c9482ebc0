import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const BUNDLES = new URL('../../dist/bundles/', import.meta.url);
const LOADS = 5;
const TIME_IMPORT =
  'const began = performance.now(); await import(process.argv[1]); console.log(performance.now() - began);';

/** Each function's size, and the median time that a new process takes to load it. */
export function bundleFigures(): Record<string, Record<string, number>> {
  const rows = readdirSync(BUNDLES).map((name) => {
    const file = fileURLToPath(new URL(`${name}/index.mjs`, BUNDLES));
    const code = readFileSync(file);
    const load = (): number =>
      Number(execFileSync(process.execPath, ['--input-type=module', '-e', TIME_IMPORT, file], { env: {} }));
    const times = Array.from({ length: LOADS }, load).sort((a, b) => a - b);
    const figures = {
      KB: code.length / 1000,
      'KB zipped': gzipSync(code).length / 1000,
      'ms to load': times[Math.floor(LOADS / 2)],
    };
    return [name, Object.fromEntries(Object.entries(figures).map(([title, value]) => [title, Math.round(value)]))];
  });
  return Object.fromEntries(rows);
}
