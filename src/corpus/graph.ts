import type { PairData } from "./pair-table.ts";

/** A sparse matrix M, opinion words by targets. Both are term ids. */
export interface Graph {
  /** The number of terms. */
  size: number;
  targets: Int32Array;
  words: Int32Array;
  counts: Float64Array;
  /** Each edge's association. */
  weights: Float64Array;
}

/** [terms]: the sum of each term's link counts. */
export function totalsOf({ size, targets, words, counts }: Omit<Graph, "weights">): Float64Array {
  const totals = new Float64Array(size);
  for (let e = 0; e < counts.length; e++) {
    totals[targets[e]] += counts[e];
    totals[words[e]] += counts[e];
  }
  return totals;
}

/**
 * Association(n, a) = 1 / (t / p(n | a) + (1 - t) / p(a | n))   (Liu, Xu and Zhao 2012, Eq. 3 and 4).
 * At t = 0.5 this is the Dice coefficient, and M's norm is at most 1.
 */
export function associate(links: PairData, size: number, targetCount: number, countOf: (row: number) => number): Graph {
  const { keys } = links;
  const rows = new Int32Array(keys.length / 2)
    .map((_, row) => row)
    .filter((row) => keys[2 * row] < targetCount && keys[2 * row + 1] >= targetCount && countOf(row) > 0);
  const targets = rows.map((row) => keys[2 * row]);
  const words = rows.map((row) => keys[2 * row + 1]);
  const counts = Float64Array.from(rows, countOf);
  const totals = totalsOf({ size, targets, words, counts });
  return {
    size,
    targets,
    words,
    counts,
    weights: counts.map((count, e) => (2 * count) / (totals[targets[e]] + totals[words[e]])),
  };
}

/** One sparse product: adds `weights` times `from[sources]` into a new vector at `sinks`. */
export function spread(
  from: Float64Array,
  sources: Int32Array,
  sinks: Int32Array,
  weights: Float64Array,
): Float64Array {
  const to = new Float64Array(from.length);
  for (let e = 0; e < weights.length; e++) to[sinks[e]] += weights[e] * from[sources[e]];
  return to;
}

const STEPS = 100;

/**
 * C = (1 - lambda) MᵀM C + lambda S   (Eq. 7), iterated from C = S. Its limit is Eq. 8's, and unlike the series of
 * Eq. 9 it is not all zeros at lambda = 0. MᵀM is never formed.
 */
export function rankByGraph(
  { targets, words, weights }: Graph,
  importance: Float64Array,
  lambda: number,
): Float64Array {
  let confidence = importance;
  for (let step = 0; step < STEPS; step++) {
    const next = spread(spread(confidence, targets, words, weights), words, targets, weights);
    let change = 0;
    let total = 0;
    for (let i = 0; i < next.length; i++) {
      next[i] = (1 - lambda) * next[i] + lambda * importance[i];
      change += Math.abs(next[i] - confidence[i]);
      total += next[i];
    }
    confidence = next;
    if (change <= 1e-12 * total) break;
  }
  return confidence;
}
