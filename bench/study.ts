/** The experiments of Liu, Xu and Zhao 2012, as tables and figures: `npx tsx bench/study.ts [FOLDER]`. */
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, readCorpus } from "../recipes/data.ts";
import { Sentences } from "../recipes/sentences.ts";
import { METHODS } from "../src/corpus/methods.ts";
import { type LabelledRecord, type MineOptions, mine } from "../src/index.ts";
import { goldTerms, plainTerm, scoreTerms } from "../src/jobs/scoring.ts";
import { Random } from "../src/learn/random.ts";
import { CRD, markdown, mean } from "./common.ts";
import { lineChart } from "./figures.ts";

const folder = process.argv[2] ?? join(ROOT, "docs/study");
const SETS = {
  English: CRD,
  Chinese: ["peng2018-camera", "peng2018-notebook", "peng2018-phone", "dimabsa2024-restaurant-hans"].map(
    (name) => `reviews-zh/${name}.test`,
  ),
};
const NAMES = Object.keys(METHODS).filter((name) => name !== "postech");
const REFERENCES = ["hybrid", "frequency", "tf-idf"];
const RESAMPLES = 1000;

const label = (method: string): string => (method === "hybrid" ? "hybrid*" : method);
const shortName = (corpus: string): string => basename(corpus).replace(/\.\w+$|20\d\d|-restaurant-hans/g, "");
const ranked = new Map<string, string[]>();

async function targetsOf(corpus: string, options: MineOptions): Promise<string[]> {
  const key = JSON.stringify([corpus, options]);
  if (!ranked.has(key))
    ranked.set(
      key,
      (await mine(readCorpus(corpus), options)).targets.map(({ target }) => target),
    );
  return ranked.get(key) as string[];
}

/** For each distinct gold or predicted term: whether it is gold, predicted, and matched by the other side. */
type Outcome = [isGold: number, isPredicted: number, isMatched: number];

/** Lenient: a term also matches one that holds it as whole words, or in Chinese as characters. */
function outcomesOf(gold: Set<string>, targets: string[], isLenient: boolean): Outcome[] {
  const predicted = new Set(targets.map(plainTerm));
  const spaced = (term: string): string => (/\p{sc=Han}/u.test(term) ? term : ` ${term} `);
  const matches = (term: string, others: Set<string>): boolean =>
    others.has(term) ||
    (isLenient &&
      [...others].some((other) => spaced(other).includes(spaced(term)) || spaced(term).includes(spaced(other))));
  return [...new Set([...gold, ...predicted])].map((term) => [
    Number(gold.has(term)),
    Number(predicted.has(term)),
    Number(matches(term, gold.has(term) ? predicted : gold)),
  ]);
}

function fOf(outcomes: Outcome[]): number {
  const [p, r] = [1, 0].map(
    (side) =>
      outcomes.filter((one) => one[side] && one[2]).length / Math.max(1, outcomes.filter((one) => one[side]).length),
  );
  return (200 * p * r) / (p + r || 1);
}

async function outcomes(corpora: string[], options: MineOptions, isLenient = false): Promise<Outcome[][]> {
  const all = [];
  for (const corpus of corpora)
    all.push(outcomesOf(goldTerms(readCorpus(corpus)), await targetsOf(corpus, options), isLenient));
  return all;
}

/** Mean F, with a 95% interval from resampling each set's terms. */
function withInterval(sets: Outcome[][]): string {
  const random = new Random(1);
  const means = Array.from({ length: RESAMPLES }, () =>
    mean(sets.map((set) => fOf(set.map(() => set[random.below(set.length)])))),
  ).sort((a, b) => a - b);
  return `${mean(sets.map(fOf)).toFixed(1)} (${means[0.025 * RESAMPLES].toFixed(1)} to ${means[0.975 * RESAMPLES].toFixed(1)})`;
}

async function methodTable(corpora: string[]): Promise<string> {
  const rows = [];
  for (const method of NAMES) {
    const strict = await outcomes(corpora, { method });
    rows.push([
      label(method),
      ...strict.map((set) => fOf(set).toFixed(1)),
      withInterval(strict),
      withInterval(await outcomes(corpora, { method }, true)),
    ]);
  }
  return markdown(["Method", ...corpora.map(shortName), "Mean, strict", "Mean, lenient"], rows);
}

