import { messageOf } from './error.js';
import type { Logger } from './options.js';

const QUIET_MS = 60_000;

/** Tells of trouble, and of the same trouble at most once a minute. */
export class Notices {
  private readonly toldAt = new Map<string, number>();

  constructor(private readonly logger: Logger) {}

  warn(consequence: string, cause: unknown): void {
    const line = `somni: ${consequence} ${messageOf(cause)}`;
    const kind = line.replace(/\d+/g, '');
    const now = Date.now();
    for (const [told, at] of this.toldAt) if (now - at >= QUIET_MS) this.toldAt.delete(told);
    if (this.toldAt.has(kind)) return;
    this.toldAt.set(kind, now);
    this.logger.warn(line);
  }
}
