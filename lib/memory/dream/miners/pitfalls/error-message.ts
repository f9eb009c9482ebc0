import { startOf } from '../../../text.js';

const MAX_MESSAGE = 240;
const JSON_MESSAGE = /"(?:message|detail|error|stderr)"\s*:\s*"((?:[^"\\]|\\.){4,1000})/;
const EXCEPTION = /^[\w.]{0,80}(?:Error|Exception)\b.*\S/;
const TROUBLE =
  /\b(?:error|fatal|fail(?:ed|ure)?|cannot|can't|unable|invalid|unknown|unrecognized|missing|denied|refused|not found|no such)\b|エラー|ません/i;
/** Lines that say only that something failed. */
const NO_NEWS =
  /^\W*(?:(?:\w+ ){0,2}exit(?:ed with)?[ _](?:code|status):? \d+|(?:npm )?(?:error|ERR!) code \w+|error|failed|stderr|stdout)?\W*$/i;
const LABEL =
  /^(?:<\w+>|npm (?:ERR!|error) |(?:error|fatal)(?: (?:while )?\w+ing(?: \w+){0,2})?\s*:\s*|エラー\s*[:：]\s*)+/i;

/** The line of a failed call's output that says what went wrong. It stands in the output as it is. */
export function errorMessage(output: string): string {
  const text = (/^\s*[^\n{]{0,40}\{/.test(output) && JSON_MESSAGE.exec(output)?.[1]?.split('\\n')[0]) || output;
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /\p{L}/u.test(line) && !NO_NEWS.test(line.replace(/\P{ASCII}/gu, 'x')));
  // A stack trace ends in its cause, and other output tends to begin with it.
  const line =
    lines.findLast((each) => EXCEPTION.test(each)) ?? lines.find((each) => TROUBLE.test(each)) ?? lines[0] ?? '';
  return startOf(line.replace(LABEL, '').replace(/<\/\w+>$/, ''), MAX_MESSAGE).trim();
}

/** A part of a message that may differ from one failure to the next. */
export interface Slot {
  readonly start: number;
  readonly end: number;
  /** Without its quotes. */
  readonly text: string;
  readonly form: 'quoted' | 'identifier' | 'field' | 'number';
}

const SLOT = new RegExp(
  [
    String.raw`(?<![A-Za-z0-9])(?<quoted>\\?"[^"]*"|'.*?(?:'(?![A-Za-z0-9])|$)|\x60[^\x60']*[\x60']|‘[^’]*’|“[^”]*”|「[^」]*」)`,
    String.raw`(?<![\w./-])(?:(?<number>[$€£]?\d+(?:[.,:]\d+)*[a-z%]{0,2}(?![\w/-]))`,
    String.raw`(?<identifier>\[\w+:[0-9a-f]{8}\]|(?=[\w@~./-]*(?:[\d_]|\w[./-]\w)|--?\w|[.~]?/\w)[\w@~./-]*\w)`,
    // A word alone between colons, as in `sh: python: not found`, or after the last.
    String.raw`(?<=: )(?<field>[A-Za-z]+)(?=:|\.?$))`,
  ].join('|'),
  'g',
);

export function slotsOf(message: string): Slot[] {
  return [...message.matchAll(SLOT)].map(({ 0: whole, index: start, groups = {} }) => {
    const form = (['quoted', 'identifier', 'field'] as const).find((name) => groups[name] !== undefined) ?? 'number';
    const text = form === 'quoted' ? whole.replace(/^\\?.|\\?['"`’”」]$/g, '') : whole;
    return { start, end: start + whole.length, text, form };
  });
}

/** What stays of a message without these slots: the parts between them. */
export function constantParts(message: string, slots: readonly Slot[]): string[] {
  const starts = [0, ...slots.map(({ end }) => end)];
  return starts.map((start, n) => message.slice(start, slots[n]?.start));
}

const NO_SUCH_PATH =
  /\bno such (?:file|directory)|\bENOENT\b|\bFileNotFound|\b(?:file|path|directory|folder)\b(?: \S+)? (?:does not exist|doesn't exist|not found)|\bcannot find (?:(?:the )?(?:file|path)|module '[./])|ファイル.{0,20}(?:ありません|見つかりません|存在しません)/i;

export function saysPathIsMissing(message: string): boolean {
  return NO_SUCH_PATH.test(message);
}
