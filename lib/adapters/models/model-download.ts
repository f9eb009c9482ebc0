import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { withPatience } from '../../memory/inject/patience.js';
import type { Logger } from '../../memory/ports/logger.js';
import { type HubModel, TOKENIZER_FILES, WEIGHTS_FILES, weightsIn } from './model-source.js';

const DEFAULT_HUB_URL = 'https://huggingface.co';
/** A slow line may take as long as it needs. A silent one is given up on. */
const SILENCE_MS = 5000;

export interface Download {
  readonly model: HubModel;
  readonly folder: string;
  /** Default: Hugging Face itself. */
  readonly hubUrl?: string;
  readonly logger: Logger;
}

class NotOnHub extends Error {}

/** Fetches the files that the folder lacks, or that do not match their checksums. */
export async function ensureDownloaded(download: Download): Promise<void> {
  const { model, folder, logger } = download;
  const missing: string[] = [];
  for (const file of model.checksums ? Object.keys(model.checksums) : TOKENIZER_FILES) {
    if (!(await isIntact(join(folder, file), model.checksums?.[file]))) missing.push(file);
  }
  const lacksWeights = !model.checksums && !weightsIn(folder);
  if (missing.length === 0 && !lacksWeights) return;
  logger.info('Downloading the embedding model. This happens once.', { model: model.name, folder });
  for (const file of missing) await fetchFile(download, file);
  if (lacksWeights) await fetchAnyWeights(download);
}

async function fetchAnyWeights(download: Download): Promise<void> {
  for (const file of WEIGHTS_FILES) {
    try {
      return await fetchFile(download, file);
    } catch (error) {
      if (!(error instanceof NotOnHub)) throw error;
    }
  }
  throw new Error(`it has no ONNX weights (${WEIGHTS_FILES.join(', ')})`);
}

async function fetchFile({ model, folder, hubUrl }: Download, file: string): Promise<void> {
  const hub = (hubUrl || DEFAULT_HUB_URL).replace(/\/+$/, '');
  const bytes = await fetchBytes(`${hub}/${model.name}/resolve/${model.revision}/${file}`, file);
  const checksum = model.checksums?.[file];
  if (checksum && sha256(bytes) !== checksum) throw new Error(`${file} does not match its checksum`);
  // A proxy's sign-in page must not be kept as if it were the model.
  if (bytes.subarray(0, 100).toString().trimStart().startsWith('<')) throw new Error(`${file} came as a web page`);
  await writeAtomically(join(folder, file), bytes);
}

async function fetchBytes(url: string, file: string): Promise<Buffer> {
  const connection = new AbortController();
  try {
    const response = await withPatience(SILENCE_MS, () => fetch(url, { signal: connection.signal }));
    if (response.status === 404) throw new NotOnHub(`${file} was not found`);
    if (!response.ok || !response.body) throw new Error(`${file} was refused with HTTP ${response.status}`);
    const reader = response.body.getReader();
    const parts: Uint8Array[] = [];
    for (;;) {
      const { done, value } = await withPatience(SILENCE_MS, () => reader.read());
      if (done) return Buffer.concat(parts);
      parts.push(value);
    }
  } finally {
    connection.abort();
  }
}

/** Another process may be writing the same file, or reading it. Each sees a whole one or none. */
async function writeAtomically(path: string, bytes: Uint8Array): Promise<void> {
  const draft = `${path}.${randomUUID()}.part`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function isIntact(path: string, checksum: string | undefined): Promise<boolean> {
  return existsSync(path) && (!checksum || sha256(await readFile(path)) === checksum);
}

function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}
