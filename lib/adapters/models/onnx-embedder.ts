import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../memory/errors.js';
import { once } from '../../memory/once.js';
import type { Embedder } from '../../memory/ports/embedder.js';
import type { Logger } from '../../memory/ports/logger.js';
import { DEFAULT_SIMILARITY_FLOOR } from './embedding.js';
import { ensureDownloaded } from './model-download.js';
import { DEFAULT_EMBEDDING_MODEL, type ModelSource, sourceOf } from './model-source.js';
import { type EmbedText, openModel } from './onnx-model.js';

export interface OnnxEmbedderOptions {
  /** `owner/name` on Hugging Face, or a folder. */
  readonly model: string;
  /** Where downloaded models are kept. */
  readonly cacheFolder: string;
  /** Default: Hugging Face itself. */
  readonly hubUrl?: string;
  /** Default: 0.3. */
  readonly similarityFloor?: number;
  readonly logger: Logger;
}

/** A sentence model that runs in this process. Nothing is fetched or loaded before the first use. */
export function createOnnxEmbedder(options: OnnxEmbedderOptions): Embedder {
  const source = sourceOf(options.model, options.cacheFolder);
  const loaded = once(() => load(source, options).catch((error: unknown) => warnUnavailable(options, error)));
  return {
    model: source.id,
    similarityFloor: options.similarityFloor ?? DEFAULT_SIMILARITY_FLOOR,
    understands: (text) => options.model !== DEFAULT_EMBEDDING_MODEL || isMostlyLatin(text),
    load: async () => (await loaded()) !== undefined,
    async embed(text, signal) {
      const embedText = await loaded();
      if (!embedText) throw new Error(`The embedding model ${options.model} is not available.`);
      // The model holds the thread while it runs, so let requests in between texts.
      await nextTurn();
      signal?.throwIfAborted();
      return embedText(text);
    },
  };
}

async function load({ folder, hub }: ModelSource, { hubUrl, logger }: OnnxEmbedderOptions): Promise<EmbedText> {
  // Otherwise the runtime keeps a device id and reports its use to Microsoft. It reads this once, as it starts.
  process.env.ORT_DISABLE_TELEMETRY ||= '1';
  const runtime = await import('onnxruntime-node').catch((cause: unknown) => {
    throw new Error('the optional package onnxruntime-node is missing, or does not run here', { cause });
  });
  if (hub) await ensureDownloaded({ model: hub, folder, hubUrl, logger });
  const embedText = await openModel(runtime, folder);
  // A model that opens but cannot embed is found out now, once.
  await embedText('ready');
  return embedText;
}

/** The default model was trained on English. */
function isMostlyLatin(text: string): boolean {
  return 2 * (text.match(/\p{sc=Latin}/gu)?.length ?? 0) > (text.match(/\p{L}/gu)?.length ?? 0);
}

function warnUnavailable({ model, logger }: OnnxEmbedderOptions, error: unknown): undefined {
  const inner = error instanceof Error && error.cause ? ` (${messageOf(error.cause).split('\n')[0]})` : '';
  logger.warn(
    'The embedding model is not available, so Somni searches by keyword. ' +
      'Set SOMNI_EMBEDDER to a Hugging Face name, to a folder that holds a model, or to none.',
    { model, cause: messageOf(error) + inner },
  );
}