async function comparison(
  file: string,
  title: string,
  settings: [name: string, options: MineOptions][],
): Promise<string> {
  const all = [...settings, ...REFERENCES.map((method): [string, MineOptions] => [label(method), { method }])];
  const series: [string, number[]][] = [];
  for (const [language, corpora] of Object.entries(SETS)) {
    const values = [];
    for (const [, options] of all) values.push(mean((await outcomes(corpora, options)).map(fOf)));
    series.push([language, values]);
  }
  writeFileSync(
    join(folder, `${file}.svg`),
    lineChart(
      `${title}: mean F`,
      all.map(([name]) => name),
      series,
    ),
  );
  return `## ${title}\n\n![${title}](${file}.svg)\n\n${markdown(
    ["", ...all.map(([name]) => name)],
    series.map(([name, values]) => [name, ...values.map((value) => value.toFixed(1))]),
  )}`;
}

/** Only candidates that occur in the gold text count, and as many are kept as there are gold terms. */
async function corpusSize(name: string, goldName: string, unlabelled: string[]): Promise<string> {
  const gold = readCorpus(goldName);
  const terms = goldTerms(gold);
  const words = ` ${gold.flatMap(({ text }) => text.split(/[^\p{L}\p{N}]+/u).map(plainTerm)).join(" ")} `;
  const reviews = new Random(1).shuffle(
    unlabelled
      .flatMap((corpus) => readCorpus(`reviews-en/unlabelled/${corpus}`))
      .map(({ id, text }): LabelledRecord => ({ id, text })),
  );
  const splitter = new Sentences("en");
  const perReview = reviews.slice(0, 1000).flatMap((review) => splitter.split(review)).length / 1000;
  const sizes = [0, 1000, 10_000, 100_000, Infinity];
  const series: [string, number[]][] = [];
  for (const method of ["wtm", ...REFERENCES]) {
    const values = [];
    for (const size of sizes) {
      const { targets } = await mine([...gold, ...reviews.slice(0, Math.round(size / perReview))], {
        method,
        top: 5000,
      });
      const seen = targets
        .map(({ target }) => target)
        .filter((target) => words.includes(` ${target.split(/[ -]/).map(plainTerm).join(" ")} `));
      values.push(scoreTerms(terms, seen.slice(0, terms.size)).f1);
    }
    series.push([label(method), values]);
  }
  const categories = sizes.map((size) => (size < Infinity ? size.toLocaleString("en") : "all"));
  const title = `Unlabelled sentences added, ${name}`;
  writeFileSync(join(folder, `size-${name}.svg`), lineChart(`${title}: F`, categories, series));
  return `## ${title}\n\n![${title}](size-${name}.svg)\n\n${markdown(
    ["Method", ...categories],
    series.map(([method, values]) => [method, ...values.map((value) => value.toFixed(1))]),
  )}`;
}

mkdirSync(folder, { recursive: true });
const methods = (...names: string[]): [string, MineOptions][] => names.map((method) => [method, { method }]);
const topTen = [];
for (const corpus of [CRD[1], SETS.Chinese[2]]) {
  for (const method of ["hu", "dp", "zhang", "wtm", ...REFERENCES])
    topTen.push([shortName(corpus), label(method), (await targetsOf(corpus, { method })).slice(0, 10).join(", ")]);
}
const sections = [
  "# The study's tables\n\nWritten by `bench/study.ts`; [the study](../study.md) explains them. `hybrid*` was trained on labels from other corpora.\n",
  `## English, F (Table 5)\n\n${await methodTable(SETS.English)}`,
  `## Chinese, F (Tables 3 and 4)\n\n${await methodTable(SETS.Chinese)}`,
  `## Top ten targets (Table 6)\n\n${markdown(["Set", "Method", "Targets"], topTen)}`,
  await comparison("links", "Kinds of link (Figure 3)", methods("adjacent", "syntax", "wtm")),
  await comparison("rankers", "Rankers (Figure 4)", methods("wtm-dp", "wtm-hits", "wtm")),
  await comparison(
    "models",
    "Alignment models (Figure 5)",
    [1, 2, 3].map((ibm) => [`IBM ${ibm}`, { method: "wtm", ibm }]),
  ),
  await comparison(
    "lambda",
    "Lambda (Figure 6)",
    [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1].map((lambda) => [String(lambda), { method: "wtm", lambda }]),
  ),
  await corpusSize("hotels", "reviews-en/opener/hotels.test", ["hotels-1", "hotels-2", "hotels-3"]),
  await corpusSize("restaurants", "reviews-en/semeval14/restaurants.test", ["restaurants"]),
];
writeFileSync(join(folder, "tables.md"), sections.join("\n"));
