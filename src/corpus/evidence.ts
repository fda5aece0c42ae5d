import type { Language } from "../text/language.ts";
import type { Graph } from "./graph.ts";
import type { PairData } from "./pair-table.ts";
import type { Terms } from "./terms.ts";

/** Columns of the link table, in hundredths: links that were aligned, and links given by a rule or the sentence model. */
export const ALIGNED = 0;
export const GIVEN = 1;
export const LINK_COLUMNS = 2;

/** All that a ranker may use. */
export interface Evidence {
  terms: Terms;
  sentences: number;
  /** By pair of terms, a target first. Some methods also link two targets or two words. */
  links: PairData;
  /** [terms]: the summed confidence, in hundredths, of the sentence model's opinions on each target. */
  found: Float64Array;
  graph: Graph;
  lambda: number;
  languageOf(code: string): Language;
}

export interface Ranking {
  /** [terms] */
  scores: Float64Array;
  /** The least score of a target. */
  threshold: number;
}

export type Ranker = (evidence: Evidence) => Ranking;

/** A value for each target; 0 for the other terms. */
export function byTarget({ terms }: Evidence, value: (id: number) => number): Float64Array {
  return Float64Array.from(terms.list, (_, id) => (id < terms.targetCount ? value(id) : 0));
}

/** A word's polarity in the opinion lexicon; for a phrase, that of its first listed word. */
export function listedPolarity({ terms, languageOf }: Evidence, id: number): number {
  const { lang, lemmas } = terms.list[id];
  return lemmas.map((lemma) => languageOf(lang).lexicon.get(lemma)?.polarity ?? 0).find(Boolean) ?? 0;
}

/** Scaled to sum to 1. */
export function normalised(values: Float64Array): Float64Array {
  const total = values.reduce((sum, value) => sum + value, 0) || 1;
  return values.map((value) => value / total);
}

/** The papers give no threshold. This share did best on the dev terms. */
const KEPT_SHARE = 0.62;

/** Keeps the best candidates, until they make up a fixed share of all candidates' occurrences. */
export function withShareThreshold({ terms }: Evidence, scores: Float64Array): Ranking {
  const ranked = [...scores.keys()].filter((id) => scores[id] > 0).sort((a, b) => scores[b] - scores[a]);
  let rest = KEPT_SHARE * terms.list.slice(0, terms.targetCount).reduce((sum, { count }) => sum + count, 0);
  const last = ranked.find((id) => {
    rest -= terms.list[id].count;
    return rest <= 0;
  });
  return { scores, threshold: last === undefined ? 0 : scores[last] };
}
