// JSON.parse cannot say where a value ends in a longer text, and its errors quote the text. This finds places only.

const SPACE = /[ \t\n]*/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids exactly these in a string.
const PLAIN_CHARACTERS = /[^"\\\x00-\x1f]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

/** `at` is just past the value, or else at the first character that does not fit. */
export interface Scan {
  readonly valid: boolean;
  readonly at: number;
}

type Expected = 'value' | 'key' | 'colon' | 'comma';

export function skipSpace(text: string, at: number): number {
  return past(SPACE, text, at);
}

/** Scans the value at `start`. It keeps its own stack, so that no depth overflows it. */
export function scanValue(text: string, start: number): Scan {
  const closers: string[] = [];
  let expected: Expected = 'value';
  let mayClose = false;
  let at = start;
  do {
    at = skipSpace(text, at);
    const character = text.charAt(at);
    if (expected === 'value' && (character === '{' || character === '[')) {
      closers.push(character === '{' ? '}' : ']');
      [expected, mayClose, at] = [following('comma', closers.at(-1)), true, at + 1];
    } else if (mayClose && character === closers.at(-1)) {
      closers.pop();
      [expected, at] = ['comma', at + 1];
    } else {
      const token = scanToken(text, at, expected);
      if (!token.valid) return token;
      expected = following(expected, closers.at(-1));
      [mayClose, at] = [expected === 'comma', token.at];
    }
  } while (closers.length > 0);
  return { valid: true, at };
}

function following(read: Expected, closer: string | undefined): Expected {
  if (read === 'comma') return closer === '}' ? 'key' : 'value';
  return ({ key: 'colon', colon: 'value', value: 'comma' } as const)[read];
}

function scanToken(text: string, at: number, expected: Expected): Scan {
  if (expected === 'colon' || expected === 'comma') {
    return text[at] === (expected === 'colon' ? ':' : ',') ? { valid: true, at: at + 1 } : { valid: false, at };
  }
  if (text[at] === '"') return scanString(text, at);
  const end = expected === 'value' ? past(LITERAL, text, at) : at;
  return { valid: end > at, at: end };
}

function scanString(text: string, start: number): Scan {
  for (let at = start + 1; ; ) {
    const stop = past(PLAIN_CHARACTERS, text, at);
    if (text[stop] === '"') return { valid: true, at: stop + 1 };
    at = past(ESCAPE, text, stop);
    if (at === stop) return { valid: false, at };
  }
}

function past(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}
