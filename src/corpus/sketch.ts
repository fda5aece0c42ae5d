/**
 * Counts by hash in a fixed table (a count-min sketch of one row). It finds which items are frequent enough to be
 * counted exactly, without ever holding the rare ones, and it does not depend on the order of counting.
 */
export function newSketch(shards: number): Int32Array {
  return new Int32Array(2 ** Math.min(23, 14 + Math.ceil(Math.log2(4 * shards))));
}

/** A bit for each cell of a sketch: whether it is among the `limit` fullest, with a count of at least `least`. */
export function frequentCells(sketch: Int32Array, limit: number, least: number): { bits: Uint8Array; floor: number } {
  const histogram = new Int32Array(1 << 16);
  for (let i = 0; i < sketch.length; i++) histogram[Math.min(sketch[i], histogram.length - 1)]++;
  let floor = histogram.length;
  for (let kept = 0; floor > least && kept + histogram[floor - 1] <= limit;) kept += histogram[--floor];
  const bits = new Uint8Array(sketch.length / 8);
  for (let i = 0; i < sketch.length; i++) if (sketch[i] >= floor) bits[i >> 3] |= 1 << (i & 7);
  return { bits, floor };
}

export function isFrequent(bits: Uint8Array, hash: number): boolean {
  return (bits[(hash >> 3) & (bits.length - 1)] & (1 << (hash & 7))) !== 0;
}

export function addInto<A extends Int32Array | Float64Array>(sum: A, part: A): A {
  for (let i = 0; i < sum.length; i++) sum[i] += part[i];
  return sum;
}

export function addCount<K>(counts: Map<K, number>, key: K, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

export function addCounts<K>(sum: Map<K, number>, part: Map<K, number>): Map<K, number> {
  for (const [key, count] of part) addCount(sum, key, count);
  return sum;
}
