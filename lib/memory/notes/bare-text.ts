import type { Token, Tokens } from './tokens.js';

const QUOTES = new Set(["'", '"', '`']);
const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
/** One letter alone is an alias or a variable. */
const NAME = /^\D./;

/** A word outside quotes, and the ways in which a text uses it. */
export interface BareName {
  /** As it is first written. */
  readonly written: string;
  /** The token before each use, in lower case. Empty for a use that opens the text. */
  readonly leads: ReadonlySet<string>;
}

const namesOfText = new WeakMap<Tokens, ReadonlyMap<string, BareName>>();

/**
 * The names in a command or a query, by their lower case. Quoted text is data, a word before `(` is syntax, and a
 * qualifier, as in `orders.total`, only points back to another use.
 */
export function bareNames(tokens: Tokens): ReadonlyMap<string, BareName> {
  const cached = namesOfText.get(tokens);
  if (cached) return cached;
  const names = new Map<string, BareName & { leads: Set<string> }>();
  const bare = unquoted(tokens);
  for (const [at, { text, isWord, start, end }] of bare.entries()) {
    const next = bare[at + 1]?.text;
    if (!isWord || !NAME.test(text) || next === '(' || next === '.') continue;
    const name = names.get(text) ?? { written: tokens.source.slice(start, end), leads: new Set() };
    name.leads.add(bare[at - 1]?.text ?? '');
    names.set(text, name);
  }
  namesOfText.set(tokens, names);
  return names;
}

/** Whether every use of the name follows one of these tokens. Any other use may be the one that defines it. */
export function standsOnlyAfter({ leads }: BareName, tokens: ReadonlySet<string>): boolean {
  return [...leads].every((lead) => tokens.has(lead));
}

/** Whether a bracket outside quotes lacks its partner. One after a backslash is text. */
export function isUnbalanced(tokens: Tokens): boolean {
  const awaited: string[] = [];
  const bare = unquoted(tokens);
  for (const { text, start } of bare) {
    if (tokens.source[start - 1] === '\\') continue;
    const closer = CLOSERS.get(text);
    if (closer) awaited.push(closer);
    else if (')]}'.includes(text) && awaited.pop() !== text) return true;
  }
  // After a quote that never closes, such as an apostrophe, the rest is not known.
  return awaited.length > 0 && bare.filter(({ text }) => QUOTES.has(text)).length % 2 === 0;
}

/** Leaves out what stands between quotes. Backticks around one word only mark it as a name. */
function unquoted({ list, source }: Tokens): Token[] {
  const bare: Token[] = [];
  let open: string | undefined;
  for (let at = 0; at < list.length; at++) {
    const [token, next] = [list[at] as Token, list[at + 1]];
    if (!open && token.text === '`' && next?.isWord && list[at + 2]?.text === '`') {
      bare.push(next);
      at += 2;
      continue;
    }
    const isQuote = QUOTES.has(token.text) && source[token.start - 1] !== '\\' && (open ?? token.text) === token.text;
    if (isQuote || !open) bare.push(token);
    if (isQuote) open = open ? undefined : token.text;
  }
  return bare;
}
