import { byTarget, type Evidence, normalised, type Ranking, withShareThreshold } from "./evidence.ts";
import { rankByGraph } from "./graph.ts";

/** tf-idf, summing to 1 (Liu, Xu and Zhao 2012, Eq. 5). */
export function importance(evidence: Evidence): Float64Array {
  const { list } = evidence.terms;
  return normalised(
    byTarget(evidence, (id) => list[id].count * evidence.languageOf(list[id].lang).idf(list[id].lemmas)),
  );
}

export function rankByWalk(evidence: Evidence): Ranking {
  return withShareThreshold(evidence, normalised(rankByGraph(evidence.graph, importance(evidence), evidence.lambda)));
}
