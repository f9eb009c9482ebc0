import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { CommandError, causeOf } from '../errors.js';
import { repositoryRoot } from '../repository-space.js';
import { replaceFile, unlessMissing } from './files.js';

export const SCOPES = ['user', 'project', 'local'] as const;
export type SettingsScope = (typeof SCOPES)[number];

const groupSchema = z.looseObject({ hooks: z.array(z.looseObject({ command: z.unknown().optional() })).optional() });
const settingsSchema = z.looseObject({ hooks: z.record(z.string(), z.array(groupSchema)).optional() });

export type HookGroup = z.infer<typeof groupSchema>;
export type Settings = z.infer<typeof settingsSchema>;

export function configFolder(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));
}

export function settingsPath(scope: SettingsScope): string {
  if (scope === 'user') return join(configFolder(), 'settings.json');
  return join(repositoryRoot('.'), '.claude', scope === 'local' ? 'settings.local.json' : 'settings.json');
}

export function readSettingsFile(path: string): { text: string; settings: Settings } {
  const refuse = (why: string): CommandError => new CommandError(`${path} ${why}. It was left as it is.`);
  let [text, value]: [string, unknown] = ['', undefined];
  try {
    text = unlessMissing(() => readFileSync(path, 'utf8')) ?? '';
    // `trim` also takes off a byte-order mark.
    value = JSON.parse(text.trim() || '{}');
  } catch (error) {
    // The parser's message would quote the file, which can hold keys.
    throw refuse(
      error instanceof SyntaxError ? 'is not valid JSON; mend it first' : `cannot be read: ${causeOf(error)}`,
    );
  }
  const [issue] = settingsSchema.safeParse(value).error?.issues ?? [];
  if (issue) throw refuse(`is not in the form of Claude Code's settings at ${issue.path.join('.') || 'its top'}`);
  // Not the parsed copy, whose keys are in another order.
  return { text, settings: value as Settings };
}

/** Keeps the file's indentation, line ends and mode, and a link to it. False when there is nothing to change. */
export function changeSettingsFile(path: string, change: (settings: Settings) => Settings, dryRun = false): boolean {
  const { text, settings } = readSettingsFile(path);
  const changed = change(settings);
  if (isDeepStrictEqual(changed, settings)) return false;
  if (dryRun) return true;
  const json = `${JSON.stringify(changed, null, /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2)}\n`;
  try {
    const real = unlessMissing(() => realpathSync(path)) ?? path;
    const mode = (unlessMissing(() => statSync(real).mode) ?? 0o644) & 0o777;
    replaceFile(real, text.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json, { mode, flush: true });
  } catch (error) {
    throw new CommandError(`Cannot write ${path}: ${causeOf(error)}.`);
  }
  return true;
}
