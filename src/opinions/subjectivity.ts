import { minimise } from "../learn/lbfgs.ts";
import { sigmoid } from "../learn/neural/classifier.ts";
import type { Frame } from "./frame-finder.ts";
import type { FrameNetwork } from "./frame-network.ts";

/**
 * What a judge of whole sentences sees of the one just read: the encoder's mean row, then the best opinion's score,
 * whether there is a statement, and 1.
 */
export function sentenceFeatures(
  model: FrameNetwork,
  tokenCount: number,
  opinions: Frame[],
  statements: Frame[],
): number[] {
  const { encoder, network, firstUnit } = model.sentences;
  const units = firstUnit[tokenCount];
  // The encoder's input is spent by now, so its first row can hold the sum.
  const { input, output, width } = encoder;
  network.kernels.zero(input, width);
  for (let t = 0; t < units; t++) network.kernels.addScaled(input, output + 4 * t * width, 1 / units, width);
  const mean: number[] = [];
  for (let i = 0; i < width; i++) mean.push(network.heap.f32[input / 4 + i]);
  mean.push(3 * Math.max(0, ...opinions.map((frame) => frame.score)), statements.length > 0 ? 3 : 0, 3);
  return mean;
}

export function judgement(weights: ArrayLike<number>, features: number[]): number {
  return features.reduce((sum, value, i) => sum + value * weights[i], 0);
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
