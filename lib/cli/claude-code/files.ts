import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../errors.js';

/** Another process may remove a file at any moment, so looking first would not do. */
export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function linesIn(path: string): string[] {
  return (unlessMissing(() => readFileSync(path, 'utf8')) ?? '').split('\n').filter(Boolean);
}

export function pathsIn(folder: string): string[] {
  return (unlessMissing(() => readdirSync(folder)) ?? []).sort().map((name) => join(folder, name));
}

/** One write, so that the lines of parallel hooks never mix. */
export function appendLines(path: string, lines: readonly string[]): void {
  if (lines.length === 0) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, `${lines.join('\n')}\n`, { mode: 0o600 });
}

/** A reader sees the old file or the new one, whole. */
export function replaceFile(path: string, text: string, { mode = 0o600, flush = false } = {}): void {
  const draft = `${path}.${randomUUID()}.draft`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, text, { mode, flush });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
