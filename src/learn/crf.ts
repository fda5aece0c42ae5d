import { BIO_LABELS as L, Lattice } from "./lattice.ts";
import { type MinimiseOptions, minimise } from "./lbfgs.ts";

/** A sequence as feature ids: those of position t are `features[starts[t]]` up to `features[starts[t + 1]]`. */
export interface FeatureSequence {
  features: Int32Array;
  starts: Int32Array;
}

export interface LabelledSequence extends FeatureSequence {
  path: Uint8Array;
}

const FIRST_FEATURE = (L + 1) * L;

/** A linear-chain CRF (Lafferty, McCallum and Pereira 2001) that finds spans from binary features. */
export class Crf {
  readonly lattice: Lattice;
  /** Transitions [L + 1][L], then feature weights [features][L]. */
  readonly weights: Float64Array;

  constructor(features: number, maxLength: number) {
    this.lattice = new Lattice(maxLength);
    this.weights = new Float64Array(FIRST_FEATURE + features * L);
  }

  bestPath(sequence: FeatureSequence): number[] {
    this.lattice.setTransitions(this.weights);
    return this.lattice.viterbi(this.score(sequence));
  }

  /** Afterwards `lattice` gives the marginals. */
  infer(sequence: FeatureSequence): void {
    this.lattice.setTransitions(this.weights);
    this.lattice.forwardBackward(this.score(sequence));
  }

  /** The negative log-likelihood; its gradient is added to `gradient`. */
  loss(sequences: LabelledSequence[], gradient: Float64Array): number {
    const { lattice } = this;
    const errors = lattice.scores;
    lattice.setTransitions(this.weights);
    let loss = 0;
    for (const sequence of sequences) {
      const { features, starts } = sequence;
      const T = this.score(sequence);
      loss += lattice.learn(sequence.path, gradient);
      for (let t = 0; t < T; t++) {
        const outside = errors[t * L];
        const begin = errors[t * L + 1];
        const inside = errors[t * L + 2];
        for (let i = starts[t], end = starts[t + 1]; i < end; i++) {
          const row = FIRST_FEATURE + features[i] * L;
          gradient[row] += outside;
          gradient[row + 1] += begin;
          gradient[row + 2] += inside;
        }
      }
    }
    return loss;
  }

  /** Returns the final loss, penalties included. */
  train(sequences: LabelledSequence[], options: MinimiseOptions): number {
    return minimise((_, gradient) => this.loss(sequences, gradient), this.weights, options);
  }

  private score({ features, starts }: FeatureSequence): number {
    const { weights } = this;
    const scores = this.lattice.scores;
    const T = starts.length - 1;
    for (let t = 0; t < T; t++) {
      let outside = 0;
      let begin = 0;
      let inside = 0;
      for (let i = starts[t], end = starts[t + 1]; i < end; i++) {
        const row = FIRST_FEATURE + features[i] * L;
        outside += weights[row];
        begin += weights[row + 1];
        inside += weights[row + 2];
      }
      scores[t * L] = outside;
      scores[t * L + 1] = begin;
      scores[t * L + 2] = inside;
    }
    return T;
  }
}
