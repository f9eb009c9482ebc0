import type { ChangeType, Dream } from '../../memory/dream/dream.js';
import type { DiffEntry } from '../../memory/govern/undo/diff.js';
import { reasonSentence } from '../../wording/dreams.js';
import { counted, details } from '../../wording/phrases.js';
import type { CommonOptions } from '../options.js';
import { hanging, type Line, type Style, styled } from '../terminal.js';
import { table } from './layout.js';
import { briefJson } from './trigger.js';
import { commandLine, minuteOf } from './words.js';

const SIGNS: Record<ChangeType, [string, Style]> = {
  add: ['+', 'green'],
  support: ['~', 'yellow'],
  revise: ['~', 'yellow'],
  merge: ['-', 'red'],
  supersede: ['-', 'red'],
  dispute: ['-', 'red'],
  retire: ['-', 'red'],
  promote: ['~', 'green'],
  pull: ['-', 'red'],
  demote: ['~', 'yellow'],
  expire: ['-', 'red'],
};

export function reportLines(dream: Dream): Line[] {
  const about = details(dream.id, dream.state, `${dream.usage.seconds.toFixed(1)} s`);
  return [
    [styled('bold', `${dream.dryRun ? 'Preview' : 'Dream'} in ${dream.space}`), styled('dim', `  ${about}`)],
    dream.summary,
    ...usageLines(dream),
    ...dream.reasons.map((reason) => `  ${reasonSentence(reason)}`),
  ];
}

function usageLines({ model, usage: { modelCalls, tokens, costUsd } }: Dream): Line[] {
  if (!model || modelCalls === 0) return [];
  const cost = typeof costUsd === 'number' ? `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}` : 'price unknown';
  const { proposed, refused } = model.claims;
  return [
    `  ${model.name}: ${counted(modelCalls, 'call')}, ${counted(tokens, 'token')}, ${cost}. It proposed ${counted(proposed, 'claim')}, and ${refused} failed verification.`,
  ];
}

/** @param inFull Also name the note, and all else that changed in it. */
export function changeLines(change: DiffEntry, inFull = false): Line[] {
  const { type, kind, user, text, before, reason } = change;
  const [sign, style] = SIGNS[type];
  const lead = `${sign} ${kind.padEnd(11)}`;
  const aside = (note: string): Line[] =>
    note.split(/\r?\n/).map((line) => styled('dim', ' '.repeat(lead.length) + line));
  return [
    ...hanging(styled(style, lead), user === undefined ? text : `${text} (user ${user})`),
    ...(before && before.text !== text ? aside(`Was: ${before.text}`) : []),
    ...(type === 'add' ? [] : aside(reason)),
    ...(inFull ? fieldWords(change).flatMap(aside) : []),
  ];
}

/** One line for the note and its small fields, and one each for its trigger and its fix. */
function fieldWords({ note, version, status, before, fields = [] }: DiffEntry): string[] {
  const shown = (value: unknown): string =>
    value === undefined ? 'none' : typeof value === 'string' ? value : briefJson(value);
  const moved = (from: unknown, to: unknown): string =>
    before && from !== to ? `${shown(from)} → ${shown(to)}` : shown(to);
  const wordsOf = (isLong: boolean): string[] =>
    fields
      .filter(({ field }) => (field === 'trigger' || field === 'fix') === isLong)
      .map((entry) => `${entry.field} ${moved(entry.before, entry.after)}`);
  return [details(note, `version ${version}`, moved(before?.status, status), ...wordsOf(false)), ...wordsOf(true)];
}

export function nextSteps({ dryRun, held, state, space, counts }: Dream, options: CommonOptions): Line[] {
  const hint = (words: string, command: string): Line[] => [
    styled('dim', `${words}: ${commandLine([command, '--space', space], options)}`),
  ];
  if (!dryRun) return held ? hint('See what waits for review', 'review') : [];
  return state === 'done' && (held || Object.keys(counts).length > 0)
    ? hint('Nothing has changed. To dream for real', 'dream')
    : [];
}

export function dreamTable(dreams: readonly Dream[]): Line[] {
  return table(
    ['DREAM', 'ASKED (UTC)', 'SPACE', 'BY', 'STATE', 'SUMMARY'],
    dreams.map(({ id, createdAt, space, cause, state, summary }) => [
      id,
      minuteOf(createdAt),
      space,
      cause,
      state,
      summary,
    ]),
  );
}
