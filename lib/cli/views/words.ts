import type { CommonOptions } from '../options.js';

const NAMES_SHOWN = 10;

export function someOf(names: readonly string[], shown = NAMES_SHOWN): string {
  const more = names.length - shown;
  return names.slice(0, shown).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function minuteOf(isoTime: string): string {
  return `${isoTime.slice(0, 10)} ${isoTime.slice(11, 16)}`;
}

export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A command to paste, on the same folder as this one. */
export function commandLine(words: readonly string[], { data }: CommonOptions): string {
  return ['somni', ...words, ...(data === undefined ? [] : ['--data', data])].map(shellWord).join(' ');
}
