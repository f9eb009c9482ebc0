import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureDownloaded } from '../../lib/adapters/models/model-download.js';
import { DEFAULT_EMBEDDING_MODEL, sourceOf } from '../../lib/adapters/models/model-source.js';
import { createStderrLogger } from '../../lib/runtime/stderr-logger.js';
import { Child } from './child.js';
import type { Versions } from './system.js';

/** Packages and their exact versions. */
export interface Packages {
  readonly name: string;
  readonly conda: Versions;
  readonly pypi?: Versions;
}

/** The folder, outside the repository, that keeps the peers and the embedding model between runs. One run at a time may install. */
export class Cache {
  constructor(readonly folder: string) {}

  /** Where `SOMNI_CACHE` points, so that Somni and its peers read one file. */
  get models(): string {
    return join(this.#opened(), 'models');
  }

  /** The folder of Somni's default embedding model. */
  async embeddingModel(): Promise<string> {
    const { folder, hub } = sourceOf(DEFAULT_EMBEDDING_MODEL, this.models);
    const hubUrl = process.env.HF_ENDPOINT;
    if (hub) await ensureDownloaded({ model: hub, folder, hubUrl, logger: createStderrLogger() });
    return folder;
  }

  /** The `bin` folder of an environment that holds these packages. */
  async environment(packages: Packages): Promise<string> {
    const pins = createHash('sha256').update(JSON.stringify(packages)).digest('hex').slice(0, 8);
    const prefix = join(this.#opened(), `${packages.name}-${pins}`);
    const bin = join(prefix, 'bin');
    const finished = join(prefix, '.installed');
    if (existsSync(finished)) return bin;

    console.error(`Installing ${packages.name} into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    const conda = [...pinned(packages.conda, '='), ...(packages.pypi ? ['uv'] : [])];
    const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge'];
    await new Child('micromamba', [...create, ...conda]).output();
    if (packages.pypi) {
      const install = ['pip', 'install', '--compile-bytecode', '--python', join(bin, 'python')];
      await new Child(join(bin, 'uv'), [...install, ...pinned(packages.pypi, '==')]).output();
    }
    writeFileSync(finished, '');
    return bin;
  }

  /** Programs are run from here, and by default it lies where anyone could have made it first. */
  #opened(): string {
    mkdirSync(this.folder, { recursive: true, mode: 0o755 });
    if (process.getuid && statSync(this.folder).uid !== process.getuid()) {
      throw new Error(`${this.folder} belongs to another user: choose a folder with --cache`);
    }
    return this.folder;
  }
}

function pinned(versions: Versions, sign: string): string[] {
  return Object.entries(versions).map(([name, version]) => name + sign + version);
}
