import { renameSync, statSync } from 'node:fs';
import type { Logger } from '../../memory/ports/logger.js';
import { createStderrLogger } from '../../runtime/stderr-logger.js';
import { appendLines } from './files.js';
import type { Target } from './target.js';

/** A full log replaces the one before it, so there are at most two. */
const MAX_LOG_BYTES = 128 * 1024;
const MAX_LINE_CHARACTERS = 1000;

/** Never throws. Where the file cannot be written it uses standard error, which Claude Code shows when debugging. */
export function hookLogger({ logFile }: Target): Logger {
  return createStderrLogger((line) => {
    try {
      const size = statSync(logFile, { throwIfNoEntry: false })?.size ?? 0;
      if (size > MAX_LOG_BYTES) renameSync(logFile, `${logFile}.1`);
      appendLines(logFile, [`${new Date().toISOString()} ${line.trimEnd().slice(0, MAX_LINE_CHARACTERS)}`]);
    } catch {
      process.stderr.write(line);
    }
  });
}
