import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { subagentsFolder } from './earlier-calls.js';
import { pathsIn, unlessMissing } from './files.js';

/** In a JSON text, these quotes can only be those of a key and its value. */
const FOLDER_FIELD = /"cwd"\s*:\s*("(?:[^"\\]|\\.)+")/;

const isTranscript = (path: string): boolean => path.endsWith('.jsonl');

/** The transcript of each session that Claude Code has kept. Oldest first, so that a fork comes after its origin. */
export function pastTranscripts(configFolder: string): string[] {
  const projects = join(configFolder, 'projects');
  return (unlessMissing(() => readdirSync(projects, { withFileTypes: true })) ?? [])
    .filter((entry) => !entry.isFile())
    .flatMap(({ name }) => pathsIn(join(projects, name)).filter(isTranscript))
    .map((path) => ({ path, madeAt: madeAt(path) }))
    .sort((a, b) => a.madeAt - b.madeAt)
    .map(({ path }) => path);
}

function madeAt(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  // Not every file system knows when a file was made.
  return stats ? stats.birthtimeMs || stats.mtimeMs : 0;
}

export function withSubagents(transcript: string): string[] {
  const folder = subagentsFolder(transcript);
  const names = unlessMissing(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return [transcript, ...names.filter(isTranscript).map((name) => join(folder, name))];
}

/** Where a session began. The name of the transcript's own folder will not do: it has `-` for every other sign. */
export async function folderOfSession(transcript: string): Promise<string | undefined> {
  const input = createReadStream(transcript);
  try {
    for await (const line of createInterface({ input })) {
      const folder = FOLDER_FIELD.exec(line)?.[1];
      if (folder) return JSON.parse(folder);
    }
    return undefined;
  } finally {
    input.destroy();
  }
}
