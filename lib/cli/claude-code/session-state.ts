import { join } from 'node:path';
import { hashKey } from '../../memory/scope.js';
import { appendLines, linesIn } from './files.js';
import type { Target } from './target.js';

const FORGOTTEN = 'forgotten';

export const sessionsFolder = ({ stateFolder }: Target): string => join(stateFolder, 'sessions');

/** What the hooks of one session tell each other. It holds only ids, and is only appended to, as hooks run in parallel. */
export class SessionState {
  private readonly path: string;

  constructor(target: Target, session: string) {
    this.path = join(sessionsFolder(target), hashKey(session));
  }

  /** The items that are still in the agent's context. */
  seen(): string[] {
    const lines = linesIn(this.path);
    return valuesOf(lines.slice(lines.lastIndexOf(FORGOTTEN) + 1), 'seen');
  }

  see(items: readonly string[]): void {
    this.add('seen', items);
  }

  /** The agent's context was compacted or cleared. */
  forget(): void {
    appendLines(this.path, [FORGOTTEN]);
  }

  hasForgotten(): boolean {
    return linesIn(this.path).includes(FORGOTTEN);
  }

  /** The notes that were shown before a call. */
  warnedOf(call: string): string[] {
    return valuesOf(linesIn(this.path), `warned ${call}`);
  }

  warn(call: string, notes: readonly string[]): void {
    this.add(`warned ${call}`, notes);
  }

  blockedCalls(): string[] {
    return valuesOf(linesIn(this.path), 'blocked');
  }

  block(call: string): void {
    this.add('blocked', [call]);
  }

  private add(label: string, values: readonly string[]): void {
    appendLines(
      this.path,
      values.map((value) => `${label} ${value}`),
    );
  }
}

function valuesOf(lines: readonly string[], label: string): string[] {
  return lines.filter((line) => line.startsWith(`${label} `)).map((line) => line.slice(label.length + 1));
}
