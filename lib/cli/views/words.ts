import type { CommonOptions } from '../options.js';
import { hanging, type Line, styled } from '../terminal.js';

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

/** Aligned columns under a header. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): Line[] {
  const widths = header.map((title, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), title.length),
  );
  const aligned = (row: readonly string[]): string =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd();
  return [styled('dim', aligned(header)), ...rows.map(aligned)];
}

/** Each value that is present, beside its name. */
export function fieldLines(fields: Record<string, string | undefined>): Line[] {
  return Object.entries(fields).flatMap(([name, value]) =>
    value ? hanging(styled('dim', name.padEnd(11)), value) : [],
  );
}

/** Blocks of lines, with an empty line between them. */
export function paragraphs(blocks: readonly (readonly Line[])[]): Line[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}
