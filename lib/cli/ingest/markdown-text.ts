import type { MarkedToken, Token, Tokens } from 'marked';
import { oneLine } from '../../memory/text.js';

const COMMENT = /<!--[\s\S]*?-->/g;
/** An image, a badge, an entry of a table of contents, or a line that includes another file. */
const NO_STATEMENT = /^(\[?!\[[^\]]*\]\([^)]*\)(\]\([^)]*\))?\s*|\[[^\]]*\]\(#[^)]*\)\s*|@\S+\s*)+$/;

/** A block as one line, or nothing if it states nothing. */
export function textOf(token: Token): string {
  const known = token as MarkedToken;
  switch (known.type) {
    case 'list':
      return known.items
        .map((item, n) => (known.ordered ? `${Number(known.start) + n}. ` : '') + textOf(item))
        .join('; ');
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
    case 'html':
      return plain(known.raw.replace(COMMENT, '').replace(/<\/?[a-z][^<>]*>/gi, ' '));
    case 'def':
      return '';
    default:
      return NO_STATEMENT.test(known.raw.trim()) ? '' : plain(known.raw);
  }
}

export function rowsOf({ header, rows }: Tokens.Table): string[] {
  const cellText = ({ text }: Tokens.TableCell, n: number): string[] =>
    text ? [plain(`${header[n]?.text ?? ''} ${text}`)] : [];
  return rows.map((cells) => cells.flatMap(cellText).join(', '));
}

export function plain(text: string): string {
  return oneLine(text.replace(COMMENT, '').replace(/(?<![\w/`*])\*\*([^*`]+)\*\*(?![\w/*])/g, '$1'));
}
