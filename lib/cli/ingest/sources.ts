import { createReadStream, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { counted } from '../../wording/phrases.js';
import { CommandError, causeOf } from '../errors.js';
import { interruption } from '../process.js';
import { STANDARD_INPUT, standardInput } from '../standard-input.js';
import { say } from '../terminal.js';
import { someOf } from '../views/words.js';

/** Which files a folder gives, and what messages call them. */
export interface FileKind {
  readonly pattern: RegExp;
  readonly names: string;
}

const LOG_FILES: FileKind = {
  // With the number or the date that rotation adds.
  pattern: /\.(json|jsonl|ndjson)([.-]\d[\d_-]*)?(\.gz)?$/i,
  names: '.json, .jsonl or .ndjson',
};

/** Only the path names the session of a message or a snapshot that Strands saved. */
const STRANDS_PATHS = [
  /\/session_([^/]{1,200})\/agents\/agent_[^/]+\/messages\/message_\d+\.json$/,
  /\/([^/]{1,200})\/scopes\/agent\/[^/]+\/snapshots\/.+\.json$/,
];

const ROTATED = /^(.*\.(?:json|jsonl|ndjson))(?:\.(\d{1,3})|[.-](\d[\d_-]*))?(?:\.gz)?$/i;

/**
 * Oldest first, as events without times keep the order of their files: `9.json` before `10.json`, and `a.jsonl.2`
 * before `a.jsonl.1` before `a.jsonl`.
 */
export function compareNames(a: string, b: string): number {
  const compare = (first: string, second: string): number => first.localeCompare(second, 'en', { numeric: true });
  const [, stemA = a, turnsA = 0, dateA = 'now'] = ROTATED.exec(a) ?? [];
  const [, stemB = b, turnsB = 0, dateB = 'now'] = ROTATED.exec(b) ?? [];
  return compare(stemA, stemB) || Number(turnsB) - Number(turnsA) || compare(dateA, dateB) || compare(a, b);
}

export interface Source {
  readonly name: string;
  /** The session that its place implies. */
  readonly session?: string;
  open(): Readable;
}

/** What the paths hold. A path that cannot be read is a source too, and fails in its turn without costing the others. */
export function findSources(paths: readonly string[], { pattern, names: kind } = LOG_FILES): Source[] {
  const sources: Source[] = [];
  const faults: string[] = [];
  const passedOver: string[] = [];
  const visited = new Set<string>();
  const visit = (path: string, named: boolean): void => {
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) visitFolder(path);
      else if (named || (stats.isFile() && pattern.test(path))) sources.push(fileSource(path));
      else passedOver.push(path);
    } catch (error) {
      faults.push(`${path}: ${causeOf(error)}`);
      sources.push(brokenSource(path, error));
    }
  };
  const visitFolder = (folder: string): void => {
    // A link may lead back to a folder above it.
    const real = realpathSync(folder);
    if (visited.has(real)) return;
    visited.add(real);
    const names = readdirSync(folder).filter((name) => !isPassedOver(name));
    for (const name of names.sort(compareNames)) visit(join(folder, name), false);
  };
  for (const path of new Set(paths)) {
    if (path === STANDARD_INPUT) sources.push({ name: 'stdin', open: standardInput });
    else visit(path, true);
  }
  if (passedOver.length > 0) {
    say(`Passed over ${counted(passedOver.length, 'file')} not named ${kind}: ${someOf(passedOver)}`);
  }
  if (sources.length === 0) throw new CommandError(`Found no ${kind} file. Name the files to read.`);
  if (faults.length === sources.length) throw new CommandError(`Cannot read ${someOf(faults)}.`);
  return sources;
}

export function isLogFile(path: string): boolean {
  return LOG_FILES.pattern.test(path);
}

/** Whether a file or a folder of this name is read only when it is asked for. */
export function isPassedOver(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

export function fileSource(path: string): Source {
  const whole = resolve(path).replaceAll(sep, '/');
  const session = STRANDS_PATHS.map((pattern) => pattern.exec(whole)?.[1]).find(Boolean);
  return { name: path, session, open: () => addAbortSignal(interruption, createReadStream(path)) };
}

function brokenSource(name: string, error: unknown): Source {
  return {
    name,
    open: () => {
      throw error;
    },
  };
}
