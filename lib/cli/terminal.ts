import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';
type Span = string | { readonly style: Style; readonly text: string };

/** Style is kept apart from text until it is written, so that no text can bring its own control codes. */
export type Line = Span | readonly Span[];

/** Control characters but the tab, and those that break or reorder a line. */
const HARMFUL = /(?!\t)[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;
const ERASE_LINE = '\r\u001b[K';

let status = '';

export function styled(style: Style, text: string): Span {
  return { style, text };
}

/** A text of any number of lines: the first after `lead`, and the others aligned under it. */
export function hanging(lead: Span, text: string): Line[] {
  const indent = ' '.repeat(typeof lead === 'string' ? lead.length : lead.text.length);
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line, index) => [index === 0 ? lead : indent, line]);
}

/** Writes the command's result. */
export function print(lines: readonly Line[]): void {
  write(process.stdout, lines.map((line) => `${render(line, process.stdout)}\n`).join(''));
}

/** One line of JSON. The escapes that make it harmless are JSON's own, so it parses to the same value. */
export function printJson(value: unknown): void {
  print([JSON.stringify(value)]);
}

/** Byte for byte: it holds no control character but line breaks, and in a pipe one more could break its budget. */
export function printContext(context: string): void {
  process.stdout.write(context && process.stdout.isTTY ? `${context}\n` : context);
}

/** Tells the user something that is no part of the result. */
export function say(line: Line): void {
  write(process.stderr, `${render(line, process.stderr)}\n`);
}

/** Replaces the live line at the foot of a terminal. An empty text removes it. */
export function showStatus(text: string): void {
  status = harmless(text).slice(0, (process.stderr.columns || 80) - 1);
  process.stderr.write(ERASE_LINE + status);
}

function write(stream: NodeJS.WriteStream, text: string): void {
  if (status) process.stderr.write(ERASE_LINE);
  stream.write(text);
  if (status) process.stderr.write(status);
}

function render(line: Line, stream: NodeJS.WriteStream): string {
  const coloured = stream.isTTY && stream.hasColors();
  const renderSpan = (span: Span): string => {
    if (typeof span === 'string') return harmless(span);
    return coloured ? styleText(span.style, harmless(span.text)) : harmless(span.text);
  };
  return [line].flat().map(renderSpan).join('');
}

/** In JSON too, as its escapes are JSON's own. */
export function harmless(text: string): string {
  return text.replace(HARMFUL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
