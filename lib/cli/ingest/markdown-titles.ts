import type { MarkedToken } from 'marked';
import { plain } from './markdown-text.js';

/** Below the six levels of heading. */
const SUMMARY_DEPTH = 7;
const LABEL_DEPTH = 8;
const SUMMARY = /<summary[^>]*>(.{1,300}?)<\/summary>\s*$/is;
/** A few bold words that are no sentence. */
const LABEL = /^(\*\*|__)([^*_\n]{0,80}[^*_\n.!。])\1:?$/;

export interface Title {
  readonly depth: number;
  readonly text: string;
}

/** A heading, or what people write in place of one. */
export function titleIn(token: MarkedToken): Title | undefined {
  if (token.type === 'heading') return { depth: token.depth, text: plain(token.text) };
  const summary = token.type === 'html' && SUMMARY.exec(token.raw)?.[1];
  if (summary) return { depth: SUMMARY_DEPTH, text: plain(summary.replace(/<[^<>]*>/g, '')) };
  const label = token.type === 'paragraph' && LABEL.exec(token.text.trim())?.[2];
  return label ? { depth: LABEL_DEPTH, text: plain(label) } : undefined;
}

/** The titles that hold after a block, outermost first. It gives the same list if the block changes none. */
export function titlesAfter(token: MarkedToken, titles: Title[]): Title[] {
  const above = (level: number): Title[] => titles.filter(({ depth }) => depth < level);
  const title = titleIn(token);
  if (title) return [...above(title.depth), title];
  return token.type === 'html' && /<\/details>/i.test(token.raw) ? above(SUMMARY_DEPTH) : titles;
}
