import { Dense } from "./dense.ts";
import { MAX_ROWS, type Network } from "./network.ts";

/** A block's input after normalising, [1 + rows + 1][width] with a zero row at each end, and what made it. */
interface Normalised {
  values: number;
  factors: number;
}

interface Block {
  isScan: boolean;
  dense: Dense;
  input: Normalised;
  /** [rows][dense.outputs], before the activation. */
  scores: number;
  /** [rows][width]: a scan's states. */
  states: number;
  mask: number;
}

/**
 * Puts each position of a sequence in context, through residual blocks named by letters:
 * "c" is a convolution three wide, and "s" a gated scan in both directions, which sees any distance.
 */
export class Encoder {
  /** [rows][width]: the caller fills it; the blocks add to it. */
  readonly input: number;
  /** [rows][width] */
  readonly output: number;
  /** [rows][width]: the caller adds the gradient of `output`; `backward` leaves that of `input` in `dInput`. */
  readonly dOutput: number;
  readonly dInput: number;
  private readonly blocks: Block[];
  private readonly last: Normalised;
  private readonly dNormalised: number;
  private readonly dScores: number;
  private readonly shared: Pick<Block, "input" | "scores" | "states">;
  private inputMask = 0;

  constructor(
    private readonly network: Network,
    readonly width: number,
    layers: string,
  ) {
    const rowsOf = (columns: number): number => network.heap.allocateFloats((MAX_ROWS + 4) * columns);
    const normalised = (): Normalised => ({ values: rowsOf(width), factors: rowsOf(1) });
    this.blocks = [...layers].map((letter) => {
      const isScan = letter === "s";
      const dense = new Dense(
        network,
        isScan ? width : 3 * width,
        isScan ? 2 * width : width,
        MAX_ROWS + 2,
        width,
        0.7,
      );
      return { isScan, dense, input: normalised(), scores: rowsOf(dense.outputs), states: rowsOf(width), mask: 0 };
    });
    this.last = normalised();
    this.output = this.last.values + 4 * width;
    [this.input, this.dOutput, this.dInput, this.dNormalised] = [0, 0, 0, 0].map(() => rowsOf(width));
    this.dScores = rowsOf(2 * width);
    this.shared = { input: this.last, scores: this.dScores, states: this.dInput };
  }

  forward(rows: number): void {
    const { network, width, input } = this;
    const kernels = network.kernels;
    this.inputMask = network.dropOut(input, rows * width);
    for (const block of this.blocks) {
      // Without gradients to keep, one set of buffers serves every block and stays in the cache.
      const { input: normalised, scores, states } = network.training ? block : this.shared;
      this.normalise(normalised, rows);
      block.dense.forward(scores, normalised.values + (block.isScan ? 4 * width : 0), rows);
      if (block.isScan) {
        kernels.scan(states, scores, rows, width);
        kernels.add(input, input, states, rows * width);
      } else {
        block.mask = network.dropOut(scores, rows * width);
        kernels.addRectified(input, scores, rows * width);
      }
    }
    this.normalise(this.last, rows);
    if (network.training) kernels.zero(this.dOutput, rows * width);
  }

  backward(rows: number): void {
    const { width, dInput, dScores, dNormalised } = this;
    const kernels = this.network.kernels;
    kernels.zero(dInput, rows * width);
    kernels.normaliseBackward(dInput, this.output, this.dOutput, this.last.factors, rows, width);
    for (let b = this.blocks.length - 1; b >= 0; b--) {
      const { isScan, dense, input, scores, states, mask } = this.blocks[b];
      if (isScan) kernels.scanBackward(dScores, scores, states, dInput, rows, width);
      else {
        kernels.rectifyBackward(dScores, scores, dInput, rows * width);
        kernels.multiply(dScores, mask, rows * width);
      }
      const skip = isScan ? 4 * width : 0;
      kernels.zero(dNormalised, (rows + 2) * width);
      dense.backward(dNormalised + skip, input.values + skip, dScores, rows);
      kernels.normaliseBackward(dInput, input.values + 4 * width, dNormalised + 4 * width, input.factors, rows, width);
    }
    kernels.multiply(dInput, this.inputMask, rows * width);
  }

  private normalise({ values, factors }: Normalised, rows: number): void {
    const { width, network } = this;
    network.kernels.normalise(values + 4 * width, this.input, factors, rows, width);
    network.kernels.zero(values + 4 * (rows + 1) * width, width);
  }
}
