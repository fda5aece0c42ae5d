/** Outside a span, at its beginning, and inside. Every chain in Doxa has these labels, so its loops are unrolled. */
export const BIO_LABELS = 3;
const L = BIO_LABELS;

/**
 * A linear chain of T positions and L labels (Sutton and McCallum 2012, section 4).
 * Fill `scores` and call `setTransitions`, then `viterbi` or `forwardBackward`.
 */
export class Lattice {
  /** [T][L]: the score of label y at position t. */
  readonly scores: Float64Array;
  /** [L + 1][L]: the score of going from x to y; row L is for the first position. */
  private readonly transitions: Float64Array;
  /** exp of the two arrays above. `potentials` is also divided by its position's scale. */
  private readonly moves: Float64Array;
  private readonly potentials: Float64Array;
  /** [T][L], scaled so that alpha times beta is the marginal. */
  private readonly alpha: Float64Array;
  private readonly beta: Float64Array;
  private length = 0;

  constructor(maxLength: number) {
    [this.scores, this.potentials, this.alpha, this.beta] = [0, 0, 0, 0].map(() => new Float64Array(L * maxLength));
    this.transitions = new Float64Array((L + 1) * L);
    this.moves = this.transitions.map(Math.exp);
  }

  setTransitions(scores: ArrayLike<number>): void {
    for (let i = 0; i < this.moves.length; i++) {
      this.transitions[i] = scores[i];
      this.moves[i] = Math.exp(scores[i]);
    }
  }

  /** Returns ln Z, and readies the marginals. */
  forwardBackward(T: number): number {
    const { scores, potentials, moves, alpha, beta } = this;
    this.length = T;
    let logZ = 0;
    let product = 1;
    let a0 = moves[L * L];
    let a1 = moves[L * L + 1];
    let a2 = moves[L * L + 2];
    // alpha[t][y] = potential[t][y] sum_x alpha[t - 1][x] move[x][y]   (Eq. 4.6); a0 to a2 are the sums.
    for (let at = 0; at < T * L; at += L) {
      const top = Math.max(scores[at], scores[at + 1], scores[at + 2]);
      const p0 = scores[at] === top ? 1 : Math.exp(scores[at] - top);
      const p1 = scores[at + 1] === top ? 1 : Math.exp(scores[at + 1] - top);
      const p2 = scores[at + 2] === top ? 1 : Math.exp(scores[at + 2] - top);
      const total = a0 * p0 + a1 * p1 + a2 * p2;
      const scale = 1 / total;
      potentials[at] = p0 * scale;
      potentials[at + 1] = p1 * scale;
      potentials[at + 2] = p2 * scale;
      alpha[at] = a0 * potentials[at];
      alpha[at + 1] = a1 * potentials[at + 1];
      alpha[at + 2] = a2 * potentials[at + 2];
      a0 = alpha[at] * moves[0] + alpha[at + 1] * moves[L] + alpha[at + 2] * moves[2 * L];
      a1 = alpha[at] * moves[1] + alpha[at + 1] * moves[L + 1] + alpha[at + 2] * moves[2 * L + 1];
      a2 = alpha[at] * moves[2] + alpha[at + 1] * moves[L + 2] + alpha[at + 2] * moves[2 * L + 2];
      logZ += top;
      product *= total;
      if (product < 1e-100 || product > 1e100) {
        logZ += Math.log(product);
        product = 1;
      }
    }
    // beta[t][x] = sum_y move[x][y] potential[t + 1][y] beta[t + 1][y]   (Eq. 4.9)
    for (let y = 0; y < L; y++) beta[(T - 1) * L + y] = 1;
    for (let at = (T - 2) * L; at >= 0; at -= L) {
      const b0 = potentials[at + L] * beta[at + L];
      const b1 = potentials[at + L + 1] * beta[at + L + 1];
      const b2 = potentials[at + L + 2] * beta[at + L + 2];
      for (let x = 0; x < L; x++) beta[at + x] = moves[x * L] * b0 + moves[x * L + 1] * b1 + moves[x * L + 2] * b2;
    }
    return logZ + Math.log(product);
  }

  marginal(t: number, label: number): number {
    return this.alpha[t * L + label] * this.beta[t * L + label];
  }

  /** The chance of label y at t, given label x at t - 1. */
  conditional(t: number, x: number, y: number): number {
    const at = t * L;
    const given = this.beta[at - L + x];
    return given > 0 ? (this.moves[x * L + y] * this.potentials[at + y] * this.beta[at + y]) / given : 0;
  }

  /**
   * Returns -ln p(path). Replaces `scores` by that loss's gradient, marginals less the path (Eq. 5.6),
   * and adds the gradient of the transitions to `dTransitions`.
   */
  learn(path: ArrayLike<number>, dTransitions: Float32Array | Float64Array): number {
    const { scores, alpha, beta, moves, potentials } = this;
    let loss = this.forwardBackward(path.length);
    for (let t = 0, at = 0; t < this.length; t++, at += L) {
      const move = (t === 0 ? L : path[t - 1]) * L + path[t];
      loss -= scores[at + path[t]] + this.transitions[move];
      dTransitions[move]--;
      for (let y = 0; y < L; y++) {
        scores[at + y] = alpha[at + y] * beta[at + y];
        const onward = potentials[at + y] * beta[at + y];
        if (t === 0) dTransitions[L * L + y] += scores[y];
        else for (let x = 0; x < L; x++) dTransitions[x * L + y] += alpha[at - L + x] * moves[x * L + y] * onward;
      }
      scores[at + path[t]]--;
    }
    return loss;
  }

  /** The best path: delta[t][y] = score[t][y] + max_x (delta[t - 1][x] + transition[x][y]). */
  viterbi(T: number): number[] {
    const { scores, transitions, alpha: delta, beta: from } = this;
    for (let y = 0; y < L; y++) delta[y] = scores[y] + transitions[L * L + y];
    for (let at = L; at < T * L; at += L) {
      for (let y = 0; y < L; y++) {
        let best = 0;
        for (let x = 1; x < L; x++) {
          if (delta[at - L + x] + transitions[x * L + y] > delta[at - L + best] + transitions[best * L + y]) best = x;
        }
        delta[at + y] = delta[at - L + best] + transitions[best * L + y] + scores[at + y];
        from[at + y] = best;
      }
    }
    const path = new Array<number>(T).fill(0);
    for (let y = 1; y < L; y++) if (delta[(T - 1) * L + y] > delta[(T - 1) * L + path[T - 1]]) path[T - 1] = y;
    for (let t = T - 1; t > 0; t--) path[t - 1] = from[t * L + path[t]];
    return path;
  }
}
