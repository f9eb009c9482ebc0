import { type Fault, type Place, UnreadableFile } from './finding.js';
import { type Scan, scanValue } from './json-syntax.js';
import { countLineBreaks, TextWindow } from './text-window.js';

/** A log is parsed whole, so this bounds the memory that a file can take. */
const MAX_VALUE_MEGABYTES = 128;
/** Enough to see how a line begins. */
const LOOKAHEAD = 4096;
/** A scan that stops this near the end of the window may have met half a token. */
const LONGEST_TOKEN_PART = 6;
/** Spaces, commas, and the byte-order marks of files that were joined. */
const GAP = /^(?:[ \t\n,]|\xef\xbb\xbf){1,1000}/;
/** Any other `[` begins a line of text, as in `[INFO] started`. */
const ARRAY_OF_VALUES = /^(?:\[\s*){1,4}(?:[{\]]|(?:null|true|false|-?\d+|"[^"\n]*")\s*,)/;
/** The start of a literal, a number or an escape, and then no more of the line. */
const LAST_TOKEN_PART = /^(?:t|tr|tru|f|fa|fal|fals|n|nu|nul|-|\.|[eE][+-]?|\\(?:u[\da-fA-F]{0,3})?)?\s*$/;
const CUT_OFF = 'is cut off before its JSON ends';
/** Lines that each open a value and close none are each scanned to the end, which would take quadratic time. */
const MOST_SCANS = 16;

/** `json` has one character a byte. */
export type Found = Place & ({ json: string } | Fault);

/** The values of a text, one after another or in arrays. After a fault it goes on at the next value. */
export async function* jsonValues(chunks: AsyncIterator<string>): AsyncGenerator<Found> {
  const window = new TextWindow(chunks);
  const arrays = new Arrays();
  let indent = 0;
  let scannedInVain = 0;
  for (await window.fill(LOOKAHEAD); window.text; await window.fill(LOOKAHEAD)) {
    const gap = GAP.exec(window.text)?.[0];
    if (gap) {
      window.take(gap.length);
      if (gap.includes('\n')) indent = gap.length - gap.lastIndexOf('\n') - 1;
    } else if (ARRAY_OF_VALUES.test(window.text) || (arrays.depth > 0 && window.text.startsWith(']'))) {
      arrays.pass(window.take(1), window.line);
    } else {
      const { scanned = 0, ...found } = await nextValue(window, indent, arrays.depth > 0);
      yield { ...found, ...arrays.nextPlace() };
      // The fault has been told, and the array's end may have gone with it.
      if ('reason' in found && !window.text) arrays.depth = 0;
      scannedInVain += scanned;
      if (scannedInVain > MOST_SCANS * Math.max(window.received, 2 ** 20)) {
        throw new UnreadableFile(`has too much broken JSON, so nothing was read from line ${window.line} on`);
      }
    }
  }
  if (window.failure) throw window.failure;
  if (arrays.depth === 0) return;
  yield { line: arrays.line, reason: 'the array is cut off before its closing bracket', cut: 'end' };
}

/** Which array the text is in. */
class Arrays {
  depth = 0;
  line = 0;
  private opened = 0;
  private items = 0;

  pass(bracket: string, line: number): void {
    if (bracket === ']') this.depth--;
    else {
      if (this.depth++ === 0) this.line = line;
      [this.opened, this.items] = [this.opened + 1, 0];
    }
  }

  nextPlace(): Omit<Place, 'line'> {
    return this.depth > 0 ? { array: this.opened, item: ++this.items } : {};
  }
}

async function nextValue(window: TextWindow, indent: number, inArray: boolean): Promise<Found & { scanned?: number }> {
  const { line } = window;
  if (!window.text.startsWith('{') && !inArray) return skipOtherLines(window);
  const scan = await scanWhole(window);
  if (scan?.valid) return { line, json: window.take(scan.at) };
  const scanned = scan?.at ?? 0;
  const before = window.text.slice(0, scanned);
  const faultLine = line + countLineBreaks(before);
  const column = Buffer.from(before.slice(before.lastIndexOf('\n') + 1), 'latin1').toString().length + 1;
  const next = window.text.charAt(scanned);
  const after = window.text.slice(scanned, scanned + LOOKAHEAD);
  await skipBrokenValue(window, indent);
  if (!scan) return { line, reason: `is over ${MAX_VALUE_MEGABYTES} MB; send it in parts, each with its \`offset\`` };
  if (LAST_TOKEN_PART.test(after) && !window.text) {
    return { line, reason: CUT_OFF, cut: inArray || before.trimEnd().includes('\n') ? 'end' : 'last line' };
  }
  // A log that was cut between two tokens runs on into the next one.
  const ranOn = faultLine > line && window.text !== '' && window.line <= faultLine;
  if (ranOn || next === '' || (next === '\n' && faultLine === line)) return { line, reason: CUT_OFF, scanned };
  const place = faultLine > line || !inArray ? ` at column ${column}` : ', so the rest of this line was not read';
  return { line: faultLine, reason: `is not valid JSON${place}${syntaxHint(before, after)}`, scanned };
}

function syntaxHint(before: string, after: string): string {
  const next = after.charAt(0);
  if (/^(NaN|-?Infinity)/.test(after)) return '; JSON has no NaN or Infinity: write null instead';
  if ('}]'.includes(next) && before.trimEnd().endsWith(',')) return '; remove the comma before this bracket';
  if (next === "'") return '; JSON needs double quotes';
  return next === '/' || next === '#' ? '; JSON has no comments' : '';
}

async function scanWhole(window: TextWindow): Promise<Scan | undefined> {
  for (;;) {
    const scan = scanValue(window.text, 0);
    if (scan.at < window.text.length - LONGEST_TOKEN_PART) return scan;
    if (window.text.length > MAX_VALUE_MEGABYTES * 1024 * 1024) return undefined;
    if (!(await window.grow())) return scan;
  }
}

/** The later lines of a pretty-printed value are indented further than its first, or close it. */
async function skipBrokenValue(window: TextWindow, indent: number): Promise<void> {
  const inner = new RegExp(`^(?:[ \\t]{${indent + 1}}|[ \\t]*[\\n"}]|[ \\t]{${indent}}\\][,}])`);
  const wholeLog = /^[ \t]*\{(?=.*"session"\s*:)(?=.*"events"\s*:)/;
  do {
    await window.skipLine();
    await window.fill(LOOKAHEAD);
  } while (inner.test(window.text) && !wholeLog.test(window.text));
}

/** Lines that begin no log are told of together: a file of another kind has nothing else. */
async function skipOtherLines(window: TextWindow): Promise<Found> {
  const { line } = window;
  const guess = guessAt(window.text.slice(0, LOOKAHEAD));
  let lastLine = line;
  do {
    if (!/^[ \t]*\n/.test(window.text)) lastLine = window.line;
    await window.skipLine();
    await window.fill(LOOKAHEAD);
  } while (window.text && !/^(\xef\xbb\xbf)?[ \t]*(\{|\[\s*\{)/.test(window.text));
  return {
    line,
    reason: `is not a JSON object${lastLine > line ? `, nor is any line up to ${lastLine}` : ''}${guess}`,
  };
}

function guessAt(start: string): string {
  if (start.includes('\0')) return '; it looks like binary data';
  if (start.startsWith('```')) return '; it looks like a Markdown fence';
  if (/^(#|\/[/*])/.test(start)) return '; it looks like a comment or a heading';
  if (start.startsWith('<')) return '; it looks like HTML or XML';
  if (start.startsWith('null')) return "; if it comes from jq, check the filter's field";
  if (start.startsWith('"{')) return '; it looks like JSON inside a string: unwrap it with `jq -c fromjson`';
  return /^[\w" ]+([,;\t][\w" ]+)+\n/.test(start) ? '; it looks like CSV, and Somni reads JSON' : '';
}
