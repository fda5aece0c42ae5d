import { WordClass } from "../text/word-types.ts";
import { ALIGNED, byTarget, type Evidence, GIVEN, LINK_COLUMNS, listedPolarity, type Ranking } from "./evidence.ts";
import { rankByGraph } from "./graph.ts";
import { CERTAIN } from "./shard.ts";

const T = (name: string, value: number): number => Number(process.env[name] ?? value);
/** What an aligned link that the sentence model did not report is worth, against a certain opinion. */
const ALIGNED_WORTH = T("AW", 0.25);
/** How far a word of the opinion lexicon is trusted before the corpus has spoken. */
const LEXICON_PRIOR = 0.7;
/** The least score of a target, in opinions; and in a large corpus, its least share of all of them. */
const LEAST_SCORE = T("LS", 0.5);
const LEAST_SHARE = 1 / 10_000;

/** [terms]: how far each word is an opinion word here. The lexicon is the prior, and the sentence model the evidence. */
export function opinionWordChances(evidence: Evidence): Float64Array {
  const { links, terms } = evidence;
  const given = new Float64Array(terms.list.length);
  for (let row = 0; 2 * row < links.keys.length; row++) given[links.keys[2 * row + 1]] += links.values[row * LINK_COLUMNS + GIVEN] / CERTAIN;
  return given.map((sum, id) => (id < terms.targetCount ? 0 : Math.min(1, (2 * sum + (listedPolarity(evidence, id) ? 2 * LEXICON_PRIOR : 0)) / (terms.list[id].count + 2))));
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
    expected[links.keys[2 * row]] += (ALIGNED_WORTH * chances[links.keys[2 * row + 1]] * links.values[row * LINK_COLUMNS + ALIGNED]) / CERTAIN;
  }
  const importance = byTarget(evidence, (id) => {
    const { lang, lemmas, count } = terms.list[id];
    const language = evidence.languageOf(lang);
    if (expected[id] === 0 || language.classesOf(lemmas.join(language.separator)) & WordClass.vague) return 0;
    // A noun that is often used and seldom judged is more likely the model's slip.
    const judged = Math.min(1, (expected[id] + 0.3) / (0.1 * count + 0.2));
    return (expected[id] + T("FW", 0.05) * Math.min(count - 1, 10 * expected[id])) * judged;
  });
  // Only opinion words carry confidence from one target to another.
  const weights = graph.weights.map((weight, e) => weight * Math.sqrt(chances[graph.words[e]]));
  const walked = rankByGraph({ ...graph, weights }, importance, lambda);
  const total = importance.reduce((sum, value) => sum + value, 0);
  const scale = total / (walked.reduce((sum, value, id) => sum + (importance[id] > 0 ? value : 0), 0) || 1);
  return { scores: walked.map((value, id) => (importance[id] > 0 ? value * scale : 0)), threshold: Math.max(LEAST_SCORE, LEAST_SHARE * total) };
}

/** An opinion that scores this share of the sentence model's threshold may still be admitted by the corpus. */
export const DOUBT = T("DB", 0.5);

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

/** Whether an opinion stands, given its terms (-1 for none or too rare) and its confidence. */
export function isAdmitted({ strength, judged }: Feedback, target: number, word: number, confidence: number, isDoubtful: boolean): boolean {
  if (target < 0) return !isDoubtful;
  if (isDoubtful) return strength[target] - confidence >= T("ST", 1) && judged[target] >= T("JU", 0.15) && word >= 0 && strength[word] >= T("SW", 0.2);
  return confidence >= T("DC", 0.5) || judged[target] >= T("DJ", 0.08);
}
