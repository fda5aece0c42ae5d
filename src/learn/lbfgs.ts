import { Heap } from "../kernels/heap.ts";

/** Returns the loss at `x` and adds its gradient to the zeros in `gradient`. */
export type Objective = (x: Float64Array, gradient: Float64Array) => number;

export interface MinimiseOptions {
  /** Weight of the sum of |x|. */
  l1?: number;
  /** Weight of the sum of x². */
  l2?: number;
  iterations?: number;
  /** Stops once the loss, penalties included, is this low. */
  goal?: number;
}

const HISTORY = 6;
const TOLERANCE = 1e-6;

/** The inverse Hessian, estimated from the last steps s and gradient changes y. It only steers, so float32 will do. */
class Curvature {
  /** [n]: the caller fills these two before `remember`, and `direction` before `steer`. */
  s: Float32Array;
  y: Float32Array;
  readonly direction: Float32Array;
  private readonly heap: Heap;
  private readonly history: { s: Float32Array; y: Float32Array; ys: number }[] = [];

  constructor(private readonly n: number) {
    this.heap = new Heap(1 + Math.ceil((4 * (2 * HISTORY + 3) * n) / 2 ** 20));
    [this.s, this.y, this.direction] = [0, 0, 0].map(() => this.vector());
  }

  /** False if the step showed no curvature. */
  remember(): boolean {
    const { s, y } = this;
    const ys = this.dot(y, s);
    const spare = this.history.push({ s, y, ys }) > HISTORY ? this.history.shift() : undefined;
    this.s = spare?.s ?? this.vector();
    this.y = spare?.y ?? this.vector();
    return ys > 0;
  }

  /** Multiplies `direction` by the estimate (Nocedal and Wright 2006, Algorithm 7.4). */
  steer(): void {
    const { history, direction } = this;
    const alphas = history.map(() => 0);
    for (let k = history.length - 1; k >= 0; k--) {
      alphas[k] = this.dot(history[k].s, direction) / history[k].ys;
      this.addToDirection(history[k].y, -alphas[k]);
    }
    const last = history.at(-1);
    const scale = last ? last.ys / this.dot(last.y, last.y) : 1 / Math.sqrt(this.dot(direction, direction));
    for (let i = 0; i < direction.length; i++) direction[i] *= scale;
    for (const [k, { s, y, ys }] of history.entries()) this.addToDirection(s, alphas[k] - this.dot(y, direction) / ys);
  }

  /** The kernels run on to a multiple of 4, into the zeros that pad each allocation. */
  private vector(): Float32Array {
    return this.heap.floats(this.heap.allocateFloats(this.n), this.n);
  }

  private dot(a: Float32Array, b: Float32Array): number {
    return this.heap.kernels.dot(a.byteOffset, b.byteOffset, this.n);
  }

  private addToDirection(x: Float32Array, factor: number): void {
    this.heap.kernels.addScaled(this.direction.byteOffset, x.byteOffset, factor, this.n);
  }
}

/** Adds the penalties to a gradient, writes the negative pseudo-gradient (Andrew and Gao 2007, Eq. 4), and returns their loss. */
function penalise(x: Float64Array, gradient: Float64Array, steepest: Float32Array, l1: number, l2: number): number {
  let loss = 0;
  for (let i = 0; i < x.length; i++) {
    const g = gradient[i] + 2 * l2 * x[i];
    loss += l1 * Math.abs(x[i]) + l2 * x[i] * x[i];
    gradient[i] = g;
    steepest[i] = l1 === 0 ? -g : x[i] !== 0 ? -g - l1 * Math.sign(x[i]) : g > l1 ? l1 - g : g < -l1 ? -l1 - g : 0;
  }
  return loss;
}

/** Sets x to `from + step direction`, within its orthant if asked. Returns the fall in loss that the slope promises. */
function move(
  x: Float64Array,
  from: Float64Array,
  step: number,
  { direction, s }: Curvature,
  steepest: Float32Array,
  isOrthantWise: boolean,
): number {
  let promised = 0;
  for (let i = 0; i < x.length; i++) {
    x[i] = isOrthantWise && direction[i] * steepest[i] <= 0 ? from[i] : from[i] + step * direction[i];
    if (isOrthantWise && x[i] * from[i] < 0) x[i] = 0;
    s[i] = x[i] - from[i];
    promised += steepest[i] * s[i];
  }
  return promised;
}

function subtract(difference: Float32Array, a: Float64Array, b: Float64Array): void {
  for (let i = 0; i < a.length; i++) difference[i] = a[i] - b[i];
}

/** L-BFGS, orthant-wise when `l1` is set (Andrew and Gao 2007, Algorithm 1). Moves `x`; returns the final loss. */
export function minimise(objective: Objective, x: Float64Array, options: MinimiseOptions = {}): number {
  const { l1 = 0, l2 = 0, iterations = 100, goal = -Infinity } = options;
  const curvature = new Curvature(x.length);
  const from = x.slice();
  let [gradient, lastGradient] = [0, 0].map(() => new Float64Array(x.length));
  let [steepest, lastSteepest] = [0, 0].map(() => new Float32Array(x.length));
  const evaluate = (): number => objective(x, gradient.fill(0)) + penalise(x, gradient, steepest, l1, l2);
  let loss = evaluate();
  for (let iteration = 0; iteration < iterations && loss > goal && steepest.some(Boolean); iteration++) {
    curvature.direction.set(steepest);
    curvature.steer();
    from.set(x);
    [gradient, lastGradient, steepest, lastSteepest] = [lastGradient, gradient, lastSteepest, steepest];
    const before = loss;
    for (let step = 1; ; step /= 2) {
      const promised = move(x, from, step, curvature, lastSteepest, l1 > 0);
      loss = evaluate();
      if (loss <= before - 1e-4 * promised || step < 1e-9) break;
    }
    subtract(curvature.y, gradient, lastGradient);
    if (!curvature.remember() || before - loss <= TOLERANCE * Math.abs(loss)) break;
  }
  return loss;
}
