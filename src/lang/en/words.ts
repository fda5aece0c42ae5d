import { wordClasses } from "../../text/language.ts";
import { LINK } from "../../text/markup.ts";
import { WordClass } from "../../text/word-types.ts";

/** Their full stop does not end a sentence. */
export const ABBREVIATIONS =
  "mr mrs ms dr prof st mt sen sens rep reps gov gen lt col sgt capt rev jr sr vs inc corp co ltd ave blvd approx " +
  "jan feb aug sept oct nov dec calif fla";

/** Negated verbs typed without the apostrophe, less their "nt". */
export const NEGATED_STEMS = "do does did is was were are would could should has have had ca wo ai";

const classesOfWord = wordClasses([
  [WordClass.negator, "not n't no never neither nor without hardly barely scarcely nothing none"],
  [
    WordClass.degree,
    "very really so too quite extremely incredibly super pretty fairly rather somewhat absolutely totally truly slightly highly",
  ],
  [WordClass.terminal, ". ! ?"],
  [WordClass.clauseBreak, ", ; : ... -- ( ) but although though however while whereas because yet"],
  [WordClass.quote, "\" '"],
  [WordClass.closer, ") ]"],
  [WordClass.condition, "if unless whether"],
  [WordClass.denial, "deny denies denied denying disputed disputes refuted refutes"],
  [
    WordClass.hedge,
    "too far overly bit little somewhat slightly wish wished hope hoped want wanted expected could should would if",
  ],
  [WordClass.hyphen, "-"],
  [
    WordClass.vague,
    `thing things one ones lot lots bit way ways time times day days night nights week weeks month months year years hour
     hours minute minutes people person everyone everything something anything nothing anyone someone kind sort type part
     stuff reason point fact idea problem problems issue issues complaint complaints plus end star stars side job`,
  ],
  [WordClass.irregular, `${ABBREVIATIONS} cannot ${NEGATED_STEMS.replace(/\w+/g, "$&nt")}`],
]);

export function classesOf(norm: string): number {
  return classesOfWord(norm) | (/^[a-z]$/.test(norm) ? WordClass.irregular : 0);
}

const PLAIN_WORD = /^[a-z]+$/;
const RESPELLINGS: [RegExp, string][] = [
  [/[‘’`´]/g, "'"],
  [/^(?:[“”„«»]|'')$/, '"'],
  [/^(?:nt|n 't)$/, "n't"],
  [/^(?:\.{2,}|…+)$/, "..."],
  [/^(?:-{2,}|[–—]+)$/, "--"],
  [/^[.!?]*([!?])\.*$/, "$1"],
  [/^(?:https?:\/\/|www\.).*|.+@.+/, LINK],
  // "Goooood" is "good".
  [/([a-z])\1{2,}/g, "$1$1"],
];

export function normalise(word: string): string {
  let norm = word.toLowerCase();
  if (PLAIN_WORD.test(norm) && norm !== "nt" && !/(.)\1\1/.test(norm)) return norm;
  for (const [pattern, spelling] of RESPELLINGS) norm = norm.replace(pattern, spelling);
  return norm;
}

/** Frequent words that mark a text as English. */
export const FUNCTION_WORDS =
  /\b(?:the|and|it|to|of|for|with|this|that|was|is|are|were|we|my|not|very|but|have|you|great|good|love)\b/gi;
