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

  constructor(
    readonly labels: number,
    maxLength: number,
  ) {
    [this.scores, this.potentials, this.alpha, this.beta] = [0, 0, 0, 0].map(
      () => new Float64Array(labels * maxLength),
    );
    this.transitions = new Float64Array((labels + 1) * labels);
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
    const { labels: L, scores, potentials, moves, alpha, beta } = this;
    this.length = T;
    let logZ = 0;
    let product = 1;
    // alpha[t][y] = potential[t][y] sum_x alpha[t - 1][x] move[x][y]   (Eq. 4.6)
    for (let t = 0, at = 0; t < T; t++, at += L) {
      let top = scores[at];
      for (let y = 1; y < L; y++) if (scores[at + y] > top) top = scores[at + y];
      let total = 0;
      for (let y = 0; y < L; y++) {
        let sum = t === 0 ? moves[L * L + y] : 0;
        if (t > 0) for (let x = 0; x < L; x++) sum += alpha[at - L + x] * moves[x * L + y];
        potentials[at + y] = scores[at + y] === top ? 1 : Math.exp(scores[at + y] - top);
        alpha[at + y] = sum * potentials[at + y];
        total += alpha[at + y];
      }
      const scale = 1 / total;
      for (let y = 0; y < L; y++) {
        alpha[at + y] *= scale;
        potentials[at + y] *= scale;
      }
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
      for (let x = 0; x < L; x++) {
        let sum = 0;
        for (let y = 0; y < L; y++) sum += moves[x * L + y] * potentials[at + L + y] * beta[at + L + y];
        beta[at + x] = sum;
      }
    }
    return logZ + Math.log(product);
  }

  marginal(t: number, label: number): number {
    return this.alpha[t * this.labels + label] * this.beta[t * this.labels + label];
  }

  /** The chance of label y at t, given label x at t - 1. */
  conditional(t: number, x: number, y: number): number {
    const at = t * this.labels;
    const given = this.beta[at - this.labels + x];
    return given > 0 ? (this.moves[x * this.labels + y] * this.potentials[at + y] * this.beta[at + y]) / given : 0;
  }

  /**
   * Returns -ln p(path). Replaces `scores` by that loss's gradient, marginals less the path (Eq. 5.6),
   * and adds the gradient of the transitions to `dTransitions`.
   */
  learn(path: ArrayLike<number>, dTransitions: Float32Array | Float64Array): number {
    const { labels: L, scores, alpha, beta, moves, potentials } = this;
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
    const { labels: L, scores, transitions, alpha: delta, beta: from } = this;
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
