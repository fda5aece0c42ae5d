import { WordClass } from "../text/word-types.ts";
import { ALIGNED, byTarget, type Evidence, GIVEN, LINK_COLUMNS, listedPolarity, type Ranking } from "./evidence.ts";
import { type Graph, rankByGraph, totalsOf } from "./graph.ts";
import { CERTAIN } from "./shard.ts";

/** What an aligned link that the sentence model did not report is worth, against a certain opinion. */
const ALIGNED_WORTH = 0.25;
/** How far a word of the opinion lexicon is trusted before the corpus has spoken. */
const LEXICON_PRIOR = 0.7;
/** What each further use of a judged noun adds. */
const REPEAT_WORTH = 0.05;
const LEAST_FOUND = 0.4;
/** Added to each term's total of links. */
const SMOOTHING = 4;
/** The least score of a target, in opinions; and in a large corpus, its least share of all of them. */
const LEAST_SCORE = 0.5;
const LEAST_SHARE = 1 / 10_000;

/** [terms]: how far each word is an opinion word here. The lexicon is the prior, and the sentence model the evidence. */
export function opinionWordChances(evidence: Evidence): Float64Array {
  const { links, terms } = evidence;
  const given = new Float64Array(terms.list.length);
  for (let row = 0; 2 * row < links.keys.length; row++)
    given[links.keys[2 * row + 1]] += links.values[row * LINK_COLUMNS + GIVEN] / CERTAIN;
  return given.map((sum, id) =>
    id < terms.targetCount
      ? 0
      : Math.min(1, (2 * sum + (listedPolarity(evidence, id) ? 2 * LEXICON_PRIOR : 0)) / (terms.list[id].count + 2)),
  );
}

/**
 * The paper's association is 1 for two words that meet once and nowhere else, so its walk feeds slips back to
 * themselves. Here a link weighs count / sqrt(target's total x word's total), which also keeps M's norm at most 1, and
 * less while either total is small or the word is unlikely to be an opinion word.
 */
function confidenceGraph(graph: Graph, chances: Float64Array): Graph {
  const { targets, words, counts } = graph;
  const totals = totalsOf(graph).map((total) => total + SMOOTHING);
  return {
    ...graph,
    weights: counts.map((count, e) => count * Math.sqrt(chances[words[e]] / (totals[targets[e]] * totals[words[e]]))),
  };
}

/**
 * The graph ranking of the paper, on better evidence. A candidate's importance is the number of opinions that it is
 * expected to have, by the sentence model and by its alignment with opinion words. Scores are in opinions too.
 */
export function rankHybrid(evidence: Evidence): Ranking {
  const { links, terms, found, graph, lambda } = evidence;
  const chances = opinionWordChances(evidence);
  const expected = found.map((sum) => sum / CERTAIN);
  for (let row = 0; 2 * row < links.keys.length; row++) {
    expected[links.keys[2 * row]] +=
      (ALIGNED_WORTH * chances[links.keys[2 * row + 1]] * links.values[row * LINK_COLUMNS + ALIGNED]) / CERTAIN;
  }
  const importance = byTarget(evidence, (id) => {
    const { lang, lemmas, count } = terms.list[id];
    const language = evidence.languageOf(lang);
    if (expected[id] === 0 || language.classesOf(lemmas.join(language.separator)) & WordClass.vague) return 0;
    // A noun that is often used and seldom judged is more likely the model's slip.
    const judged = Math.min(1, (expected[id] + 0.3) / (0.1 * count + 0.2));
    // On the dev terms, a candidate that the sentence model never surely found was right a quarter of the time at best.
    const trust = found[id] >= LEAST_FOUND * CERTAIN ? 1 : 0.4;
    return trust * (expected[id] + REPEAT_WORTH * Math.min(count - 1, 10 * expected[id])) * judged;
  });
  const walked = rankByGraph(confidenceGraph(graph, chances), importance, lambda);
  const total = importance.reduce((sum, value) => sum + value, 0);
  // Eq. 7 shrinks importance by lambda; undoing that keeps the scores in opinions.
  const scale = lambda > 0 ? 1 / lambda : total / (walked.reduce((sum, value) => sum + value, 0) || 1);
  return {
    scores: walked.map((value, id) => (importance[id] > 0 ? value * scale : 0)),
    threshold: Math.max(LEAST_SCORE, LEAST_SHARE * total),
  };
}

/** An opinion that scores this share of the sentence model's threshold may still be admitted by the corpus. */
export const DOUBT = 0.5;

/** What the corpus has taught, as it flows back to the sentences. */
export interface Feedback {
  /** [terms]: a target's score, or an opinion word's chance. */
  strength: Float64Array;
  /** [terms]: the share of a target's occurrences in which it is judged. */
  judged: Float64Array;
}

export function feedbackOf(evidence: Evidence, { scores }: Ranking): Feedback {
  const strength = opinionWordChances(evidence).map((chance, id) => chance + scores[id]);
  return { strength, judged: byTarget(evidence, (id) => (scores[id] + 0.3) / (evidence.terms.list[id].count + 1)) };
}

/** A doubtful opinion is admitted if its target is judged elsewhere, and often, and its word is an opinion word. */
const ADMIT = { elsewhere: 1, judged: 0.15, word: 0.2 };
/** Any other is kept if it is fairly sure, or its target is judged now and then. */
const KEEP = { confidence: 0.5, judged: 0.08 };

/** Whether an opinion stands, given its terms (-1 for none or too rare) and its confidence. */
export function isAdmitted(
  { strength, judged }: Feedback,
  target: number,
  word: number,
  confidence: number,
  isDoubtful: boolean,
): boolean {
  if (target < 0) return !isDoubtful;
  if (isDoubtful)
    return (
      strength[target] - confidence >= ADMIT.elsewhere &&
      judged[target] >= ADMIT.judged &&
      word >= 0 &&
      strength[word] >= ADMIT.word
    );
  return confidence >= KEEP.confidence || judged[target] >= KEEP.judged;
}
