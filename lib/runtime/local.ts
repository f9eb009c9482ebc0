import { createApi } from '../api/app.js';
import { awaitJob } from '../api/await-job.js';
import { messageOf } from '../memory/errors.js';
import { replayAfterRestore } from '../memory/govern/erase/request.js';
import { newSecret } from '../memory/govern/keys/keys.js';
import { embedMissing, warmUp } from '../memory/inject/embed-missing.js';
import { createMemory, type Memory } from '../memory/memory.js';
import type { Ports } from '../memory/ports/index.js';
import type { Logger } from '../memory/ports/logger.js';
import { startBackground } from './background.js';
import { createCatchUp } from './catch-up.js';
import type { Config } from './config.js';
import { consoleFiles } from './console-files.js';
import { type Dreamer, startDreamer } from './dreamer.js';
import { openLocalPorts } from './local-ports.js';
import { warnOfLostFiles } from './lost-files.js';
import { createUseSaver } from './use-saver.js';

/** A write waits this long for its vectors. Its words are always indexed before it is answered. */
const EMBED_BEFORE_ANSWER_MS = 200;

const JOB_WAIT_MS = 10_000;

/** From the source, as in tests, the build is one folder further away. */
const CONSOLE = new URL(import.meta.url.endsWith('.ts') ? '../../dist/console/' : '../../console/', import.meta.url);

export interface LocalOptions {
  readonly logger: Logger;
  /**
   * `background`, for a server: another process dreams, also unasked when a space has gone quiet.
   * `on-request`, the default: this process dreams, once it is asked to.
   */
  readonly dreams?: 'background' | 'on-request';
  /** For a server: tenants take turns, and one with a long queue is refused. */
  readonly isShared?: boolean;
  /** The caller is about to build the index, and needs no warning that it is empty. */
  readonly fillsIndex?: boolean;
  /** Replaces or wraps the folder's adapters, in this process. */
  readonly adapt?: (ports: Ports) => Ports;
}

/** Somni on one data folder. Several processes may open the same folder. */
export interface LocalSomni {
  /** The HTTP API. */
  fetch(request: Request): Promise<Response>;
  /** `config.apiKey`, or else a key that lasts as long as this object. */
  readonly adminKey: string;
  readonly memory: Memory;
  /** Finishes what a killed process left undone, and waits for the embedding model. */
  ready(): Promise<void>;
  /** Does again the erasures that a restore has undone. The first request does this by itself. */
  repeatErasures(): Promise<void>;
  /** Waits until all that was written has its vectors. */
  finishIndexing(onProgress?: (embedded: number) => void): Promise<void>;
  close(): Promise<void>;
}

export function openLocal(
  config: Config,
  { logger, dreams = 'on-request', isShared, fillsIndex, adapt }: LocalOptions,
): LocalSomni {
  if (!fillsIndex) warnOfLostFiles(config.dataFolder, logger);
  const local = openLocalPorts(config, logger);
  const ports = adapt?.(local.ports) ?? local.ports;
  let dreamer: Dreamer | undefined = dreams === 'background' ? startBackground(config, logger) : undefined;
  const memory = createMemory({
    ...ports,
    dreamQueue: {
      receive: (hideSeconds) => ports.dreamQueue.receive(hideSeconds),
      send: async (ticket) => {
        await useSaver.now();
        await ports.dreamQueue.send(ticket);
        if (dreamer) return dreamer.wake();
        // With no server, nothing else would ever do this.
        local.purgeExpired();
        dreamer = startDreamer(memory, catchUp);
      },
    },
  });
  const catchUp = createCatchUp(memory);
  const useSaver = createUseSaver(memory, config.dataFolder);
  const afterWrite = async (): Promise<void> => {
    await catchUp();
    await embedMissing(memory, { forMs: EMBED_BEFORE_ANSWER_MS }).catch((error: unknown) =>
      logger.error('Could not store vectors. It will be tried again.', { cause: messageOf(error) }),
    );
  };
  const adminKey = config.apiKey ?? newSecret();
  const api = createApi({
    memory,
    adminKey,
    oidc: config.oidc,
    console: consoleFiles(CONSOLE, { gzip: true }),
    rateLimit: config.rateLimit,
    isShared,
    afterWrite,
    afterUse: useSaver.soon,
    jobWaitMs: JOB_WAIT_MS,
  });
  let restoreChecked: Promise<void> | undefined;
  const eraseRestored = async (): Promise<void> => {
    const replay = await replayAfterRestore(memory);
    if (replay) await awaitJob({ memory, jobWaitMs: Number.POSITIVE_INFINITY }, replay.tenant, replay.job);
  };
  const repeatErasures = (): Promise<void> => {
    restoreChecked ??= eraseRestored().catch((error: unknown) => {
      restoreChecked = undefined;
      throw error;
    });
    return restoreChecked;
  };
  return {
    fetch: async (request) => {
      await repeatErasures();
      return api.fetch(request);
    },
    repeatErasures,
    adminKey,
    memory,
    ready: async () => {
      await Promise.all([catchUp(), warmUp(memory)]);
    },
    finishIndexing: async (onProgress) => {
      await catchUp();
      await embedMissing(memory, { onProgress });
    },
    close: async () => {
      await dreamer?.stop();
      await useSaver.close();
      local.close();
    },
  };
}
