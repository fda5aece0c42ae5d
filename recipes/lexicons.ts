import { createRequire } from "node:module";
import { join } from "node:path";
import { toSimplified } from "../src/lang/zh/script.ts";
import { ModelFolder } from "../src/learn/model-folder.ts";
import { type Entry, Lexicon } from "../src/text/lexicon.ts";
import { Table } from "../src/text/table.ts";
import { MODELS, ROOT, readLines } from "./data.ts";
import { wordnetRows } from "./wordnet-source.ts";

function rows(path: string, separator = "\t"): string[][] {
  return readLines(path)
    .filter((line) => line && !/^[#;]/.test(line))
    .map((line) => line.trim().split(separator));
}

function entryOf(entries: Map<string, Entry>, word: string): Entry {
  return entries.getOrInsert(word, { idf: 0, polarity: 0, prior: 0, pos: "", lemmas: [] });
}

function idfByKey(counts: string[][]): Map<string, number> {
  const valid = counts.filter(([, count]) => +count > 0);
  const total = valid.reduce((sum, [, count]) => sum + +count, 0);
  return new Map(valid.map(([key, count]) => [key, -Math.log(+count / total)]));
}

/** The signed prior of each `term#pos#sense`. */
function sentiWordNet(): Map<string, number> {
  const priors = new Map<string, number>();
  for (const [pos, positive, negative, terms] of rows("lexicons-en/sentiwordnet3.tsv.gz").slice(1)) {
    for (const term of terms?.split(" ") ?? [])
      priors.set(term.replace("#", `#${pos}#`), +positive >= +negative ? +positive : -negative);
  }
  return priors;
}

/** Averages sense priors, weighting the n-th sense by 1/n. */
function setPriors(entries: Map<string, Entry>, senses: [word: string, rank: number, prior: number][]): void {
  const weights = new Map<string, number>();
  for (const [word, rank] of senses) weights.set(word, (weights.get(word) ?? 0) + 1 / rank);
  for (const [word, rank, prior] of senses) {
    const entry = entries.get(word);
    if (entry) entry.prior += prior / rank / (weights.get(word) as number);
  }
}

/** WordNet's rules of detachment (morphy), as `suffix>ending`. */
const DETACHMENTS: Record<string, string> = {
  noun: "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
  verb: "s> ies>y es>e es> ed>e ed> ing>e ing>",
  adj: "er> est> er>e est>e",
  adv: "",
};

function english(): Record<string, string> {
  const entries = new Map<string, Entry>();
  for (const [word, idf] of idfByKey(rows("lexicons-en/symspell_unigrams.tsv.gz"))) entryOf(entries, word).idf = idf;
  for (const [name, polarity] of [
    ["positive", 1],
    ["negative", -1],
  ] as const) {
    for (const [word] of rows(`lexicons-en/hu_liu_${name}.txt.gz`))
      if (/^[a-z]+$/.test(word)) entryOf(entries, word).polarity = polarity;
  }
  for (const [column, [part, rules]] of Object.entries(DETACHMENTS).entries()) {
    // Senses seen in tagged text tell a living word from a dictionary curiosity.
    const senses = new Map(wordnetRows(`index.${part}`).map((row) => [row[0], +row[5 + +row[3]]]));
    const exceptions = new Map(
      wordnetRows(`${part}.exc`)
        .reverse()
        .map(([form, base]) => [form, base]),
    );
    for (const [word, entry] of entries) {
      const detached = rules
        .split(" ")
        .filter(Boolean)
        .map((rule) => rule.split(">"))
        .filter(([suffix]) => word.endsWith(suffix) && !word.endsWith("ss"));
      const bases = [
        exceptions.get(word) ?? "",
        ...detached.map(([suffix, ending]) => word.slice(0, -suffix.length) + ending),
      ];
      const idfOf = (base: string): number => entries.get(base)?.idf || 99;
      let base = bases.find((candidate) => candidate.length > (part === "noun" ? 2 : 1) && senses.has(candidate)) ?? "";
      // "Rooms" and "news" are both in WordNet; only the first is a plural. "Data" is not "datum".
      if (
        part === "noun" &&
        senses.has(word) &&
        (idfOf(base) > entry.idf + 1 ||
          !word.endsWith("s") ||
          word === "news" ||
          (senses.get(base) === 0 && senses.get(word) !== 0))
      )
        base = "";
      if (
        part === "noun" &&
        !senses.has(word) &&
        !base &&
        /[a-z]{2}[^isu]s$/.test(word) &&
        !/^(?:alway|perhap|doe|toward|sometime)s$/.test(word) &&
        entries.has(word.slice(0, -1))
      )
        entry.lemmas[0] = word.slice(0, -1);
      if (part === "adj" && (senses.get(word) ?? 0) > 0 && !exceptions.has(word) && !/(?:er|est)$/.test(word))
        base = "";
      if (base && base !== word) entry.lemmas[column] = base;
      const letter = "nvar"[column];
      if (senses.has(base || word)) entry.pos += senses.get(base || word) ? letter.toUpperCase() : letter;
    }
  }
  setPriors(
    entries,
    [...sentiWordNet()].map(([key, prior]) => [key.split("#")[0], +key.split("#")[2], prior]),
  );
  for (const entry of entries.values()) entry.lemmas = Array.from(entry.lemmas, (lemma) => lemma ?? "");
  const isNoun = (word: string): boolean =>
    word.length > 2 && /n/i.test(entries.get(word)?.pos ?? "") && (entries.get(word) as Entry).idf > 6.5;
  const pairs = [...idfByKey(rows("lexicons-en/symspell_bigrams.tsv.gz"))].filter(([pair]) =>
    pair.split(" ").every(isNoun),
  );
  return {
    "en/lexicon.tsv": Lexicon.serialise(entries),
    "en/word-pairs.tsv": Table.serialise(pairs.map(([pair, idf]) => [pair, idf.toFixed(1)])),
  };
}

/** Chinese Open Wordnet: each word's WordNet 3.0 synsets, as `offset-pos`. */
export function chineseSenses(): Map<string, string[]> {
  const senses = new Map<string, string[]>();
  for (const [synset, , lemma] of rows("lexicons-zh/cow-wn30.tab.gz")) {
    const word = lemma?.replace(/\+.*/, "");
    if (word) senses.getOrInsert(word, []).push(synset);
  }
  return senses;
}

function chinese(): Record<string, string> {
  const entries = new Map<string, Entry>();
  const counts = new Map<string, number>();
  for (const [word, count, pos] of rows(join(ROOT, "node_modules/@node-rs/jieba/dict.txt"), " ")) {
    counts.set(word, +count);
    if (+count >= 12 && word.length <= 4) entryOf(entries, word).pos = pos;
  }
  const votes = new Map<string, number>();
  const vote = (word: string, polarity: number): unknown =>
    word.length <= 4 && votes.set(word, (votes.get(word) ?? 0) + polarity);
  const sign = (name: string): number =>
    name === "positive" || name === "1" ? 1 : name === "negative" || name === "2" ? -1 : 0;
  for (const [, word, polarity] of rows("lexicons-zh/ntusd.tsv.gz").slice(1)) vote(word, sign(polarity));
  for (const [word, , polarity] of rows("lexicons-zh/hownet.tsv.gz").slice(1)) vote(word, sign(polarity));
  for (const [word, , , , polarity] of rows("lexicons-zh/dutir.tsv.gz").slice(1)) vote(word, sign(polarity));
  for (const [word, total] of votes)
    if (total !== 0 && counts.has(word)) entryOf(entries, word).polarity = Math.sign(total);
  for (const [word, idf] of rows(join(ROOT, "node_modules/@node-rs/jieba/idf.txt"), " "))
    if (entries.has(word)) entryOf(entries, word).idf = +idf;

  const priors = sentiWordNet();
  const bySynset = new Map<string, number>();
  for (const [part, pos] of Object.entries({ noun: "n", verb: "v", adj: "a", adv: "r" })) {
    for (const row of wordnetRows(`index.${part}`)) {
      for (const [i, offset] of row.slice(-row[2]).entries())
        bySynset.set(`${offset}-${pos}`, priors.get(`${row[0]}#${pos}#${i + 1}`) ?? 0);
    }
  }
  setPriors(
    entries,
    [...chineseSenses()].flatMap(([word, synsets]) =>
      synsets.map((synset): [string, number, number] => [word, 1, bySynset.get(synset) ?? 0]),
    ),
  );

  // Only Taiwanese terms that mainland text hardly uses: 程序 and 文件 mean something else there.
  const toMainland = createRequire(import.meta.url)("opencc-js").Converter({ from: "twp", to: "cn" });
  const toTaiwan = createRequire(import.meta.url)("opencc-js").Converter({ from: "cn", to: "twp" });
  for (const word of [...entries.keys()]) {
    const taiwanese: string = toTaiwan(word);
    const folded = toSimplified(taiwanese);
    if (folded !== word && toMainland(taiwanese) === word && 5 * (counts.get(folded) ?? 0) < (counts.get(word) ?? 0)) {
      entries.set(folded, { ...entryOf(entries, word), lemmas: [word] });
    }
  }
  return { "zh/lexicon.tsv": Lexicon.serialise(entries) };
}

export function buildLexicons(): void {
  ModelFolder.write(MODELS, { ...english(), ...chinese() });
}
