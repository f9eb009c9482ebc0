import { Lexer, type MarkedToken } from 'marked';
import { MAX_NOTE_CHARACTERS, type NoteKind } from '../../memory/notes/note.js';
import { shorten } from '../../memory/text.js';
import { rowsOf, textOf } from './markdown-text.js';
import { type Title, titleIn, titlesAfter } from './markdown-titles.js';

const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n)(?:.*\n)*?---(?:\n|$)/;
/** How Claude Code's memory files say that they hold what a user wants. */
const PREFERENCE_FILE = /^\s*type:\s*["']?(user|feedback)\b/m;
const PREFERENCE_HEADING = /\bprefer(ence|ences|s|red)?\b/i;
/** A paragraph that only explains the one before it. */
const EXPLANATION = /^\W*(why|how to apply|reason|because)\W*:/i;
/** A sentence that speaks of the list after it. */
const LEAD_IN = /[:：]$|^.{0,120}\b(following|these|below|as follows)\b.{0,60}$|^.{0,60}[^.!?。]$/i;
/** Headings and lead-ins take at most this much of a note. */
const CONTEXT_CHARACTERS = 200;

export interface MarkdownNote {
  readonly line: number;
  readonly kind: NoteKind;
  readonly text: string;
}

interface Statement {
  readonly line: number;
  readonly kind?: NoteKind;
  /** What it stands under. "Commit to main" means the opposite beneath "Never". */
  readonly context: readonly string[];
  text: string;
}

/** One note for each paragraph, bullet, numbered list and table row, opened by the headings that it stands under. */
export function notesInMarkdown(markdown: string): MarkdownNote[] {
  const frontMatter = FRONT_MATTER.exec(markdown)?.[0] ?? '';
  const tokens = Lexer.lex(markdown.slice(frontMatter.length)) as MarkedToken[];
  return statementsOf(tokens, 1 + lineBreaksIn(frontMatter)).flatMap(({ line, kind, context, text }) => {
    const opening = context.length > 0 ? `${shorten(context.join(': '), CONTEXT_CHARACTERS)}: ` : '';
    const isPreference = PREFERENCE_FILE.test(frontMatter) || PREFERENCE_HEADING.test(opening);
    return partsOf(text, MAX_NOTE_CHARACTERS - opening.length).map((part) => ({
      line,
      kind: kind ?? (isPreference ? 'preference' : 'fact'),
      text: opening + part,
    }));
  });
}

function statementsOf(tokens: readonly MarkedToken[], firstLine: number): Statement[] {
  const statements: Statement[] = [];
  let titles: Title[] = [];
  let previous: Statement | undefined;
  for (const [token, line] of withLines(tokens, firstLine)) {
    const retitled = titlesAfter(token, titles);
    if (retitled !== titles) [titles, previous] = [retitled, undefined];
    const items = itemsOf(token, line);
    const [first] = items;
    if (!first) continue;
    if (previous && goesOn(previous, token, first.text)) {
      previous.text += ` ${first.text}`;
      continue;
    }
    const isList = token.type === 'list' || token.type === 'table';
    const leadIn = isList && previous && !previous.kind && LEAD_IN.test(previous.text) ? statements.pop() : undefined;
    const over = [...titles, ...(leadIn ? [leadIn] : [])].filter(({ text }) => !namesOnlyTheFile(text));
    const context = over.map(({ text }) => text.replace(/[.:]$/, ''));
    for (const item of items) statements.push({ ...item, context });
    // Each bullet is a note, so what follows them belongs to none. A numbered list is one, and may go on.
    previous = isList && !first.kind ? undefined : statements.at(-1);
  }
  return statements;
}

/** Whether a block completes the statement before it. */
function goesOn(previous: Statement, token: MarkedToken, text: string): boolean {
  if (token.type === 'list') return previous.kind === 'procedure' && Number(token.start) > 1;
  return token.type !== 'table' && (token.type === 'code' || previous.text.endsWith(':') || EXPLANATION.test(text));
}

function itemsOf(token: MarkedToken, line: number): Omit<Statement, 'context'>[] {
  const item = (text: string, at: number, kind?: NoteKind): Omit<Statement, 'context'>[] =>
    /[\p{L}\p{N}]/u.test(text) ? [{ line: at, kind, text }] : [];
  if (titleIn(token)) return [];
  if (token.type === 'list' && token.ordered) return item(textOf(token), line, 'procedure');
  if (token.type === 'list') return withLines(token.items, line).flatMap(([bullet, at]) => item(textOf(bullet), at));
  if (token.type === 'table') return rowsOf(token).flatMap((row, n) => item(row, line + 2 + n));
  return item(textOf(token), line);
}

function namesOnlyTheFile(heading: string): boolean {
  return /^(\S+\.md|(\w+ )?(memory|memories|notes))$/i.test(heading.trim());
}

/** Cuts between sentences, or else between words. */
function partsOf(text: string, most: number): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > most) {
    const start = rest.slice(0, most);
    const end = (/^.*(?:[.!?;](?= )|。)/.exec(start) ?? /^.+(?= )/.exec(start))?.[0] ?? start.replace(/\p{Cs}$/u, '');
    parts.push(end);
    rest = rest.slice(end.length).trim();
  }
  return [...parts, rest];
}

function withLines<Item extends { raw: string }>(items: readonly Item[], firstLine: number): [Item, number][] {
  let next = firstLine;
  return items.map((item) => {
    const line = next;
    next += lineBreaksIn(item.raw);
    return [item, line];
  });
}

function lineBreaksIn(text: string): number {
  return text.split('\n').length - 1;
}
