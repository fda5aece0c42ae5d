import { Crf, type FeatureSequence } from "../../learn/crf.ts";
import { BIO_LABELS } from "../../learn/lattice.ts";
import { MAX_SENTENCE_TOKENS } from "../../text/tokens.ts";
import type { Features } from "./features.ts";

/** A CRF over hashed features. Only those that training gave a weight are stored. */
export class SpanTagger {
  readonly crf: Crf;
  private readonly ids: Map<number, number>;

  constructor(
    readonly hashes: Int32Array,
    weights?: Float32Array,
  ) {
    this.ids = new Map(Array.from(hashes, (hash, id) => [hash, id]));
    this.crf = new Crf(hashes.length, MAX_SENTENCE_TOKENS);
    if (weights) this.crf.weights.set(weights);
  }

  static train(examples: [Features, Uint8Array][], omittedGroups: number[]): SpanTagger {
    const counts = new Map<number, number>();
    for (const [features] of examples) {
      for (const list of features) {
        for (let i = 0; i < list.length; i += 2)
          if (!omittedGroups.includes(list[i])) counts.set(list[i + 1], (counts.get(list[i + 1]) ?? 0) + 1);
      }
    }
    const full = new SpanTagger(
      Int32Array.from(
        [...counts].filter(([, count]) => count > 1),
        ([hash]) => hash,
      ),
    );
    full.crf.train(
      examples.map(([features, path]) => ({ ...full.encode(features), path })),
      { l1: 0.3, l2: 0.1, iterations: 80 },
    );
    const weights = full.crf.weights;
    const first = weights.length - full.hashes.length * BIO_LABELS;
    const rowOf = (id: number): number[] => [
      ...weights.subarray(first + id * BIO_LABELS, first + (id + 1) * BIO_LABELS),
    ];
    const kept = [...full.hashes.keys()].filter((id) => rowOf(id).some(Boolean));
    return new SpanTagger(
      Int32Array.from(kept, (id) => full.hashes[id]),
      Float32Array.from([...weights.subarray(0, first), ...kept.flatMap(rowOf)]),
    );
  }

  tag(features: Features): number[] {
    return this.crf.bestPath(this.encode(features));
  }

  encode(features: Features): FeatureSequence {
    const ids: number[] = [];
    const starts = new Int32Array(features.length + 1);
    for (const [t, list] of features.entries()) {
      for (let i = 1; i < list.length; i += 2) {
        const id = this.ids.get(list[i]);
        if (id !== undefined) ids.push(id);
      }
      starts[t + 1] = ids.length;
    }
    return { features: Int32Array.from(ids), starts };
  }
}
