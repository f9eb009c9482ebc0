import type { Check } from '../../memory/inject/check.js';
import type { Injection } from '../../memory/inject/injection.js';
import { shorten } from '../../memory/text.js';
import { counted, details } from '../../wording/phrases.js';
import { type Line, styled } from '../terminal.js';
import { paragraphs } from './layout.js';

const TEXT_CHARACTERS = 100;

export function injectionExplanationLines({ items, explanation }: Injection): Line[] {
  if (!explanation) return [];
  const given = items.flatMap(({ text, kind, score }, place) => {
    const { bytes = 0, reasons = [] } = explanation.items[place] ?? {};
    return entryLines(text, details(kind, `score ${score.toFixed(2)}`, counted(bytes, 'byte')), reasons);
  });
  const leftOut = explanation.leftOut.flatMap(({ text, kind, score, reason }) =>
    entryLines(text, details(kind, `score ${score.toFixed(2)}`), [reason]),
  );
  return sections({ 'In the context': given, 'Left out': leftOut });
}

export function checkExplanationLines(tool: string, { warnings, explanation }: Check): Line[] {
  if (!explanation) return [];
  const given = warnings.flatMap(({ text, note }, place) =>
    entryLines(text, note, explanation.warnings[place]?.reasons ?? []),
  );
  const leftOut = explanation.leftOut.flatMap(({ text, note, reason }) => entryLines(text, note, [reason]));
  const total = `${tool} has ${counted(explanation.pitfalls, 'pitfall')} for this reader.`;
  return [...sections({ 'Warned of': given, 'Left out': leftOut }), '', total];
}

function sections(byTitle: Record<string, Line[]>): Line[] {
  const filled = Object.entries(byTitle).filter(([, lines]) => lines.length > 0);
  return filled.length > 0
    ? ['', ...paragraphs(filled.map(([title, lines]) => [styled('cyan', title), ...lines]))]
    : [];
}

function entryLines(text: string, about: string, reasons: readonly string[]): Line[] {
  return [
    [`  ${shorten(text, TEXT_CHARACTERS)}  `, styled('dim', `(${about})`)],
    ...reasons.map((reason) => `    ${reason}`),
  ];
}
