/** Returns the loss at `x` and writes its gradient. */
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

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addScaled(y: Float64Array, x: Float64Array, factor: number): void {
  for (let i = 0; i < y.length; i++) y[i] += factor * x[i];
}

interface Correction {
  s: Float64Array;
  y: Float64Array;
  ys: number;
}

/** Multiplies `direction` by the inverse Hessian's estimate (Nocedal and Wright 2006, Algorithm 7.4). */
function twoLoop(direction: Float64Array, history: Correction[]): void {
  const alphas = history.map(() => 0);
  for (let k = history.length - 1; k >= 0; k--) {
    alphas[k] = dot(history[k].s, direction) / history[k].ys;
    addScaled(direction, history[k].y, -alphas[k]);
  }
  const last = history.at(-1);
  addScaled(
    direction,
    direction,
    (last ? last.ys / dot(last.y, last.y) : 1 / Math.sqrt(dot(direction, direction))) - 1,
  );
  for (const [k, { s, y, ys }] of history.entries()) addScaled(direction, s, alphas[k] - dot(y, direction) / ys);
}

/** L-BFGS, orthant-wise when `l1` is set (Andrew and Gao 2007, Algorithm 1). Moves `x`; returns the final loss. */
export function minimise(objective: Objective, x: Float64Array, options: MinimiseOptions = {}): number {
  const { l1 = 0, l2 = 0, iterations = 100, goal = -Infinity } = options;
  const n = x.length;
  const [gradient, steepest, direction] = [0, 0, 0].map(() => new Float64Array(n));
  const evaluate = (): number => {
    let loss = objective(x, gradient.fill(0));
    for (let i = 0; i < n; i++) {
      loss += l1 * Math.abs(x[i]) + l2 * x[i] * x[i];
      gradient[i] += 2 * l2 * x[i];
    }
    return loss;
  };
  const history: Correction[] = [];
  let spare: Correction | undefined;
  let loss = evaluate();
  for (let iteration = 0; iteration < iterations && loss > goal; iteration++) {
    // The negative pseudo-gradient (Eq. 4).
    for (let i = 0; i < n; i++) {
      const g = gradient[i];
      steepest[i] = x[i] !== 0 ? -g - l1 * Math.sign(x[i]) : g > l1 ? l1 - g : g < -l1 ? -l1 - g : 0;
    }
    if (dot(steepest, steepest) === 0) break;
    direction.set(steepest);
    twoLoop(direction, history);
    if (l1 > 0) for (let i = 0; i < n; i++) if (direction[i] * steepest[i] <= 0) direction[i] = 0;

    // s and y hold the old point and gradient until the step is taken.
    const { s, y } = spare ?? { s: new Float64Array(n), y: new Float64Array(n) };
    s.set(x);
    y.set(gradient);
    const before = loss;
    for (let step = 1; ; step /= 2) {
      let expected = 0;
      for (let i = 0; i < n; i++) {
        x[i] = s[i] + step * direction[i];
        if (l1 > 0 && x[i] * s[i] < 0) x[i] = 0;
        expected += steepest[i] * (x[i] - s[i]);
      }
      loss = evaluate();
      if (loss <= before - 1e-4 * expected || step < 1e-9) break;
    }
    for (let i = 0; i < n; i++) {
      s[i] = x[i] - s[i];
      y[i] = gradient[i] - y[i];
    }
    const correction = { s, y, ys: dot(y, s) };
    if (correction.ys <= 0 || before - loss <= TOLERANCE * Math.abs(loss)) break;
    spare = history.push(correction) > HISTORY ? history.shift() : undefined;
  }
  return loss;
}
