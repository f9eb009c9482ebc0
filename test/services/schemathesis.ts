import { pythonWith } from './python.js';

/** Pinned, since a seed gives the same requests only with the same generators. */
const VERSION = '4.32.5';

/** A Python that has schemathesis. The first call installs it, with Python 3 and pip. It then works offline. */
export function installSchemathesis(): Promise<string> {
  return pythonWith('schemathesis', VERSION, [`schemathesis==${VERSION}`]);
}
