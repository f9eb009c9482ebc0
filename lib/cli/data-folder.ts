import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs';
import { filesOf } from '../runtime/folder-files.js';
import { CommandError, causeOf, codeOf } from './errors.js';

export function holdsData(folder: string): boolean {
  try {
    return statSync(filesOf(folder).main.path).isFile();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return false;
    throw unusable(folder, error);
  }
}

export function requireData(folder: string): void {
  if (!holdsData(folder)) throw new CommandError(`${folder} holds no data. Name the folder with --data.`);
}

/** Creates the folder if need be. Even a reader must be able to write there, for SQLite's locks. */
export function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    throw unusable(folder, error);
  }
}

function unusable(folder: string, error: unknown): CommandError {
  const cause = existsSync(folder) && !statSync(folder).isDirectory() ? 'it is a file, not a folder' : causeOf(error);
  return new CommandError(`Cannot keep data in ${folder}: ${cause}. Name a folder that you can write to with --data.`);
}
