import { counted } from '../../wording/phrases.js';
import type { Imported, ImportedSpace } from '../claude-code/import-past.js';
import type { Settings, SettingsScope } from '../claude-code/settings-file.js';
import { argumentsOf, type Target } from '../claude-code/target.js';
import type { Line } from '../terminal.js';
import { table } from './layout.js';
import { commandLine, shellWord } from './words.js';

interface SettingsChange {
  readonly path: string;
  readonly changed: boolean;
  readonly dryRun: boolean;
}

export function settingsLines(
  { path, changed, dryRun }: SettingsChange,
  scope: SettingsScope,
  before: Settings,
  target: Target,
): Line[] {
  const verb = dryRun ? 'Would add' : 'Added';
  const options = argumentsOf(target).map(shellWord).join(' ');
  return [
    changed ? `${verb} Somni's hooks to ${path}. New sessions use them.` : `Somni's hooks are already in ${path}.`,
    ...(options ? [`They run with ${options}. That holds until you give another value, or --undo.`] : []),
    ...(before.disableAllHooks ? ['That file sets disableAllHooks, so they will not run.'] : []),
    ...(scope === 'project' ? ["They name this machine's paths. If others share the file, use --scope local."] : []),
  ];
}

export function importLines({ spaces, sentBefore, skipped }: Imported, dryRun = false): Line[] {
  const sessions = counted(
    spaces.reduce((sum, space) => sum + space.sessions, 0),
    'past session',
  );
  const rows = spaces.map((one) => [one.space, String(one.sessions), String(one.events), dryRun ? '' : dreamOf(one)]);
  const header = ['space', 'sessions', 'events', dryRun ? '' : 'dream'];
  const lines: Line[] =
    rows.length > 0
      ? [`${dryRun ? 'Would import' : 'Imported'} ${sessions}:`, ...table(header, rows)]
      : ['Found no past session with anything new to import.'];
  if (sentBefore > 0) {
    lines.push(
      `Left out ${counted(sentBefore, 'session')} sent before. --reimport sends those again, erased ones too.`,
    );
  }
  if (skipped.length > 0) lines.push(`Skipped ${counted(skipped.length, 'part')}; --json lists them. The first:`);
  return [
    ...lines,
    ...skipped.slice(0, 1).map(({ file, line, reason }) => `${file}${line ? `:${line}` : ''}: ${reason}`),
  ];
}

function dreamOf({ dream }: ImportedSpace): string {
  if (!dream) return 'later';
  return dream.state === 'done' ? `${counted(dream.changes, 'change')} to notes` : `${dream.state} (${dream.id})`;
}

export function storageLines(target: Target, dryRun: boolean): Line[] {
  const { url, data, dataFolder, logFile, space } = target;
  const setting = url ? 'SOMNI_URL and SOMNI_API_KEY' : data === undefined && process.env.SOMNI_DATA && 'SOMNI_DATA';
  const notes = commandLine(['notes', ...(space ? ['--space', space] : ['--here'])], target);
  return [
    `Prompts, answers, tool calls and their results ${dryRun ? 'would be' : 'are'} ${url ? `sent to ${url}` : `stored in ${dataFolder}`}.`,
    'Secrets are masked in all that can be read back. An encrypted copy of each log as it was sent expires by itself.',
    ...(setting ? [`The settings do not hold ${setting}: set the same where Claude Code starts.`] : []),
    `A hook that fails leaves a warning in ${logFile}.`,
    `To see a repository's notes, run there: ${notes}`,
  ];
}
