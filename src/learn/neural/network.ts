import { Heap, type Kernels } from "../../kernels/heap.ts";
import { Random } from "../random.ts";

/** The most positions in one sequence. */
export const MAX_ROWS = 1024;
/** Room for dense weights, in floats. Gradients and Adam's moments follow at the same spacing. */
const CAPACITY = 1 << 20;
const MASK_FLOATS = 1 << 19;
const WEIGHT_DECAY = 0.03;

/** What the layers of one model share: memory, weights, and while training their gradients. */
export class Network {
  readonly heap = new Heap(128);
  readonly kernels: Kernels = this.heap.kernels;
  readonly random: Random;
  /** While set, layers use float weights and dropout, and keep what `backward` needs. */
  training = false;
  /** Counts changes to the weights, so that layers can tell when their derived copies are stale. */
  version = 0;
  private readonly weights = this.heap.allocateFloats(4 * CAPACITY);
  private size = 0;
  private steps = 0;
  private masks = 0;

  /** `stored` is from `denseWeights`; layers must then be built in the same order and sizes. */
  constructor(
    private readonly stored?: Float32Array,
    seed = 1,
  ) {
    this.random = new Random(seed);
    if (stored) this.heap.f32.set(stored, this.weights / 4);
  }

  /** The address of new weights, uniform with the given standard deviation. */
  allocateWeights(count: number, deviation: number): number {
    const address = this.weights + 4 * this.size;
    this.size += (count + 15) & ~15;
    if (this.size > CAPACITY) throw new RangeError("The network has too many weights");
    if (!this.stored) {
      const values = this.heap.floats(address, count);
      for (let i = 0; i < count; i++) values[i] = Math.sqrt(12) * deviation * (this.random.next() - 0.5);
    }
    return address;
  }

  gradientOf(weights: number): number {
    return weights + 4 * CAPACITY;
  }

  denseWeights(): Float32Array {
    return this.heap.floats(this.weights, this.size);
  }

  startTraining(dropout: number): void {
    this.training = true;
    this.masks ||= this.heap.allocateFloats(MASK_FLOATS);
    const masks = this.heap.floats(this.masks, MASK_FLOATS);
    for (let i = 0; i < MASK_FLOATS; i++) masks[i] = this.random.next() < dropout ? 0 : 1 / (1 - dropout);
  }

  /** Zeroes a random part of `count` values. Returns the mask, by which their gradient is to be multiplied. */
  dropOut(values: number, count: number): number {
    if (!this.training) return 0;
    const mask = this.masks + 4 * this.random.below(MASK_FLOATS - count);
    this.kernels.multiply(values, mask, count);
    return mask;
  }

  /** Applies and clears the gradients gathered since the last step. */
  step(rate: number): void {
    const steps = ++this.steps;
    const corrected = (rate * Math.sqrt(1 - 0.99 ** steps)) / (1 - 0.9 ** steps);
    const at = this.weights;
    this.kernels.adam(
      at,
      at + 4 * CAPACITY,
      at + 8 * CAPACITY,
      at + 12 * CAPACITY,
      this.size,
      corrected,
      1 - WEIGHT_DECAY * rate,
    );
    this.version++;
  }
}
