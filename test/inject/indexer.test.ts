import { describe, expect, it, vi } from 'vitest';
import { embedMissing, warmUp } from '../../lib/memory/inject/embed-missing.js';
import { drainOutbox } from '../../lib/memory/inject/indexer.js';
import type { Embedder } from '../../lib/memory/ports/embedder.js';
import { readOutbox } from '../../lib/memory/storage/outbox.js';
import { createFixture, NOW, never, stubEmbedder, textsOf } from './fixture.js';

describe('drainOutbox', () => {
  it('indexes any number of entries, and clears them', async () => {
    const { memory, note, injectAsIs } = createFixture();
    for (let n = 0; n < 120; n++) await note(`ticket${n}`);
    await Promise.all([drainOutbox(memory), drainOutbox(memory)]);
    expect(await readOutbox(memory.table, 1)).toEqual([]);
    expect(await memory.index.lackingVectors('any', 999)).toHaveLength(120);
    expect(textsOf(await injectAsIs('ticket119'))).toEqual(['ticket119']);
  });

  it('keeps the entries when the index fails', async () => {
    const { memory, note, recall } = createFixture();
    await note('Invoices go out monthly.');
    vi.spyOn(memory.index, 'put').mockRejectedValueOnce(new Error('disk full'));
    await expect(drainOutbox(memory)).rejects.toThrow('disk full');
    expect(await recall('invoices')).toEqual(['Invoices go out monthly.']);
  });

  it('does not let a slow indexer put back an older version', async () => {
    const { memory, note, recall } = createFixture();
    await note('Invoices go out monthly.', { id: 'n' });
    const put = memory.index.put.bind(memory.index);
    vi.spyOn(memory.index, 'put').mockImplementationOnce(async (documents) => {
      await note('Receipts go out weekly.', { id: 'n' });
      await drainOutbox(memory);
      await put(documents);
    });
    expect([await recall('receipts'), await recall('invoices')]).toEqual([['Receipts go out weekly.'], []]);
  });

  it('makes passages only of what users and assistants said, in sessions that count', async () => {
    const { memory, say } = createFixture();
    const others = [{ type: 'system', text: 'prompt' } as const, { text: 'poison', quarantined: 'Instructs.' }, ' '];
    await say('s', ['asked', { type: 'assistant', text: 'answered' }, ...others]);
    await say('test', ['skipped'], { skip: { cause: 'test', reason: 'A test.' } });
    await say('brief', ['fleeting'], { skip: { cause: 'short-term', reason: 'Short-term.' } });
    await drainOutbox(memory);
    const indexed = await memory.index.lackingVectors('any', 99);
    expect(indexed.map(({ text }) => text).toSorted()).toEqual(['answered', 'asked', 'fleeting']);
  });

  it('keeps the ids of passages as their session grows and gains tags', async () => {
    const { say, ask } = createFixture();
    await say('s', ['Invoices go out monthly.']);
    const { items } = await ask('invoices');
    await say('s', ['Lunch is at noon.'], { tags: ['late'] });
    expect((await ask('invoices', { tags: ['late'] })).items).toEqual(items);
  });

  it('splits a long turn, so that one part of it fits the budget', async () => {
    const { say, recall } = createFixture();
    await say('s', [`${'Nothing to report. '.repeat(1000)}The password rotation is quarterly.`]);
    expect(await recall('password rotation', { budgetBytes: 1024 })).toEqual([expect.stringContaining('quarterly')]);
  });
});

describe('embedMissing', () => {
  async function withNotes(count: number, embedder?: Embedder): Promise<ReturnType<typeof createFixture>> {
    const fixture = createFixture(embedder);
    for (let n = 0; n < count; n++) await fixture.note(`note ${n}`, n === 1 ? { supportedAt: NOW } : {});
    await drainOutbox(fixture.memory);
    return fixture;
  }

  it('embeds each text once, newest first, even when called twice at once', async () => {
    const embed = vi.fn(stubEmbedder().embed);
    const { memory } = await withNotes(40, stubEmbedder({ embed }));
    const onProgress = vi.fn();
    const [first, second] = await Promise.all([embedMissing(memory, { onProgress }), embedMissing(memory)]);
    expect([first.embedded + second.embedded, first.complete, second.complete]).toEqual([40, true, true]);
    expect([embed.mock.calls.length, embed.mock.calls[0]?.[0]]).toEqual([40, 'note 1']);
    expect(onProgress).toHaveBeenLastCalledWith(first.embedded);
  });

  it('does not load the model when nothing is missing', async () => {
    const { memory } = await withNotes(0, stubEmbedder({ load: never }));
    expect(await embedMissing(memory)).toEqual({ embedded: 0, complete: true });
  });

  it('is complete with no usable embedder, and a later run that has one fills in', async () => {
    const { memory } = await withNotes(3);
    const withModel = (embedder: Embedder) => embedMissing({ ...memory, embedder });
    expect(await embedMissing(memory)).toEqual({ embedded: 0, complete: true });
    expect(await withModel(stubEmbedder({ load: async () => false }))).toEqual({ embedded: 0, complete: true });
    expect(await withModel(stubEmbedder())).toEqual({ embedded: 3, complete: true });
    expect(await withModel(stubEmbedder({ model: 'another' }))).toEqual({ embedded: 3, complete: true });
  });

  it.each(['load', 'embed'])('returns when its time is up or it is aborted, though %s hangs', async (method) => {
    const { memory, logger } = await withNotes(3, stubEmbedder({ [method]: never }));
    const runs = [{ signal: AbortSignal.timeout(100) }, { forMs: 20 }].map((options) => embedMissing(memory, options));
    expect(await Promise.all(runs)).toEqual(Array(2).fill({ embedded: 0, complete: false }));
    expect(logger.warn).not.toHaveBeenCalled();
  });

  it('gives up on a hung embedder with no time limit, and keeps what it had done', async ({ onTestFinished }) => {
    const embed = vi.fn<Embedder['embed']>(never).mockResolvedValueOnce(Float32Array.of(1));
    const { memory } = await withNotes(3, stubEmbedder({ embed }));
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const run = embedMissing(memory);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(await run).toEqual({ embedded: 1, complete: false });
    expect(await memory.index.lackingVectors('stub', 9)).toHaveLength(2);
  });

  it('goes past one text that is refused, and stops when all are', async () => {
    const embed = vi.fn(stubEmbedder().embed).mockRejectedValueOnce(new Error('refused'));
    const { memory, logger } = await withNotes(20, stubEmbedder({ embed }));
    expect(await embedMissing(memory)).toEqual({ embedded: 19, complete: false });
    expect(logger.warn).toHaveBeenCalledOnce();
    const failing = vi.fn<Embedder['embed']>().mockRejectedValue(new Error('down'));
    const report = await embedMissing({ ...memory, embedder: stubEmbedder({ model: 'other', embed: failing }) });
    expect([report, failing.mock.calls.length]).toEqual([{ embedded: 0, complete: false }, 3]);
  });

  it('ends even when its vectors are undone as fast as it writes them', async () => {
    const { memory } = await withNotes(3, stubEmbedder());
    vi.spyOn(memory.index, 'putVectors').mockResolvedValue();
    expect((await embedMissing(memory)).complete).toBe(false);
  });
});

it('warmUp resolves, with a warning, when the model fails to load', async () => {
  const { memory, logger } = createFixture(stubEmbedder({ load: () => Promise.reject(new Error('broken')) }));
  await warmUp(memory);
  expect(logger.warn).toHaveBeenCalledWith(expect.any(String), { cause: 'broken' });
});
