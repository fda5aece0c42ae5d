import { Lattice } from "./lattice.ts";
import { type MinimiseOptions, minimise } from "./lbfgs.ts";

/** A sequence as feature ids: those of position t are `features[starts[t]]` up to `features[starts[t + 1]]`. */
export interface FeatureSequence {
  features: Int32Array;
  starts: Int32Array;
}

export interface LabelledSequence extends FeatureSequence {
  path: Uint8Array;
}

/** A linear-chain CRF (Lafferty, McCallum and Pereira 2001) over binary features. */
export class Crf {
  readonly lattice: Lattice;
  /** Transitions [L + 1][L], then feature weights [features][L]. */
  readonly weights: Float64Array;
  private readonly firstFeature: number;

  constructor(
    readonly labels: number,
    features: number,
    maxLength: number,
  ) {
    this.lattice = new Lattice(labels, maxLength);
    this.firstFeature = (labels + 1) * labels;
    this.weights = new Float64Array(this.firstFeature + features * labels);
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
    const { labels: L, lattice, firstFeature } = this;
    const errors = lattice.scores;
    lattice.setTransitions(this.weights);
    let loss = 0;
    for (const sequence of sequences) {
      const { features, starts } = sequence;
      const T = this.score(sequence);
      loss += lattice.learn(sequence.path, gradient);
      for (let t = 0; t < T; t++) {
        for (let y = 0; y < L; y++) {
          const error = errors[t * L + y];
          for (let i = starts[t], end = starts[t + 1]; i < end; i++)
            gradient[firstFeature + features[i] * L + y] += error;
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
    const { labels: L, weights, firstFeature } = this;
    const scores = this.lattice.scores;
    const T = starts.length - 1;
    for (let t = 0; t < T; t++) {
      for (let y = 0; y < L; y++) {
        let sum = 0;
        for (let i = starts[t], end = starts[t + 1]; i < end; i++) sum += weights[firstFeature + features[i] * L + y];
        scores[t * L + y] = sum;
      }
    }
    return T;
  }
}
