import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DEFAULT_EMBEDDING_MODEL, sourceOf } from '../../lib/adapters/models/model-source.js';
import { createOnnxEmbedder } from '../../lib/adapters/models/onnx-embedder.js';
import { embedderContract } from '../contracts/embedder.js';
import { MODEL_CACHE, realEmbedder } from '../support/real-embedder.js';
import { tempFolder } from '../support/temp-folder.js';

const REAL_FOLDER = sourceOf(DEFAULT_EMBEDDING_MODEL, MODEL_CACHE).folder;
const WEIGHTS = 'onnx/model_quantized.onnx';

type Answer = (response: ServerResponse, file: string) => void;
const realFiles: Answer = (response, file) => response.end(readFileSync(join(REAL_FOLDER, file)));

/** A hub on the loopback address, and an empty cache. */
async function setUp(answer: Answer) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const file = request.url?.split('/').slice(5).join('/') ?? '';
    requests.push(file);
    answer(response, file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const hubUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const cacheFolder = tempFolder();
  const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  return {
    requests,
    logger,
    cacheFolder,
    create: (model = DEFAULT_EMBEDDING_MODEL) => createOnnxEmbedder({ model, cacheFolder, hubUrl, logger }),
    cached: () =>
      readdirSync(cacheFolder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ name }) => name)
        .toSorted(),
  };
}

describe('the default model', () => {
  embedderContract(realEmbedder);

  it('owns up to the scripts that it cannot read', async () => {
    const { create } = await setUp(realFiles);
    expect(['Deploy to 東京', '東京にdeployしてください'].map((text) => create().understands?.(text))).toEqual([
      true,
      false,
    ]);
  });
});

describe('fetching', () => {
  it('starts at first use, says so, and happens once', async (context) => {
    await realEmbedder(context);
    const { create, requests, logger } = await setUp(realFiles);
    const embedder = create();
    expect(requests).toEqual([]);
    await Promise.all([embedder.embed('one'), embedder.embed('two')]);
    expect(await create().load()).toBe(true);
    expect(requests).toEqual(['tokenizer.json', 'tokenizer_config.json', WEIGHTS]);
    expect(logger.info).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Downloading'), expect.anything());
  });

  it('lets two embedders fill one cache at once', async (context) => {
    await realEmbedder(context);
    const { create, cached } = await setUp(realFiles);
    expect(await Promise.all([create().load(), create().load()])).toEqual([true, true]);
    expect(cached()).toEqual(['model_quantized.onnx', 'tokenizer.json', 'tokenizer_config.json']);
  });

  it('replaces a cached file that is damaged', async (context) => {
    await realEmbedder(context);
    const { create, requests, cacheFolder } = await setUp(realFiles);
    const { folder } = sourceOf(DEFAULT_EMBEDDING_MODEL, cacheFolder);
    cpSync(REAL_FOLDER, folder, { recursive: true });
    writeFileSync(join(folder, WEIGHTS), 'cut short');
    expect(await create().load()).toBe(true);
    expect(requests).toEqual([WEIGHTS]);
  });

  it('takes plain weights from a model that has no quantized ones', async (context) => {
    await realEmbedder(context);
    const { create } = await setUp((response, file) =>
      file === WEIGHTS ? response.writeHead(404).end() : realFiles(response, file.replace('onnx/model.onnx', WEIGHTS)),
    );
    expect(await create('someone/other-model').embed('text')).toHaveLength(384);
  });

  it.each<[string, Answer, string, string?]>([
    ['refuses', (response) => response.writeHead(403).end(), 'HTTP 403'],
    ['sends other bytes', (response) => response.end('{}'), 'checksum'],
    ['sends a sign-in page', (response) => response.end('<html>'), 'web page', 'someone/other-model'],
    ['drops the connection', (response) => response.destroy(), 'fetch failed'],
    ['never answers', () => undefined, 'No answer'],
    ['stalls halfway', (response) => response.write('{'), 'No answer'],
  ])('warns once and keeps nothing when the hub %s', async (_, answer, cause, model) => {
    const { create, logger, cached, requests } = await setUp(answer);
    const embedder = create(model);
    expect([await embedder.load(), await embedder.load()]).toEqual([false, false]);
    await expect(embedder.embed('text')).rejects.toThrow('not available');
    expect(logger.warn).toHaveBeenCalledExactlyOnceWith(
      expect.stringContaining('SOMNI_EMBEDDER'),
      expect.objectContaining({ cause: expect.stringContaining(cause) }),
    );
    expect([cached(), requests.length]).toEqual([[], 1]);
  });
});

describe('a folder', () => {
  it('is read with no request, and gets a new name when its weights change', async (context) => {
    const real = await realEmbedder(context);
    const { create, requests } = await setUp(realFiles);
    const folder = tempFolder();
    cpSync(REAL_FOLDER, folder, { recursive: true });
    const embedder = create(folder);
    expect(await embedder.embed('text')).toEqual(await real.embed('text'));
    expect([create(folder).model, requests]).toEqual([embedder.model, []]);
    utimesSync(join(folder, WEIGHTS), 1, 1);
    expect(create(folder).model).not.toBe(embedder.model);
  });

  it('is named in the warning when it holds no model', async () => {
    const { create, logger, cacheFolder } = await setUp(realFiles);
    expect(await create(cacheFolder).load()).toBe(false);
    expect(logger.warn.mock.calls[0]?.[1].cause).toContain(`${cacheFolder} holds none of`);
  });
});
