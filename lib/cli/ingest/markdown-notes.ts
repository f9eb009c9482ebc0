import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { MAX_NOTE_CHARACTERS, type NoteKind } from '../../memory/notes/note.js';
import { oneLine, shorten } from '../../memory/text.js';

const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n)(?:.*\n)*?---(?:\n|$)/;
/** How Claude Code's memory files say that they hold what a user wants. */
const PREFERENCE_FILE = /^\s*type:\s*["']?(user|feedback)\b/m;
const PREFERENCE_HEADING = /\bprefer(ence|ences|s|red)?\b/i;
/** A paragraph that only explains the one before it. */
const EXPLANATION = /^\W*(why|how to apply|reason|because)\W*:/i;
const COMMENT = /<!--[\s\S]*?-->/g;
/** An image, a badge, or a line that includes another file. */
const NO_STATEMENT = /^(\[?!\[[^\]]*\]\([^)]*\)(\]\([^)]*\))?\s*|@\S+\s*)+$/;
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
  let headings: Tokens.Heading[] = [];
  let previous: Statement | undefined;
  for (const [token, line] of withLines(tokens, firstLine)) {
    if (token.type === 'heading') {
      headings = [...headings.filter(({ depth }) => depth < token.depth), token];
      previous = undefined;
      continue;
    }
    const items = itemsOf(token, line);
    const [first] = items;
    if (!first) continue;
    const leadIn = previous?.text.endsWith(':') ? previous : undefined;
    const isList = token.type === 'list' || token.type === 'table';
    if (previous && !isList && (leadIn || token.type === 'code' || EXPLANATION.test(first.text))) {
      previous.text += ` ${first.text}`;
      continue;
    }
    if (leadIn) statements.pop();
    const titles = headings.filter(({ text }) => !namesOnlyTheFile(text)).map(({ text }) => plain(text));
    const context = [...titles, ...(leadIn ? [leadIn.text] : [])].map((text) => text.replace(/:$/, ''));
    for (const item of items) statements.push({ ...item, context });
    previous = isList ? undefined : statements.at(-1);
  }
  return statements;
}

function itemsOf(token: MarkedToken, line: number): Omit<Statement, 'context'>[] {
  const item = (text: string, at: number, kind?: NoteKind): Omit<Statement, 'context'>[] =>
    /[\p{L}\p{N}]/u.test(text) ? [{ line: at, kind, text }] : [];
  if (token.type === 'list' && token.ordered) return item(textOf(token), line, 'procedure');
  if (token.type === 'list') return withLines(token.items, line).flatMap(([bullet, at]) => item(textOf(bullet), at));
  if (token.type === 'table') return rowsOf(token).flatMap((row, n) => item(row, line + 2 + n));
  return item(textOf(token), line);
}

function textOf(token: Token): string {
  const known = token as MarkedToken;
  switch (known.type) {
    case 'list':
      return known.items.map((item, n) => (known.ordered ? `${n + 1}. ` : '') + textOf(item)).join('; ');
    case 'list_item':
    case 'blockquote':
      return oneLine(known.tokens.map(textOf).join(' '));
    case 'table':
      return rowsOf(known).join('; ');
    case 'code':
      // A note is shown on one line, where a comment would swallow the commands after it.
      return known.text
        .split('\n')
        .flatMap((code) => (code.trim() ? [`\`${code.trim()}\``] : []))
        .join(' ');
    case 'checkbox':
      return known.checked ? 'Done:' : 'To do:';
    case 'def':
      return '';
    default:
      return NO_STATEMENT.test(known.raw.trim()) ? '' : plain(known.raw);
  }
}

function rowsOf({ header, rows }: Tokens.Table): string[] {
  const cellText = ({ text }: Tokens.TableCell, n: number): string[] =>
    text ? [plain(`${header[n]?.text ?? ''} ${text}`)] : [];
  return rows.map((cells) => cells.flatMap(cellText).join(', '));
}

function plain(text: string): string {
  return oneLine(text.replace(COMMENT, '').replace(/(?<![\w/`*])\*\*([^*`]+)\*\*(?![\w/*])/g, '$1'));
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
