import { statSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf } from '../errors.js';
import { replaceFile } from './files.js';
import { hookLogger } from './hook-log.js';
import type { Target } from './target.js';

/** A server that hangs would otherwise cost each prompt and each call all of its hook's patience. */
const PAUSE_MS = 30_000;

/** They hang apart, so that a slow recall does not switch off the rules. */
type Request = 'check' | 'recall';

const markOf = ({ stateFolder }: Target, request: Request): string => join(stateFolder, `hung-${request}`);

export function noteHang(target: Target, request: Request): void {
  try {
    if (target.url) replaceFile(markOf(target, request), '');
  } catch (error) {
    hookLogger(target).warn('A pause was not kept.', { cause: causeOf(error) });
  }
}

export function hungLately(target: Target, request: Request): boolean {
  return Date.now() - (statSync(markOf(target, request), { throwIfNoEntry: false })?.mtimeMs ?? 0) < PAUSE_MS;
}
