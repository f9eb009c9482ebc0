import { sourceOf, weightsIn } from '../../adapters/models/model-source.js';
import type { Digest } from '../../memory/inject/digest.js';
import type { Injection } from '../../memory/inject/injection.js';
import type { Logger } from '../../memory/ports/logger.js';
import type { Config } from '../../runtime/config.js';
import type { ApiClient } from '../api-client.js';
import { holdsData } from '../data-folder.js';
import { readSettings } from '../settings.js';
import { withMemory } from './open-memory.js';
import { MAX_CONTEXT_CHARACTERS } from './payload.js';
import type { Target } from './target.js';

export interface Question {
  readonly space: string;
  readonly session: string;
  readonly exclude: readonly string[];
  /** Without one, the answer is the digest. */
  readonly task?: string;
  readonly excludeSession?: boolean;
}

export interface Recalled {
  readonly context: string;
  readonly items: readonly string[];
}

const NOTHING: Recalled = { context: '', items: [] };

/** Replies before it closes the folder, so that the prompt does not wait for the records of use. */
export async function recall(
  target: Target,
  logger: Logger,
  question: Question,
  reply: (recalled: Recalled) => void,
): Promise<void> {
  const config = await readSettings(target.data);
  if (!config.url && !holdsData(config.dataFolder)) return reply(NOTHING);
  await withMemory(withoutDownload(config), logger, async ({ api }) => {
    const { user } = target;
    if (question.task === undefined) return reply(await unseenDigest(api, question, user));
    const { context, items } = await api.post<Injection>('/v1/inject', { ...question, user });
    reply({ context, items: items.map(({ id }) => id) });
  });
}

/** Until a capture has fetched the embedding model, a prompt is answered by keyword. */
function withoutDownload(config: Config): Config {
  const { embedder } = config;
  if (embedder?.provider !== 'onnx') return config;
  const { hub, folder } = sourceOf(embedder.model, embedder.cacheFolder);
  return hub && !weightsIn(folder) ? { ...config, embedder: undefined } : config;
}

async function unseenDigest(api: ApiClient, { space, exclude }: Question, user?: string): Promise<Recalled> {
  // No text has more characters than bytes.
  const { context, notes } = await api.get<Digest>('/v1/digest', { space, user, budgetBytes: MAX_CONTEXT_CHARACTERS });
  const seen = new Set(exclude);
  const items = notes.filter((note) => !seen.has(note));
  if (items.length === 0) return NOTHING;
  // The page has one line for each of `notes`, in their order.
  let next = 0;
  const lines = context.split('\n').filter((line) => !line.startsWith('- ') || !seen.has(notes[next++] ?? ''));
  return {
    context: lines
      .join('\n')
      .replace(/^## .*\n(?!- )/gm, '')
      .replace(/^# .*\n(?!## )/gm, ''),
    items,
  };
}
