import { MAX_SENTENCE_TOKENS } from "../../text/tokens.ts";

export const MAX_FERTILITY = 2;
export const FERTILITIES = MAX_FERTILITY + 1;
/** A Chinese word can hold two items, as the sentence model reads characters. */
export const MAX_SIDE = 2 * MAX_SENTENCE_TOKENS;

/**
 * Aligns each of m words with one of l others or with NULL, which has index l (Liu, Xu and Zhao 2012, Eq. 2):
 *
 *     IBM 1 and 2:  P(A) = prod_j weight[j][a_j]                  weight = t(w_j | w_aj) d(j - a_j)
 *     IBM 3:        P(A) = that, times prod_i n[i][fertility_i]
 */
export class SentenceAligner {
  m = 0;
  l = 0;
  /** [m][l + 1]; 0 forbids a link. NULL's weight must be positive. */
  readonly weights = new Float64Array(MAX_SIDE * (MAX_SIDE + 1));
  /** [l][FERTILITIES], positive. */
  readonly n = new Float64Array(MAX_SIDE * FERTILITIES);
  /** [m][l + 1] and [l][FERTILITIES]: the chance of each link and of each fertility. */
  readonly posteriors = new Float64Array(this.weights.length);
  readonly fertilityPosteriors = new Float64Array(this.n.length);
  /** [m] */
  readonly alignment = new Int32Array(MAX_SIDE);
  private readonly fertility = new Int32Array(MAX_SIDE + 1);

  /** IBM 1 and 2, where words align independently (Brown et al. 1993, Eq. 15). Returns the sum of P(A). */
  inferIndependent(): number {
    const { weights, posteriors } = this;
    const width = this.l + 1;
    let likelihood = 1;
    for (let row = 0; row < this.m * width; row += width) {
      let total = 0;
      for (let at = row; at < row + width; at++) total += weights[at];
      const scale = 1 / total;
      for (let at = row; at < row + width; at++) posteriors[at] = weights[at] * scale;
      likelihood *= total;
    }
    return likelihood;
  }

  /** The best alignment of IBM 1 and 2, with at most `limit` words on any one but NULL. */
  alignIndependent(limit: number = MAX_SIDE): void {
    const { weights, fertility, l } = this;
    for (let i = 0; i <= l; i++) fertility[i] = 0;
    for (let j = 0, row = 0; j < this.m; j++, row += l + 1) {
      let best = l;
      for (let i = 0; i < l; i++) if (weights[row + i] > weights[row + best] && fertility[i] < limit) best = i;
      this.alignment[j] = best;
      fertility[best]++;
    }
  }

  /** IBM 3's P(A) after moving word j to i, over P(A) now; 0 past the fertility limit. */
  moveRatio(j: number, i: number): number {
    const { weights, n, fertility, l } = this;
    const old = this.alignment[j];
    let gain = weights[j * (l + 1) + i];
    let loss = weights[j * (l + 1) + old];
    if (i < l) {
      if (fertility[i] === MAX_FERTILITY) return 0;
      gain *= n[i * FERTILITIES + fertility[i] + 1];
      loss *= n[i * FERTILITIES + fertility[i]];
    }
    if (old < l) {
      gain *= n[old * FERTILITIES + fertility[old] - 1];
      loss *= n[old * FERTILITIES + fertility[old]];
    }
    return gain / loss;
  }

  /** The same for words j and k exchanging their partners, which changes no fertility. */
  swapRatio(j: number, k: number): number {
    const { weights, alignment } = this;
    const width = this.l + 1;
    return (
      (weights[j * width + alignment[k]] * weights[k * width + alignment[j]]) /
      (weights[j * width + alignment[j]] * weights[k * width + alignment[k]])
    );
  }

  /** From the IBM 2 alignment, takes the best move or swap until none helps (Brown et al. 1993, section 4.3). */
  climb(): void {
    const { alignment, fertility, m, l } = this;
    this.alignIndependent(MAX_FERTILITY);
    for (;;) {
      let best = 1 + 1e-9;
      let word = -1;
      let partner = 0;
      let other = -1;
      for (let j = 0; j < m; j++) {
        for (let i = 0; i <= l; i++) {
          const ratio = i === alignment[j] ? 0 : this.moveRatio(j, i);
          if (ratio <= best) continue;
          best = ratio;
          word = j;
          partner = i;
          other = -1;
        }
        for (let k = j + 1; k < m; k++) {
          const ratio = alignment[j] === alignment[k] ? 0 : this.swapRatio(j, k);
          if (ratio <= best) continue;
          best = ratio;
          word = j;
          partner = alignment[k];
          other = k;
        }
      }
      if (word < 0) return;
      if (other >= 0) alignment[other] = alignment[word];
      else {
        fertility[alignment[word]]--;
        fertility[partner]++;
      }
      alignment[word] = partner;
    }
  }

  /** IBM 3's posteriors over the climbed alignment and all that are one move or swap from it. */
  inferWithFertility(): void {
    const { alignment, fertility, posteriors, fertilityPosteriors, m, l } = this;
    const width = l + 1;
    this.climb();
    for (let at = 0; at < m * width; at++) posteriors[at] = 0;
    for (let at = 0; at < l * FERTILITIES; at++) fertilityPosteriors[at] = 0;
    let total = 1;
    for (let j = 0; j < m; j++) {
      const old = alignment[j];
      for (let i = 0; i <= l; i++) {
        const ratio = i === old ? 0 : this.moveRatio(j, i);
        if (ratio === 0) continue;
        total += ratio;
        posteriors[j * width + i] += ratio;
        if (i < l) fertilityPosteriors[i * FERTILITIES + fertility[i] + 1] += ratio;
        if (old < l) fertilityPosteriors[old * FERTILITIES + fertility[old] - 1] += ratio;
      }
      for (let k = j + 1; k < m; k++) {
        const ratio = old === alignment[k] ? 0 : this.swapRatio(j, k);
        total += ratio;
        posteriors[j * width + alignment[k]] += ratio;
        posteriors[k * width + old] += ratio;
      }
    }
    for (let j = 0; j < m; j++) complete(posteriors, j * width, width, alignment[j], total);
    for (let i = 0; i < l; i++) complete(fertilityPosteriors, i * FERTILITIES, FERTILITIES, fertility[i], total);
  }
}

/** Divides a row by `total`, and gives the column that no neighbour changed whatever is left. */
function complete(values: Float64Array, row: number, width: number, unchanged: number, total: number): void {
  let rest = 1;
  for (let at = row; at < row + width; at++) {
    values[at] /= total;
    rest -= values[at];
  }
  values[row + unchanged] = rest;
}
