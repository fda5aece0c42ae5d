import { byTarget, type Evidence, listedPolarity, normalised, type Ranking, withShareThreshold } from "../evidence.ts";
import { spread } from "../graph.ts";
import { LEAST_SUPPORT, type Terms } from "../terms.ts";
import { importance } from "../wtm.ts";

/** Hu and Liu's least p-support: occurrences outside any longer frequent phrase. */
const LEAST_PURE_SUPPORT = 3;
const HITS_STEPS = 50;

function byCount(evidence: Evidence, isKept: (id: number) => unknown): Ranking {
  return { scores: byTarget(evidence, (id) => (isKept(id) ? evidence.terms.list[id].count : 0)), threshold: 1 };
}

export function rankByFrequency(evidence: Evidence): Ranking {
  return withShareThreshold(evidence, normalised(byCount(evidence, () => true).scores));
}

export function rankByTfIdf(evidence: Evidence): Ranking {
  return withShareThreshold(evidence, importance(evidence));
}

/** [terms]: Hu and Liu's frequent features, after redundancy pruning. Their phrases are compact by construction. */
export function frequentFeatures({ list, targetCount }: Terms, sentences: number): Uint8Array {
  const least = Math.max(2, LEAST_SUPPORT * sentences);
  const inPhrases = new Set(
    list.slice(0, targetCount).flatMap(({ lemmas, count }) => (lemmas.length > 1 && count >= least ? lemmas : [])),
  );
  const isRedundant = (lemmas: string[], count: number): boolean =>
    lemmas.length === 1 && inPhrases.has(lemmas[0]) && count < LEAST_PURE_SUPPORT;
  return Uint8Array.from(list, ({ lemmas, count }, id) =>
    Number(id < targetCount && (count >= least || inPhrases.has(lemmas.join())) && !isRedundant(lemmas, count)),
  );
}

/** Hu and Liu 2004: frequent features, and infrequent ones that the frequent ones' adjectives point to. */
export function rankHu(evidence: Evidence): Ranking {
  const { targets, words } = evidence.graph;
  const frequent = frequentFeatures(evidence.terms, evidence.sentences);
  const opinionWords = new Set(words.filter((_, e) => frequent[targets[e]]));
  const infrequent = new Set(targets.filter((_, e) => opinionWords.has(words[e])));
  return byCount(evidence, (id) => frequent[id] || infrequent.has(id));
}

/** Every term that links lead to from the seeds, the adjectives of the opinion lexicon (Qiu et al. 2011, Figure 3). */
function propagate(evidence: Evidence): Uint8Array {
  const { list, targetCount } = evidence.terms;
  const { keys } = evidence.links;
  const reached = Uint8Array.from(list, (_, id) => Number(id >= targetCount && listedPolarity(evidence, id) !== 0));
  for (let isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (let at = 0; at < keys.length; at += 2) {
      if (reached[keys[at]] === reached[keys[at + 1]]) continue;
      reached[keys[at]] = reached[keys[at + 1]] = 1;
      isGrowing = true;
    }
  }
  return reached;
}

/** Double propagation, with its global pruning of targets that occur once. */
export function rankByPropagation(evidence: Evidence): Ranking {
  const reached = propagate(evidence);
  return byCount(evidence, (id) => reached[id] && evidence.terms.list[id].count > 1);
}

/** Zhang et al. 2010, Eq. 7: a target's HITS authority times the logarithm of its frequency. */
export function rankByHits(evidence: Evidence): Ranking {
  const { list, targetCount } = evidence.terms;
  const { keys } = evidence.links;
  // Whatever points at a target is its hub: an opinion word, "no", or another target such as its whole.
  const rows = Int32Array.from({ length: keys.length / 2 }, (_, row) => row).filter(
    (row) => keys[2 * row] < targetCount,
  );
  const [targets, hubs] = [0, 1].map((side) => rows.map((row) => keys[2 * row + side]));
  const ones = new Float64Array(rows.length).fill(1);
  let authority: Float64Array = new Float64Array(list.length).fill(1);
  for (let step = 0; step < HITS_STEPS; step++)
    authority = normalised(spread(spread(authority, targets, hubs, ones), hubs, targets, ones));
  return withShareThreshold(evidence, normalised(authority.map((value, id) => value * Math.log(1 + list[id].count))));
}
