import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export type AtEnd = (cleanUp: () => void | Promise<void>) => void;

/** An empty folder that is removed when the running test finishes, or at the end that is given. */
export function tempFolder(atEnd: AtEnd = onTestFinished): string {
  const folder = mkdtempSync(join(tmpdir(), 'somni-test-'));
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  atEnd(() => {
    try {
      remove();
    } catch {
      // A detached process may have written its last file meanwhile, and rmSync's own retries do not look again.
      remove();
    }
  });
  return folder;
}
