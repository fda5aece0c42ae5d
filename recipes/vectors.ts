import { readFileSync } from "node:fs";
import { join } from "node:path";
import { toBytes } from "../src/learn/model-file.ts";
import { ModelFolder } from "../src/learn/model-folder.ts";
import { WordVectors } from "../src/syntax/word-vectors.ts";
import { tokenise } from "../src/text/language.ts";
import { BUILD, MODELS, mayTrainOn, readCorpus, readJsonLines, readLines, writeJsonLines } from "./data.ts";
import { Sentences } from "./sentences.ts";

const SIZE: Record<string, number> = { en: 48_000, zh: 40_000 };
const CORPORA: Record<string, string[]> = {
  en: [
    ...["hotels-1", "electronics", "shopping", "restaurants"].map((name) => `reviews-en/unlabelled/${name}`),
    "news/polnear.train",
    "news/gum_attribution.train",
  ],
  zh: [
    ...[
      "meituan-hotpot",
      "hotel",
      "shopping",
      "jd-phone",
      "waimai",
      "asap-restaurant-sample",
      "gmaps-taipei-restaurant-hant",
    ].map((name) => `reviews-zh/${name}`),
    "news/tw_president_zh_hant",
  ],
};

/** Chooses the words that get a vector: the commonest, by our corpora and by general text together. */
export function writeVectorWords(code: string): void {
  const { language, tokens } = new Sentences(code);
  const shares = new Map<string, number>();
  const add = (word: string, norm: string, share: number): void => {
    for (const key of new Set(language.units(word, norm).flatMap((unit) => unit.vectorKeys)))
      shares.set(key, (shares.get(key) ?? 0) + share);
  };
  const counts = new Map<string, number>();
  let total = 0;
  for (const { text } of CORPORA[code].flatMap((name) => readCorpus(name).filter((_, i) => i % 2 === 0))) {
    if (!mayTrainOn(text)) continue;
    tokenise(language, text, tokens);
    for (let i = 0; i < tokens.count; i++) counts.set(tokens.norm(i), (counts.get(tokens.norm(i)) ?? 0) + 1);
    total += tokens.count;
  }
  for (const [norm, count] of counts) add(norm, norm, (count - 0.9) / total);
  for (const line of readLines(join(MODELS, code, "lexicon.tsv")).filter(Boolean)) {
    const word = line.split("\t")[0];
    add(
      word,
      word,
      Math.exp(-language.idf([word])) * (code === "zh" ? 0.1 : 1) + (language.lexicon.get(word)?.polarity ? 1e-7 : 0),
    );
  }
  const words = [...shares].filter(([word]) => !/\s/.test(word) && word.isWellFormed()).sort((a, b) => b[1] - a[1]);
  writeJsonLines(
    join(BUILD, `${code}-vector-words.jsonl`),
    words.slice(0, SIZE[code]).map(([word]) => word),
  );
}

export function packVectors(code: string): void {
  const words = readJsonLines<string>(join(BUILD, `${code}-vector-words.jsonl`));
  const values = new Float32Array(readFileSync(join(BUILD, `${code}-vectors.f32`)).buffer);
  const keys = new Sentences(code).language.units("a", "a")[0].vectorKeys.length;
  // Rounding to 6 bits costs no accuracy and lets the file compress.
  const coarse = toBytes(values, 127 / 8).map((value) => 4 * Math.max(-31, Math.min(31, value)));
  ModelFolder.write(MODELS, { [`${code}/vectors.bin`]: WordVectors.pack(words, coarse, keys) });
}
