import type { Range } from "../learn/bio.ts";
import { Classifier, softmax } from "../learn/neural/classifier.ts";
import { Dense } from "../learn/neural/dense.ts";
import type { Encoder } from "../learn/neural/encoder.ts";
import type { Network } from "../learn/neural/network.ts";

/** Two spans that may belong together; null stands for one that the sentence does not name. */
export interface Pair {
  anchor: Range | null;
  argument: Range | null;
}

/** Class 0 is "no link"; the others are the link's labels. */
export const LINK_CLASSES = 4;
/** Pairs scored at once. */
export const MAX_PAIRS = 256;
const PADDED_CLASSES = 8;
const HIDDEN = 64;
/** Indicators of distance and order (0 to 19), of a missing span (20, 21) and of rivals in between (22 to 27). */
const FLAGS = 32;
/** The first and last row of each span, and the maximum over the rows between them. */
const PARTS = 5;

function between({ anchor, argument }: Pair): Range {
  return anchor && argument
    ? { from: Math.min(anchor.to, argument.to), to: Math.max(anchor.from, argument.from) }
    : { from: 0, to: 0 };
}

function countWithin(spans: Range[], gap: Range): number {
  let count = 0;
  for (const span of spans) if (span.from >= gap.from && span.to <= gap.to) count++;
  return Math.min(count, 2);
}

/** Classifies pairs of spans from the encoder's rows. */
export class LinkScorer {
  /** [pairs][PARTS width + FLAGS] */
  private readonly input: number;
  private readonly dInput: number;
  private readonly toHidden: Dense;
  private readonly classifier: Classifier;

  constructor(
    private readonly network: Network,
    private readonly encoder: Encoder,
  ) {
    const inputs = PARTS * encoder.width + FLAGS;
    this.toHidden = new Dense(network, inputs, HIDDEN, MAX_PAIRS);
    this.classifier = new Classifier(network, HIDDEN, PADDED_CLASSES, MAX_PAIRS);
    [this.input, this.dInput] = [0, 0].map(() => network.heap.allocateFloats(MAX_PAIRS * inputs));
  }

  chance(pair: number, linkClass: number): number {
    return this.classifier.scores[pair * PADDED_CLASSES + linkClass];
  }

  /** `anchors` and `rivals` are all the sentence's candidates for the two roles. */
  score(pairs: Pair[], anchors: Range[], rivals: Range[]): void {
    const { kernels, heap } = this.network;
    const { width, output } = this.encoder;
    const bytes = 4 * width;
    kernels.zero(this.input, pairs.length * this.toHidden.inputs);
    for (let p = 0; p < pairs.length; p++) {
      const { anchor, argument } = pairs[p];
      const row = this.input + 4 * p * this.toHidden.inputs;
      const flags = (row + PARTS * bytes) >> 2;
      for (let side = 0; side < 2; side++) {
        const span = side === 0 ? anchor : argument;
        if (!span) heap.f32[flags + 20 + side] = 3;
        else {
          kernels.copy(row + 2 * side * bytes, output + span.from * bytes, width);
          kernels.copy(row + (2 * side + 1) * bytes, output + (span.to - 1) * bytes, width);
        }
      }
      if (!anchor || !argument) continue;
      const gap = between(pairs[p]);
      for (let t = gap.from; t < gap.to; t++) kernels.maximum(row + 4 * bytes, output + t * bytes, width);
      const distance = gap.to - gap.from;
      const bucket = distance < 0 ? 9 : distance < 5 ? distance : Math.min(8, 34 - Math.clz32(distance));
      heap.f32[flags + bucket + (anchor.from < argument.from ? 10 : 0)] = 3;
      heap.f32[flags + 22 + countWithin(anchors, gap)] = 3;
      heap.f32[flags + 25 + countWithin(rivals, gap)] = 3;
    }
    this.toHidden.forward(this.classifier.hidden, this.input, pairs.length);
    this.classifier.forward(0, pairs.length);
    for (let p = 0; p < pairs.length; p++)
      softmax(this.classifier.scores, p * PADDED_CLASSES, p * PADDED_CLASSES + LINK_CLASSES);
  }

  /** Learns from the pairs just scored. `allowed` has a bit for each class that would be right. Returns the loss. */
  learn(pairs: Pair[], allowed: number[]): number {
    const scores = this.classifier.scores;
    let loss = 0;
    for (let p = 0; p < pairs.length; p++) {
      const at = p * PADDED_CLASSES;
      let right = 0;
      for (let c = 0; c < LINK_CLASSES; c++) if (allowed[p] & (1 << c)) right += scores[at + c];
      for (let c = 0; c < LINK_CLASSES; c++) if (allowed[p] & (1 << c)) scores[at + c] *= 1 - 1 / right;
      scores.fill(0, at + LINK_CLASSES, at + PADDED_CLASSES);
      loss -= Math.log(right);
    }
    const kernels = this.network.kernels;
    const { width, output, dOutput } = this.encoder;
    const bytes = 4 * width;
    this.classifier.backward(pairs.length);
    kernels.zero(this.dInput, pairs.length * this.toHidden.inputs);
    this.toHidden.backward(this.dInput, this.input, this.classifier.dHidden, pairs.length);
    for (const [p, pair] of pairs.entries()) {
      const offset = 4 * p * this.toHidden.inputs;
      for (const [side, span] of [pair.anchor, pair.argument].entries()) {
        if (!span) continue;
        kernels.addScaled(dOutput + span.from * bytes, this.dInput + offset + 2 * side * bytes, 1, width);
        kernels.addScaled(dOutput + (span.to - 1) * bytes, this.dInput + offset + (2 * side + 1) * bytes, 1, width);
      }
      const gap = between(pair);
      const pooled = offset + 4 * bytes;
      for (let t = gap.from; t < gap.to; t++)
        kernels.maximumBackward(
          dOutput + t * bytes,
          output + t * bytes,
          this.dInput + pooled,
          this.input + pooled,
          width,
        );
    }
    return loss;
  }
}
