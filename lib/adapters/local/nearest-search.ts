import { once } from '../../memory/once.js';
import { cosine, type NearestSearch } from './vector-set.js';

/** `usearch` is optional. Without it the answers are the same, and come from a plain loop. */
export const loadNearestSearch = once(
  (): Promise<NearestSearch> =>
    import('usearch').then(
      ({ exactSearch, MetricKind }): NearestSearch =>
        (vectors, probe, count) =>
          exactSearch(vectors, probe, probe.length, count, MetricKind.Cos, 1),
      () => searchByLoop,
    ),
);

export const searchByLoop: NearestSearch = (vectors, probe, count) => {
  const all = Array.from({ length: vectors.length / probe.length }, (_, key) => ({
    key,
    distance: 1 - cosine(vectors.subarray(key * probe.length, (key + 1) * probe.length), probe),
  }));
  const nearest = all.sort((a, b) => a.distance - b.distance).slice(0, count);
  return { keys: nearest.map(({ key }) => key), distances: nearest.map(({ distance }) => distance) };
};
