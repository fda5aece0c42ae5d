import { ModelFolder } from "../src/learn/model-folder.ts";
import { Random } from "../src/learn/random.ts";
import { Parser } from "../src/syntax/parser.ts";
import { type TaggedSentence, Tagger, trainTagger } from "../src/syntax/tagger.ts";
import { WordVectors } from "../src/syntax/word-vectors.ts";
import { tokenise } from "../src/text/language.ts";
import { ADJ, ADV, NOUN, PROPN, PUNCT } from "../src/text/tags.ts";
import { MAX_SENTENCE_TOKENS, type Tokens } from "../src/text/tokens.ts";
import { WordClass } from "../src/text/word-types.ts";
import { MODELS, mayTrainOn, readModelLabels } from "./data.ts";
import { Sentences } from "./sentences.ts";
import { mergeWords, readTreebank, relationsOf, type Tree, tagsOf, toVersion2 } from "./treebanks.ts";

/** Makes the given words the one sentence of `tokens`, or several if it is too long for one. */
export function setWords(tokens: Tokens, forms: string[]): void {
  tokens.clear("");
  for (const [i, form] of forms.entries()) tokens.push(tokens.words.idOf(form), i, i + 1);
  tokens.endSentence();
}

function recased(tree: Tree, change: (form: string) => string): Tree {
  return { ...tree, words: tree.words.map((word) => ({ ...word, form: change(word.form) })) };
}

function trainingTrees(code: string, { language, tokens }: Sentences): Tree[] {
  if (code === "en")
    return ["en_ewt.train", "en_gum.train"].flatMap(readTreebank).filter((tree) => mayTrainOn(tree.text));
  // Each sentence twice: in the treebank's words, and in ours.
  return readTreebank("zh_gsdsimp-ud1.train")
    .filter((tree) => mayTrainOn(tree.text))
    .map(toVersion2)
    .flatMap((tree) => {
      tokenise(language, tree.text, tokens);
      return [tree, mergeWords(tree, new Set(tokens.end.subarray(0, tokens.count)))];
    });
}

/**
 * Wikipedia has hardly any evaluative words, so the first tagger is corrected on model-labelled reviews: a one-word
 * expression that the corpus shows after degree words is an adjective, and a one-word target is a noun.
 */
function correctedReviews({ language, tokens }: Sentences, tagger: Tagger): TaggedSentence[] {
  const records = readModelLabels("zh-reviews.train").filter((record) => mayTrainOn(record.text));
  const gradable = new Set<string>();
  for (const record of records) {
    tokenise(language, record.text, tokens);
    for (let i = 1; i < tokens.count; i++) if (tokens.is(i - 1, WordClass.degree)) gradable.add(tokens.norm(i));
  }
  for (const verb of ["喜欢", "推荐", "爱", "不", "没", "没有", "有", "是", "值得"]) gradable.delete(verb);
  return records.flatMap((record) => {
    tokenise(language, record.text, tokens);
    tagger.tag(tokens);
    for (const { target, expression } of record.opinions ?? []) {
      const [from, to] = tokens.covering(expression ?? [0, 0]);
      if (to > from && (to - from === 1 || tokens.is(from, WordClass.negator)) && gradable.has(tokens.norm(to - 1)))
        tokens.tag[to - 1] = ADJ;
      const [first, last] = tokens.covering(target ?? [0, 0]);
      if (last > first && tokens.tag[last - 1] !== PROPN) tokens.tag[last - 1] = NOUN;
    }
    for (let i = 0; i < tokens.count; i++) {
      if (tokens.is(i, WordClass.degree)) tokens.tag[i] = ADV;
      else if (/^[\p{P}\p{S}]+$/u.test(tokens.norm(i))) tokens.tag[i] = PUNCT;
    }
    const words = Array.from(tokens.word.subarray(0, tokens.count), (word) => tokens.words.texts[word]);
    return record.opinions?.length && words.length < 25
      ? [{ words, tags: [...tokens.tag.subarray(0, tokens.count)] }]
      : [];
  });
}

function tagged(tree: Tree): TaggedSentence {
  return { words: tree.words.map((word) => word.form), tags: tagsOf(tree) };
}

function withOtherCases(trees: Tree[]): Tree[] {
  const random = new Random(1);
  const some = (share: number): Tree[] => trees.filter(() => random.next() < share);
  return [
    ...trees,
    ...some(0.3).map((tree) => recased(tree, (form) => form.toLowerCase())),
    ...some(0.06).map((tree) => recased(tree, (form) => form[0].toUpperCase() + form.slice(1))),
    ...some(0.03).map((tree) => recased(tree, (form) => form.toUpperCase())),
  ];
}

export function buildTagger(code: string): void {
  const sentences = new Sentences(code);
  const trees = trainingTrees(code, sentences);
  const examples = (code === "en" ? withOtherCases(trees) : trees).map(tagged);
  let model = trainTagger(sentences.language, examples, 6);
  if (code === "zh") {
    const reviews = correctedReviews(sentences, new Tagger(sentences.language, sentences.tokens.words, model));
    model = trainTagger(sentences.language, [...examples, ...reviews], 6);
  }
  ModelFolder.write(MODELS, { [`${code}/tagger.bin`]: model });
}

export function buildParser(code: string): void {
  const sentences = new Sentences(code);
  const { language, tokens } = sentences;
  const vectors = new WordVectors(new ModelFolder(MODELS).bytes(`${code}/vectors.bin`));
  const parser = new Parser(
    { language, words: tokens.words, vectors },
    { width: 64, layers: "cscscsc", rows: 1 << 14 },
  );
  const trees = trainingTrees(code, sentences).filter((tree) => tree.words.length <= MAX_SENTENCE_TOKENS);
  // Each half is tagged by a tagger that has not seen it, so that the parser meets realistic mistakes.
  const halves = [0, 1].map((half) => trees.filter((_, i) => (i >> 5) % 2 === half));
  const examples = halves.flatMap((half, h) => {
    const tagger = new Tagger(language, tokens.words, trainTagger(language, halves[1 - h].map(tagged), 3));
    return half.map((tree) => {
      setWords(tokens, tagged(tree).words);
      tagger.tag(tokens);
      return parser.example(tokens, {
        heads: Int32Array.from(tree.words, (word) => word.head),
        relations: Uint8Array.from(relationsOf(tree)),
      });
    });
  });
  const model = parser.train(examples, {
    epochs: 14,
    batch: 16,
    rate: 0.003,
    dropout: code === "en" ? 0.1 : 0.25,
    onEpoch: console.error,
  });
  ModelFolder.write(MODELS, { [`${code}/parser.bin`]: model });
}
