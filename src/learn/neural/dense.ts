import { largestMagnitude } from "../model-file.ts";
import type { Network } from "./network.ts";

/** Inputs are rounded to 1/512 and weights to 11 bits, so that sums stay far inside int32. */
const INPUT_SCALE = 512;
const WEIGHT_LIMIT = 1023;

/** y[rows][outputs] = x[rows][inputs] W + b. Both sizes are multiples of 8. */
export class Dense {
  /** [inputs][outputs] */
  private readonly weights: number;
  readonly bias: number;
  /** [outputs][inputs], for `backward`. */
  private transposed = 0;
  private transposedAt = -1;
  /** int16 weights as `multiplyIntegers` wants them, and room for the rounded input. */
  private readonly packed: number;
  private readonly rounded: number;
  private packedAt = -1;
  private packedScale = 0;

  /** With `stride` below `inputs`, the input rows overlap: that is a convolution. */
  constructor(
    private readonly network: Network,
    readonly inputs: number,
    readonly outputs: number,
    maxRows: number,
    private readonly stride: number = inputs,
    gain = 1,
  ) {
    this.weights = network.allocateWeights(inputs * outputs, gain / Math.sqrt(inputs));
    this.bias = network.allocateWeights(outputs, 0);
    this.packed = network.heap.allocate(2 * inputs * outputs);
    this.rounded = network.heap.allocate(2 * (maxRows * stride + inputs));
  }

  /** `y` needs one row to spare. */
  forward(y: number, x: number, rows: number): void {
    const { inputs, outputs, stride, network } = this;
    const kernels = network.kernels;
    if (network.training) {
      for (let r = 0; r < rows; r++) kernels.copy(y + 4 * r * outputs, this.bias, outputs);
      kernels.multiplyAdd(x, stride, 1, this.weights, y, outputs, rows, inputs, outputs);
      return;
    }
    if (this.packedAt !== network.version) this.pack();
    kernels.quantise(this.rounded, x, INPUT_SCALE, (rows - 1) * stride + inputs);
    kernels.multiplyIntegers(this.rounded, stride, this.packed, this.packedScale, this.bias, y, rows, inputs, outputs);
  }

  /** Gathers the gradient of the weights, and adds the input's to `dx` unless that is 0. */
  backward(dx: number, x: number, dy: number, rows: number): void {
    const { inputs, outputs, stride, network } = this;
    const kernels = network.kernels;
    const dBias = network.gradientOf(this.bias);
    kernels.multiplyAdd(x, 1, stride, dy, network.gradientOf(this.weights), outputs, inputs, rows, outputs);
    for (let r = 0; r < rows; r++) kernels.add(dBias, dBias, dy + 4 * r * outputs, outputs);
    if (dx === 0) return;
    if (this.transposedAt !== network.version) this.transpose();
    kernels.multiplyAdd(dy, outputs, 1, this.transposed, dx, stride, rows, outputs, inputs);
  }

  private transpose(): void {
    const { inputs, outputs, network } = this;
    this.transposed ||= network.heap.allocateFloats(inputs * outputs);
    const from = network.heap.floats(this.weights, inputs * outputs);
    const to = network.heap.floats(this.transposed, inputs * outputs);
    for (let i = 0; i < inputs; i++) for (let j = 0; j < outputs; j++) to[j * inputs + i] = from[i * outputs + j];
    this.transposedAt = network.version;
  }

  private pack(): void {
    const { inputs, outputs, network } = this;
    const weights = network.heap.floats(this.weights, inputs * outputs);
    const scale = WEIGHT_LIMIT / largestMagnitude(weights);
    const packed = network.heap.i16;
    let at = this.packed / 2;
    for (let panel = 0; panel < outputs; panel += 8) {
      for (let i = 0; i < inputs; i += 2) {
        for (let from = i * outputs + panel, end = from + 8; from < end; from++) {
          packed[at++] = Math.round(scale * weights[from]);
          packed[at++] = Math.round(scale * weights[from + outputs]);
        }
      }
    }
    this.packedScale = 1 / (scale * INPUT_SCALE);
    this.packedAt = network.version;
  }
}
