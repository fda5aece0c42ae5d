import { mix } from "../learn/hashing.ts";
import { grown } from "../text/arrays.ts";

/** A table as plain data, which can cross between threads. Row r is the pair `keys[2r], keys[2r + 1]`. */
export interface PairData {
  width: number;
  keys: Int32Array;
  /** [rows][width]. Whole numbers only, so that sums do not depend on their order. */
  values: Float64Array;
}

/** Rows of counts, found by a pair of integers. */
export class PairTable {
  size = 0;
  keys: Int32Array = new Int32Array(64);
  values: Float64Array = new Float64Array(0);
  /** Open addressing: a row plus one. */
  private slots = new Int32Array(64);

  constructor(readonly width: number) {}

  /** Rows keep their numbers. */
  static from(data: PairData): PairTable {
    const table = new PairTable(data.width);
    table.slots = new Int32Array(2 ** Math.ceil(Math.log2(data.keys.length + 64)));
    table.absorb(data);
    return table;
  }

  clear(): void {
    this.size = 0;
    this.slots.fill(0);
    this.values.fill(0);
  }

  /** -1 if absent. */
  find(a: number, b: number): number {
    return this.slots[this.slotOf(a, b)] - 1;
  }

  /** The pair's row, which is added if absent. */
  row(a: number, b: number): number {
    const slot = this.slotOf(a, b);
    if (this.slots[slot] > 0) return this.slots[slot] - 1;
    const row = this.size++;
    this.keys = grown(this.keys, 2 * this.size);
    this.values = grown(this.values, this.width * this.size);
    this.keys[2 * row] = a;
    this.keys[2 * row + 1] = b;
    this.slots[slot] = row + 1;
    if (2 * this.size > this.slots.length) {
      this.slots = new Int32Array(2 * this.slots.length);
      for (let r = 0; r < this.size; r++) this.slots[this.slotOf(this.keys[2 * r], this.keys[2 * r + 1])] = r + 1;
    }
    return row;
  }

  add(a: number, b: number, column: number, amount: number): void {
    const row = this.row(a, b);
    this.values[row * this.width + column] += amount;
  }

  absorb({ keys, values, width }: PairData): this {
    for (let r = 0; 2 * r < keys.length; r++) {
      const row = this.row(keys[2 * r], keys[2 * r + 1]);
      for (let c = 0; c < width; c++) this.values[row * width + c] += values[r * width + c];
    }
    return this;
  }

  data(): PairData {
    return {
      width: this.width,
      keys: this.keys.slice(0, 2 * this.size),
      values: this.values.slice(0, this.width * this.size),
    };
  }

  private slotOf(a: number, b: number): number {
    const { slots, keys } = this;
    const mask = slots.length - 1;
    let slot = mix(mix(0, a), b) & mask;
    while (slots[slot] > 0 && (keys[2 * slots[slot] - 2] !== a || keys[2 * slots[slot] - 1] !== b))
      slot = (slot + 1) & mask;
    return slot;
  }
}

/** In order of their keys. */
export function rowsOf(data: PairData): [a: number, b: number, counts: Float64Array][] {
  const { width, keys, values } = data;
  const order = new Int32Array(keys.length / 2)
    .map((_, r) => r)
    .sort((r, s) => keys[2 * r] - keys[2 * s] || keys[2 * r + 1] - keys[2 * s + 1]);
  return Array.from(order, (r) => [keys[2 * r], keys[2 * r + 1], values.subarray(r * width, (r + 1) * width)]);
}

export function mergePairs(a: PairData, b: PairData): PairData {
  return PairTable.from(a).absorb(b).data();
}

/** Pairs as [pairs][2], in order. Their members must lie below 2^26. */
export function sortedKeys(keys: Int32Array): Int32Array {
  const packed = new Float64Array(keys.length / 2);
  for (let r = 0; r < packed.length; r++) packed[r] = keys[2 * r] * 2 ** 26 + keys[2 * r + 1];
  packed.sort();
  return keys.map((_, i) => (i & 1 ? packed[i >> 1] % 2 ** 26 : packed[i >> 1] / 2 ** 26));
}
