import { largestMagnitude, toBytes } from "../model-file.ts";
import { Dense } from "./dense.ts";
import { MAX_ROWS, type Network } from "./network.ts";

/** What is known of an item out of context. */
export interface Item {
  /** Hashes, each of which has a learned row. */
  features: number[];
  /** Fixed, pretrained values; 32 stands for one standard deviation. */
  vector: Int8Array;
}

export interface StoredTable {
  /** [rows][width] */
  values: Int8Array;
  scale: number;
}

/** An item's input row: the sum of its features' rows, plus a projection of its pretrained vector. */
export class Embedding {
  private readonly projection: Dense;
  /** [MAX_ROWS][vectorWidth] */
  private readonly vectors: number;
  private readonly raw: number;
  /** The stored table's bytes. */
  private readonly bytes: number;
  /** [rows][width] floats; 0 until training starts, as reading needs only the stored bytes. */
  private table = 0;
  /** [rows]: AdaGrad's sums of squared gradients. */
  private squares = new Float32Array(0);
  /** The items last embedded, less the features dropped. */
  private used: number[][] = [];

  /** `rows` is a power of two. */
  constructor(
    private readonly network: Network,
    private readonly width: number,
    private readonly rows: number,
    private readonly vectorWidth: number,
    private readonly stored?: StoredTable,
  ) {
    this.projection = new Dense(network, vectorWidth, width, MAX_ROWS);
    this.vectors = network.heap.allocateFloats(MAX_ROWS * vectorWidth);
    this.raw = network.heap.allocate(vectorWidth);
    this.bytes = network.heap.allocate(stored?.values.length ?? 0);
    if (stored) {
      network.heap.i8.set(stored.values, this.bytes);
      this.stored = { ...stored, values: network.heap.i8.subarray(this.bytes, this.bytes + stored.values.length) };
    }
  }

  /** Writes [items][width] at `y`, which needs a row to spare. While training, a share `dropped` of the features is left out. */
  forward(y: number, items: Item[], dropped = 0): void {
    const { network, width, vectorWidth, stored } = this;
    const { kernels, heap } = network;
    if (!this.table && (network.training || !stored)) this.unpackTable();
    kernels.zero(this.vectors, items.length * vectorWidth);
    for (let t = 0; t < items.length; t++) {
      heap.i8.set(items[t].vector, this.raw);
      kernels.addScaledBytes(this.vectors + 4 * t * vectorWidth, this.raw, 1 / 32, vectorWidth);
    }
    this.projection.forward(y, this.vectors, items.length);
    this.used = items.map(({ features }) =>
      dropped ? features.filter(() => network.random.next() >= dropped) : features,
    );
    for (let t = 0; t < items.length; t++) {
      for (const feature of this.used[t]) {
        const row = (feature & (this.rows - 1)) * width;
        if (this.table) kernels.addScaled(y + 4 * t * width, this.table + 4 * row, 1, width);
        else if (stored) kernels.addScaledBytes(y + 4 * t * width, this.bytes + row, stored.scale, width);
      }
    }
  }

  /** Rows are few for each item, so they are updated at once, by AdaGrad with one sum a row (Duchi et al. 2011). */
  backward(dy: number, rate: number): void {
    const { width, squares, used } = this;
    const kernels = this.network.kernels;
    this.projection.backward(0, this.vectors, dy, used.length);
    for (let t = 0; t < used.length; t++) {
      const gradient = dy + 4 * t * width;
      const square = kernels.dot(gradient, gradient, width) / width;
      for (const feature of used[t]) {
        const row = feature & (this.rows - 1);
        squares[row] += square;
        kernels.addScaled(this.table + 4 * row * width, gradient, -rate / Math.sqrt(squares[row]), width);
      }
    }
  }

  store(): StoredTable {
    if (!this.table && this.stored) return this.stored;
    const values = this.network.heap.floats(this.table, this.rows * this.width);
    const limit = largestMagnitude(values);
    return { values: toBytes(values, limit), scale: limit / 127 };
  }

  private unpackTable(): void {
    const { heap } = this.network;
    this.table = heap.allocateFloats(this.rows * this.width);
    // Starting above zero keeps a word seen once from getting a full-sized step.
    this.squares = new Float32Array(this.rows).fill(0.02);
    if (this.stored)
      this.network.kernels.addScaledBytes(this.table, this.bytes, this.stored.scale, this.rows * this.width);
  }
}
