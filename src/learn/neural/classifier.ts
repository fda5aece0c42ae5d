import { Dense } from "./dense.ts";
import type { Network } from "./network.ts";

/** Scores for each class from one rectified hidden layer. */
export class Classifier {
  /** [rows][hidden]: the caller fills it, and finds its gradient in `dHidden` after `backward`. */
  readonly hidden: number;
  readonly dHidden: number;
  /** [rows][classes]. Before `backward`, the caller replaces the scores by their gradient. */
  readonly scores: Float32Array;
  private readonly active: number;
  private readonly output: Dense;

  constructor(
    private readonly network: Network,
    readonly width: number,
    readonly classes: number,
    maxRows: number,
  ) {
    const heap = network.heap;
    this.output = new Dense(network, width, classes, maxRows);
    [this.hidden, this.dHidden, this.active] = [0, 0, 0].map(() => heap.allocateFloats((maxRows + 1) * width));
    this.scores = heap.floats(heap.allocateFloats((maxRows + 1) * classes), (maxRows + 1) * classes);
  }

  /** Scores rows `first` up to `first + rows`. */
  forward(first: number, rows: number): void {
    const { width, network } = this;
    const active = this.active + 4 * first * width;
    network.kernels.zero(active, rows * width);
    network.kernels.addRectified(active, this.hidden + 4 * first * width, rows * width);
    this.output.forward(this.scores.byteOffset + 4 * first * this.classes, active, rows);
  }

  backward(rows: number): void {
    const kernels = this.network.kernels;
    kernels.zero(this.dHidden, rows * this.width);
    this.output.backward(this.dHidden, this.active, this.scores.byteOffset, rows);
    kernels.rectifyBackward(this.dHidden, this.hidden, this.dHidden, rows * this.width);
  }
}

/** Turns `values[from]` up to `values[to]` into chances, in place. */
export function softmax(values: Float32Array, from: number, to: number): void {
  let top = values[from];
  for (let i = from + 1; i < to; i++) top = Math.max(top, values[i]);
  let total = 0;
  for (let i = from; i < to; i++) {
    // The floor keeps gradients out of the slow denormal range.
    values[i] = Math.exp(Math.max(-25, values[i] - top));
    total += values[i];
  }
  for (let i = from; i < to; i++) values[i] /= total;
}

export function sigmoid(x: number): number {
  return 1 / (1 + Math.exp(-x));
}
