import { hanging, type Line, styled } from '../terminal.js';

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
