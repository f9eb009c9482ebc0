import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SUITES, type System } from '../system.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export const somni: System = {
  name: 'somni',
  title: 'Somni',
  suites: SUITES,
  async install(cache) {
    const { version, bin } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    const command = join(ROOT, bin.somni);
    if (!existsSync(command)) throw new Error('Somni is not built: run `npm run build`');
    await cache.embeddingModel();
    return {
      versions: { somni: version, node: process.versions.node },
      start: (stage) =>
        stage.serve((port) => ({
          command: process.execPath,
          args: [command, 'serve', '--data', join(stage.folder, 'data'), '--port', port],
          // The shell's SOMNI_ settings apply, so that an option can be measured.
          env: { SOMNI_CACHE: cache.models, ...process.env, SOMNI_API_KEY: stage.key, SOMNI_URL: undefined },
        })),
    };
  },
};
