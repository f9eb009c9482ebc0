import { fileURLToPath } from 'node:url';
import { shellWord } from '../views/words.js';
import { DEADLINES } from './events.js';
import type { HookGroup, Settings } from './settings-file.js';
import { argumentsOf, type HookOptions, optionsOf } from './target.js';

const ENTRY = fileURLToPath(new URL('../../../bin/somni-hook.cjs', import.meta.url));
/** Also knows the hooks of a Somni that was installed elsewhere, so that connecting again replaces them. */
const OWN_COMMAND = /[/\\]somni-hook\.cjs'? claude-code( |$)/;
/** Claude Code's own limit is for a hook that cannot keep to its deadline, so it comes later. */
const SPARE_SECONDS = 3;

const SHELL_WORD = /(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/gs;
const QUOTED = /'([^']*)'|"([^"]*)"|\\(.)/gs;

const isOwn = ({ command }: { command?: unknown }): boolean => typeof command === 'string' && OWN_COMMAND.test(command);
const holdsOwn = (group: HookGroup): boolean => group.hooks?.some(isOwn) ?? false;

/** By full paths, since an editor starts Claude Code with another PATH than a terminal's. */
export function hookCommand(options: HookOptions): string {
  return [process.execPath, ENTRY, 'claude-code', ...argumentsOf(options)].map(shellWord).join(' ');
}

/** The options that Somni's hooks in these settings were given, if it has any there. */
export function optionsIn({ hooks = {} }: Settings): HookOptions | undefined {
  const own = Object.values(hooks)
    .flat()
    .flatMap((group) => group.hooks ?? [])
    .find(isOwn);
  const words = own && String(own.command).match(SHELL_WORD);
  return words ? optionsOf(words.map((word) => word.replace(QUOTED, '$1$2$3'))) : undefined;
}

export function hasHooks({ hooks = {} }: Settings): boolean {
  return Object.values(hooks).some((groups) => groups.some(holdsOwn));
}

/** A hook of Somni's that is there already keeps its place, and what the user has changed in it but its command. */
export function withHooks(settings: Settings, command: string): Settings {
  const hooks = { ...settings.hooks };
  const renew = (group: HookGroup): HookGroup =>
    holdsOwn(group)
      ? { ...group, hooks: group.hooks?.map((hook) => (isOwn(hook) ? { ...hook, command } : hook)) }
      : group;
  for (const [event, deadlineMs] of Object.entries(DEADLINES)) {
    const groups = hooks[event] ?? [];
    const timeout = Math.ceil(deadlineMs / 1000) + SPARE_SECONDS;
    hooks[event] = groups.some(holdsOwn)
      ? groups.map(renew)
      : [...groups, { hooks: [{ type: 'command', command, timeout }] }];
  }
  return { ...settings, hooks };
}

/** A group, an event or `hooks` itself goes only if Somni's hooks were all that it held. */
export function withoutHooks(settings: Settings): Settings {
  if (!hasHooks(settings)) return settings;
  const { hooks = {}, ...others } = settings;
  const events = Object.entries(hooks).flatMap(([event, groups]) => {
    const kept = groups.flatMap((group): HookGroup[] => {
      if (!holdsOwn(group)) return [group];
      const left = group.hooks?.filter((hook) => !isOwn(hook)) ?? [];
      return left.length > 0 ? [{ ...group, hooks: left }] : [];
    });
    return kept.length > 0 || groups.length === 0 ? [[event, kept] as const] : [];
  });
  return events.length > 0 ? { ...settings, hooks: Object.fromEntries(events) } : others;
}
