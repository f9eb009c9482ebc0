import { resolve } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { linesIn } from '../claude-code/files.js';
import { hasHooks, hookCommand, optionsIn, withHooks, withoutHooks } from '../claude-code/hook-entries.js';
import type { Imported } from '../claude-code/import-past.js';
import { countJobs } from '../claude-code/jobs.js';
import {
  changeSettingsFile,
  readSettingsFile,
  SCOPES,
  type SettingsScope,
  settingsPath,
} from '../claude-code/settings-file.js';
import { type HookOptions, type Target, targetOf } from '../claude-code/target.js';
import { type Connection, withSomni } from '../connect.js';
import { EXIT } from '../exit-codes.js';
import { action, type CommonOptions, choiceOption, withCommonOptions } from '../options.js';
import { repositorySpace } from '../repository-space.js';
import { print, printJson } from '../terminal.js';
import { importLines, settingsLines, storageLines } from '../views/connect.js';
import { fieldLines, paragraphs } from '../views/layout.js';

interface ConnectOptions extends CommonOptions {
  readonly scope?: SettingsScope;
  readonly import: boolean;
  readonly reimport?: boolean;
  readonly dryRun?: boolean;
  readonly undo?: boolean;
  readonly status?: boolean;
}

export function addConnect(program: Command): void {
  const command = program
    .command('connect')
    .description("add Somni's hooks to Claude Code, and learn from its past sessions")
    .addArgument(new Argument('<agent>', 'the agent').choices(['claude-code']))
    .addOption(choiceOption('--scope <scope>', 'which settings to change (default: user; with --undo, all)', SCOPES))
    .option('--no-import', 'leave past sessions out')
    .option('--reimport', 'also import what was sent before, even if it was erased since')
    .option('--dry-run', 'print what would be done, and change nothing')
    .addOption(new Option('--undo', "remove Somni's hooks; the memory stays").conflicts('reimport'))
    .addOption(
      new Option('--status', 'show the hooks, this space, waiting work and the last warning').conflicts('undo'),
    )
    .action(action(run));
  withCommonOptions(command, {
    space: 'put every session in this space (default: that of its repository)',
    user: 'whose sessions they are, on a server that a team shares',
    details:
      "Scopes: user is every repository; project is this one's shared settings; local is this one's, for you alone.\nConnecting again keeps the earlier --data, --space and --user, unless you give new ones. --undo clears them.",
    examples: [
      'somni connect claude-code --dry-run',
      'somni connect claude-code',
      'somni connect claude-code --scope local --no-import',
      'somni connect claude-code --undo',
    ],
  });
}

async function run(_agent: string, options: ConnectOptions): Promise<void> {
  const { data, space, user } = { ...earlierOptions(options), ...options };
  const target = targetOf({ data: data && resolve(data), space, user });
  if (options.status) showStatus(target, options);
  else if (options.undo) undo(target, options);
  else await connect(target, options);
}

/** To drop one in silence would send sessions elsewhere, or show one user's words to the whole space. */
function earlierOptions({ scope, status, undo }: ConnectOptions): HookOptions | undefined {
  const optionsAt = (path: string): HookOptions | undefined => optionsIn(readSettingsFile(path).settings);
  if (status || undo) return connectedFiles(scope).map(optionsAt).at(-1);
  // One repository's hooks run beside the user's, for the same person.
  return optionsAt(settingsPath(scope ?? 'user')) ?? { user: optionsAt(settingsPath('user'))?.user };
}

async function connect(target: Target, options: ConnectOptions): Promise<void> {
  const { scope = 'user', dryRun = false, json } = options;
  const path = settingsPath(scope);
  const { settings } = readSettingsFile(path);
  const command = hookCommand(target);
  await withSomni(target, dryRun ? 'dry-run' : 'create', async (connection) => {
    // Hooks that could not reach the memory would fail unseen.
    await connection.api.get('/v1/spaces', { limit: 1 });
    const changed = changeSettingsFile(path, (present) => withHooks(present, command), dryRun);
    if (!json) print(settingsLines({ path, changed, dryRun }, scope, settings, target));
    const imported = options.import ? await importSessions(connection, target, options) : undefined;
    const memory = target.url ?? target.dataFolder;
    if (json) printJson({ settings: path, changed, command, memory, imported, dryRun });
    else print(['', ...paragraphs([imported ? importLines(imported, dryRun) : [], storageLines(target, dryRun)])]);
  });
}

/** Hooks for one project import that project's sessions only. */
async function importSessions(connection: Connection, target: Target, options: ConnectOptions): Promise<Imported> {
  const { importPast } = await import('../claude-code/import-past.js');
  const onlySpace = (options.scope ?? 'user') === 'user' ? undefined : repositorySpace('.');
  const imported = await importPast(connection, target, options, onlySpace);
  if (imported.skipped.length > 0) process.exitCode = EXIT.skipped;
  if (imported.spaces.some(({ dream }) => dream?.state === 'failed')) process.exitCode = EXIT.failed;
  return imported;
}

function undo(target: Target, { scope, dryRun = false, json }: ConnectOptions): void {
  const paths = connectedFiles(scope);
  for (const path of paths) changeSettingsFile(path, withoutHooks, dryRun);
  if (json) printJson({ removedFrom: paths, dryRun });
  else if (paths.length === 0)
    print([`Found no hook of Somni's in the ${scope ?? "user's or this project's"} settings.`]);
  else {
    print([
      ...paths.map((path) => `${dryRun ? 'Would remove' : 'Removed'} Somni's hooks from ${path}.`),
      `What was stored stays in ${target.url ?? target.dataFolder}. \`somni erase --here\` erases a repository's.`,
    ]);
  }
}

function showStatus(target: Target, { scope, json }: ConnectOptions): void {
  const status = {
    hooks: connectedFiles(scope),
    space: target.space ?? repositorySpace('.'),
    user: target.user,
    memory: target.url ?? target.dataFolder,
    waiting: countJobs(target),
    log: target.logFile,
    warning: linesIn(target.logFile).findLast((line) => /somni: (warning|error):/.test(line)),
  };
  if (json) printJson(status);
  else print(fieldLines({ ...status, hooks: status.hooks.join('\n') || 'none', waiting: String(status.waiting) }));
}

/** From the widest scope to the narrowest. */
function connectedFiles(scope: SettingsScope | undefined): string[] {
  // In the home folder, the project's settings are the user's.
  const paths = new Set((scope ? [scope] : SCOPES).map(settingsPath));
  return [...paths].filter((path) => hasHooks(readSettingsFile(path).settings));
}
