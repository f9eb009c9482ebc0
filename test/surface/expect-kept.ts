import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Surface } from './surface.js';

/** A break throws before the snapshot is matched, so `--update` can record additions and nothing else. */
export async function expectKept(surface: Surface, file: string): Promise<void> {
  const breaks = surface.breaksSince(Surface.parse(readFileSync(file, 'utf8')));
  if (breaks.length > 0) {
    throw new Error(`This breaks the public surface:\n${breaks.join('\n')}\nIf that is meant, edit ${file} by hand.`);
  }
  const advice = 'The public surface has grown. Run `npm run surface`, and commit the snapshot';
  await expect(String(surface), advice).toMatchFileSnapshot(file);
}
