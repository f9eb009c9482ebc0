import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { Effect } from '../../memory/govern/rollout/effect.js';
import type { ApiClient } from '../api-client.js';
import { withSomni } from '../connect.js';
import { action, type CommonOptions, choiceOption, EVERY_SPACE, notEmpty, withCommonOptions } from '../options.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { print, printJson, say } from '../terminal.js';
import { effectLines, inEffectOrder, spaceEffectLines, VERDICTS } from '../views/effect.js';
import { paragraphs } from '../views/layout.js';
import { commandLine } from '../views/words.js';

interface EffectOptions extends CommonOptions {
  readonly verdict?: string;
}

export function addEffects(program: Command): void {
  const command = program
    .command('effects')
    .description('show how sessions ended with each note and without it')
    .argument('[note]', "only this note's id", notEmpty)
    .addOption(choiceOption('--verdict <verdict>', 'only notes with this verdict', VERDICTS))
    .action(action(effects));
  withCommonOptions(command, {
    space: EVERY_SPACE,
    user: "the notes that this user sees (default: every user's)",
    details:
      "It takes a holdout in the space's policy, and sessions that name themselves to inject and log an outcome.",
    examples: ['somni effects', 'somni effects --space shop --verdict harms', 'somni effects NOTE_ID'],
  });
}

function effects(note: string | undefined, options: EffectOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const { user, verdict } = options;
    if (note !== undefined) {
      const effect = await api.get<Effect>(`${pathOf('notes', note)}/effect`, { user });
      return options.json ? printJson(effect) : print(effectLines(effect));
    }
    const spaces = await everySpace(api, options.space);
    const lists: Effect[][] = [];
    for (const space of spaces) lists.push(inEffectOrder(await api.list('/v1/effects', { space, user, verdict })));
    if (options.json) printJson({ items: lists.flat() });
    else print(paragraphs(lists.map(spaceEffectLines)));
    if (lists.flat().length > 0) return;
    say(verdict ? `No note has the verdict "${verdict}".` : await nextStep(api, spaces, options));
    await hintAtSpaces(api, options.space);
  });
}

async function nextStep(api: ApiClient, spaces: readonly string[], options: CommonOptions): Promise<string> {
  for (const space of spaces) {
    const { holdout } = await api.get<{ holdout: number }>(pathOf('spaces', space));
    if (holdout === 0) continue;
    const dream = commandLine(['dream'], options);
    return `No trial has a result yet. Name the session to inject and check, log its outcome, and run \`${dream}\`.`;
  }
  const named = spaces.length === 1 ? spaces : ['SPACE'];
  const policy = commandLine(['policy', 'set', 'holdout=0.1', '--space', ...named], options);
  return `No note is being tested. To withhold each from a tenth of sessions, run \`${policy}\`.`;
}
