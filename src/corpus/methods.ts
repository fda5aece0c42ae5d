import { rankByFrequency, rankByHits, rankByPropagation, rankByTfIdf, rankHu } from "./baselines/rankers.ts";
import type { Ranker } from "./evidence.ts";
import { rankHybrid } from "./hybrid.ts";
import type { LinkSource } from "./shard-builder.ts";
import type { PhraseRule } from "./terms.ts";
import { rankByWalk } from "./wtm.ts";

/** A method of `mine` is a choice of phrases, of links and of a ranker. */
export interface Method {
  phrases: PhraseRule;
  /** Links found while the text is analysed. */
  source: LinkSource;
  /** Links found by position, once the terms are known. */
  nearest?: "all" | "frequent";
  /** The default IBM model, if the method aligns. */
  ibm?: number;
  /** The default lambda, if the method ranks by the graph. */
  lambda?: number;
  rank: Ranker;
}

const PAPER = { phrases: "c-value", source: "none" } as const;
const HYBRID: Method = { phrases: "whole", source: "model", ibm: 2, lambda: 0.7, rank: rankHybrid };

export const METHODS: Record<string, Method> = {
  hybrid: HYBRID,
  postech: HYBRID,
  wtm: { ...PAPER, ibm: 3, lambda: 0.3, rank: rankByWalk },
  "wtm-dp": { ...PAPER, ibm: 3, rank: rankByPropagation },
  "wtm-hits": { ...PAPER, ibm: 3, rank: rankByHits },
  adjacent: { ...PAPER, nearest: "all", lambda: 0.3, rank: rankByWalk },
  syntax: { ...PAPER, source: "dependencies", lambda: 0.3, rank: rankByWalk },
  hu: { ...PAPER, phrases: "support", nearest: "frequent", rank: rankHu },
  dp: { ...PAPER, source: "dependencies", rank: rankByPropagation },
  zhang: { ...PAPER, source: "patterns", rank: rankByHits },
  frequency: { ...PAPER, nearest: "all", rank: rankByFrequency },
  "tf-idf": { ...PAPER, nearest: "all", rank: rankByTfIdf },
};
