import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** An empty folder that is removed when the running test finishes. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'somni-test-'));
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  onTestFinished(() => {
    try {
      remove();
    } catch {
      // A detached process may have written its last file meanwhile, and rmSync's own retries do not look again.
      remove();
    }
  });
  return folder;
}
