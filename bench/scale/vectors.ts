import type { Memory } from '../../lib/memory/memory.js';
import type { Embedder } from '../../lib/memory/ports/embedder.js';

const VECTORS_A_WRITE = 2000;

const embedded = new Map<string, Float32Array>();

/**
 * Gives every document a vector. A text that `partsOf` splits gets the mean of its parts' vectors, weighted by their
 * lengths, so that the model runs once for each part and not for each of their many combinations.
 */
export async function fillVectors(memory: Memory, partsOf: (text: string) => readonly string[]): Promise<void> {
  const { embedder, index } = memory;
  if (!embedder || !(await embedder.load())) throw new Error('The benchmark needs the embedding model.');
  for (;;) {
    const lacking = await index.lackingVectors(embedder.model, VECTORS_A_WRITE);
    if (lacking.length === 0) return;
    const vectors = [];
    for (const { id, text } of lacking) {
      vectors.push({ id, text, model: embedder.model, vector: await meanVector(embedder, partsOf(text)) });
    }
    await index.putVectors(vectors);
  }
}

async function meanVector(embedder: Embedder, parts: readonly string[]): Promise<Float32Array> {
  let sum: Float32Array = new Float32Array();
  for (const part of parts) {
    const vector = embedded.get(part) ?? (await embedder.embed(part));
    embedded.set(part, vector);
    const earlier = sum;
    sum = vector.map((value, n) => value * part.length + (earlier[n] ?? 0));
  }
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}
