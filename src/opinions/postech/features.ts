import { hashString, mix } from "../../learn/hashing.ts";
import { chunkHeads } from "../../syntax/chunks.ts";
import type { Pipeline } from "../../syntax/pipeline.ts";
import { ADJ, ADV, VERB } from "../../text/tags.ts";
import type { HolderLexicon } from "./lexicons.ts";

/** A sentence with all that the features need. Every array has a cell for each word. */
export interface ParsedSentence {
  words: string[];
  lemmas: string[];
  tags: Uint8Array;
  /** SentiWordNet's larger score, in tenths, with its sign. */
  priors: number[];
  heads: Int32Array;
  relations: Uint8Array;
  chunks: Int32Array;
}

/** Groups of the paper's Tables 1 and 2, which training can leave out. */
export const FEATURE_GROUPS = [
  "word",
  "tags",
  "prior",
  "modifiers",
  "tree-priors",
  "capitals",
  "holder-lexicon",
  "roles",
  "expressions",
  "verbs",
];
const [WORD, TAGS, PRIOR, MODIFIERS, TREE_PRIORS, CAPITALS, HOLDER_LEXICON, ROLES, EXPRESSIONS, VERBS] =
  FEATURE_GROUPS.keys();

/** For each word, its features as pairs of a group and a hash. */
export type Features = number[][];

const entries = new WeakMap<Pipeline, Map<string, [lemma: string, prior: number]>>();

export function parseSentence(pipeline: Pipeline, sentence: number): ParsedSentence {
  const { tokens, language } = pipeline;
  const [from, to] = [tokens.bounds[sentence], tokens.bounds[sentence + 1]];
  const { heads, relations } = pipeline.parse(sentence);
  const known = entries.getOrInsertComputed(pipeline, () => new Map<string, [string, number]>());
  if (known.size > 100_000) known.clear();
  const described = Array.from({ length: to - from }, (_, i): [string, number] => {
    const [norm, tag] = [tokens.norm(from + i), tokens.tag[from + i]];
    if (!known.has(`${tag} ${norm}`)) {
      const lemma = language.lemma(norm, tag);
      known.set(`${tag} ${norm}`, [lemma, Math.round(10 * (language.lexicon.get(lemma)?.prior ?? 0))]);
    }
    return known.get(`${tag} ${norm}`) as [string, number];
  });
  return {
    words: Array.from(tokens.word.subarray(from, to), (word) => tokens.words.texts[word]),
    lemmas: described.map(([lemma]) => lemma),
    priors: described.map(([, prior]) => prior),
    tags: tokens.tag.slice(from, to),
    heads: heads.slice(0, to - from),
    relations: relations.slice(0, to - from),
    chunks: chunkHeads(tokens, from, to, heads),
  };
}

/** `describe` adds a word's features, always in the same order, which tells them apart. Both CRFs see five tags. */
function featuresOf(
  { tags }: ParsedSentence,
  describe: (i: number, add: (group: number, value: number) => void) => void,
): Features {
  return Array.from(tags, (_, i) => {
    const list: number[] = [];
    const add = (group: number, value: number): void => {
      list.push(group, mix(mix(0, list.length), value));
    };
    for (let at = i - 2; at <= i + 2; at++) add(TAGS, tags[at] ?? -1);
    describe(i, add);
    return list;
  });
}

/** Table 1. */
export function expressionFeatures(sentence: ParsedSentence): Features {
  const { words, tags, priors, heads } = sentence;
  const ofChildren = priors.map(() => -1);
  for (const [i, head] of heads.entries())
    if (head >= 0) ofChildren[head] = Math.max(ofChildren[head], Math.abs(priors[i]));
  return featuresOf(sentence, (i, add) => {
    add(WORD, hashString(words[i].toLowerCase()));
    add(PRIOR, Math.abs(priors[i]));
    add(MODIFIERS, Number(tags[i - 1] === ADJ));
    add(MODIFIERS, Number(tags[i - 1] === ADV));
    add(TREE_PRIORS, Math.abs(priors[heads[i]] ?? 99));
    add(TREE_PRIORS, ofChildren[i]);
  });
}

/** Table 2. `expressions` is non-zero for each word that the expression CRF tagged. */
export function holderFeatures(
  sentence: ParsedSentence,
  expressions: ArrayLike<number>,
  lexicon: HolderLexicon,
): Features {
  const { words, lemmas, tags, heads, relations, chunks } = sentence;
  const withExpression = new Set(chunks.filter((_, i) => expressions[i] > 0));
  return featuresOf(sentence, (i, add) => {
    const chunk = chunks[i];
    add(WORD, hashString(lemmas[i]));
    add(CAPITALS, Number(/^\p{Lu}/u.test(words[i])));
    add(CAPITALS, Number(/^\p{Lu}+$/u.test(words[i])));
    add(HOLDER_LEXICON, Math.ceil(5 * lexicon.score(lemmas[i])));
    add(ROLES, relations[i]);
    add(ROLES, relations[chunk]);
    add(ROLES, relations[chunks[chunks.indexOf(chunk) - 1]] ?? -1);
    for (let at = i - 1; at <= i + 1; at++) add(EXPRESSIONS, Number(expressions[at] > 0));
    add(EXPRESSIONS, Number(withExpression.has(chunks[heads[chunk]])));
    // The nearest verb above the word, and the main verb, which is the highest.
    const verbs: number[][] = [];
    for (let at = i, path = 0; heads[at] >= 0; at = heads[at]) {
      path = mix(path, relations[at]);
      if (tags[heads[at]] === VERB)
        verbs.push([hashString(words[heads[at]].toLowerCase()), tags[heads[at]], path, relations[i], relations[at]]);
    }
    for (const verb of [verbs[0], verbs.at(-1)]) for (const value of verb ?? [-1, -1, -1, -1, -1]) add(VERBS, value);
  });
}
