const INT8_MAX = 127;
const FIRST_CAPACITY = 16;

export interface Neighbour {
  readonly row: number;
  readonly distance: number;
}

/** Exact search by cosine: the positions in `vectors` of the nearest, with their distances. */
export type NearestSearch = (
  vectors: Int8Array,
  probe: Int8Array,
  count: number,
) => { readonly keys: ArrayLike<number | bigint>; readonly distances: ArrayLike<number> };

/** A cosine does not depend on length, so each vector is stretched to use all eight bits. */
export function quantize(vector: Float32Array): Int8Array {
  let largest = Number.MIN_VALUE;
  for (const value of vector) largest = Math.max(largest, Math.abs(value));
  const quantized = new Int8Array(vector.length);
  for (let n = 0; n < vector.length; n++) quantized[n] = Math.round(((vector[n] as number) / largest) * INT8_MAX);
  return quantized;
}

export function cosine(first: Int8Array, second: Int8Array): number {
  let product = 0;
  let firstSquared = 0;
  let secondSquared = 0;
  for (let n = 0; n < first.length; n++) {
    const a = first[n] as number;
    const b = second[n] as number;
    product += a * b;
    firstSquared += a * a;
    secondSquared += b * b;
  }
  return product / (Math.sqrt(firstSquared * secondSquared) || 1);
}

/** Vectors of one model, side by side in memory as SIMD search needs them. */
export class VectorSet {
  private vectors = new Int8Array(0);
  private readonly rows: number[] = [];
  private readonly slots = new Map<number, number>();

  constructor(private readonly dimensions: number) {}

  get bytes(): number {
    return this.vectors.length;
  }

  set(row: number, vector: Int8Array): void {
    const slot = this.slots.get(row) ?? this.rows.push(row) - 1;
    this.slots.set(row, slot);
    if (this.rows.length * this.dimensions > this.vectors.length) {
      const grown = new Int8Array(Math.max(FIRST_CAPACITY, 2 * slot) * this.dimensions);
      grown.set(this.vectors);
      this.vectors = grown;
    }
    this.vectors.set(vector, slot * this.dimensions);
  }

  delete(row: number): void {
    const slot = this.slots.get(row);
    if (slot === undefined) return;
    this.slots.delete(row);
    const last = this.rows.pop() as number;
    if (last === row) return;
    this.vectors.set(this.at(this.rows.length), slot * this.dimensions);
    this.rows[slot] = last;
    this.slots.set(last, slot);
  }

  nearest(search: NearestSearch, probe: Int8Array, limit: number, among?: ReadonlySet<number>): Neighbour[] {
    if (among) return this.subset(among).nearest(search, probe, limit);
    const count = Math.min(limit, this.rows.length);
    if (count === 0) return [];
    const { keys, distances } = search(this.vectors.subarray(0, this.rows.length * this.dimensions), probe, count);
    return Array.from(keys, (slot, place) => ({
      row: this.rows[Number(slot)] as number,
      distance: distances[place] as number,
    }));
  }

  cosine(row: number, probe: Int8Array): number | undefined {
    const slot = this.slots.get(row);
    return slot === undefined ? undefined : cosine(this.at(slot), probe);
  }

  private subset(rows: ReadonlySet<number>): VectorSet {
    const subset = new VectorSet(this.dimensions);
    for (const row of rows) {
      const slot = this.slots.get(row);
      if (slot !== undefined) subset.set(row, this.at(slot));
    }
    return subset;
  }

  private at(slot: number): Int8Array {
    return this.vectors.subarray(slot * this.dimensions, (slot + 1) * this.dimensions);
  }
}
