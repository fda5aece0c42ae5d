import { minimise } from "../learn/lbfgs.ts";
import { sigmoid } from "../learn/neural/classifier.ts";
import type { Frame } from "./frame-finder.ts";
import type { FrameNetwork } from "./frame-network.ts";

/**
 * What a judge of whole sentences sees of the one just read: the encoder's mean row, then the best opinion's score,
 * whether there is a statement, and 1. The next sentence overwrites them.
 */
export function sentenceFeatures(
  model: FrameNetwork,
  tokenCount: number,
  opinions: Frame[],
  statements: Frame[],
): Float32Array {
  const { encoder, network, firstUnit } = model.sentences;
  const units = firstUnit[tokenCount];
  // The encoder's input is spent by now, so its first row can hold the sum.
  const { input, output, width } = encoder;
  network.kernels.zero(input, width);
  for (let t = 0; t < units; t++) network.kernels.addScaled(input, output + 4 * t * width, 1 / units, width);
  const features = network.heap.floats(input, width + 3);
  features[width] = 3 * opinions.reduce((best, { score }) => Math.max(best, score), 0);
  features[width + 1] = statements.length > 0 ? 3 : 0;
  features[width + 2] = 3;
  return features;
}

export function judgement(weights: ArrayLike<number>, features: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < features.length; i++) sum += features[i] * weights[i];
  return sum;
}

/** Logistic regression. With `balanced`, both classes weigh the same however many examples each has. */
export function fitLogistic(examples: [features: number[], label: boolean][], l2: number, balanced: boolean): number[] {
  const positives = examples.filter(([, label]) => label).length / examples.length;
  const weights = new Float64Array(examples[0][0].length);
  const objective = (x: Float64Array, gradient: Float64Array): number => {
    let loss = 0;
    for (const [features, label] of examples) {
      const weight = balanced ? 0.5 / (label ? positives : 1 - positives) : 1;
      const chance = sigmoid(judgement(x, features));
      loss -= weight * Math.log((label ? chance : 1 - chance) + 1e-12);
      for (let i = 0; i < features.length; i++) gradient[i] += weight * (chance - Number(label)) * features[i];
    }
    return loss;
  };
  minimise(objective, weights, { l2 });
  return [...weights];
}
