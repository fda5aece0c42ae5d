/** The shipped models on every gold set: `npx tsx bench/accuracy.ts [MODEL]`. */
import { join } from "node:path";
import { DATA, ROOT, readCorpus, readJsonLines, readModelLabels } from "../recipes/data.ts";
import { Engine } from "../src/jobs/engine.ts";
import { percent, type RecordPair } from "../src/jobs/scoring.ts";
import { type LabelledRecord, type Opinion, type OpinionLabel, overlaps, type Span } from "../src/text/record.ts";
import { CRD, DMASTE_DEV, extracted, f1, halves, markdown, termScores } from "./common.ts";
import { syntaxScores } from "./syntax.ts";

const options = { model: process.argv[2] };
const run = (...corpora: string[]): RecordPair[] => extracted(corpora.flatMap(readCorpus), options);
const withHalves = (corpora: string[], ...measures: string[]): string => {
  const parts = halves(corpora.flatMap(readCorpus)).map((half) => extracted(half, options));
  return `${f1(parts.flat(), ...measures)} (halves: ${parts.map((pairs) => f1(pairs, ...measures)).join("; ")})`;
};

function falseAlarms(name: string): string {
  const facts = readModelLabels(name)
    .filter(({ factual }) => factual)
    .slice(0, 200);
  return `${percent(extracted(facts, options).filter(([, found]) => found?.opinionated).length, facts.length)}% of ${facts.length}`;
}

/** All targets and polarities exactly, and holders by overlap. */
function hardCases(keep: (record: LabelledRecord & { lang: string }) => boolean): string {
  const cases = readJsonLines<LabelledRecord & { lang: string }>(join(DATA, "cases/hard.jsonl")).filter(keep);
  const agree = (a: OpinionLabel, b: OpinionLabel): boolean =>
    String(a.target) === String(b.target) &&
    a.polarity === b.polarity &&
    (a.holder && b.holder ? overlaps(a.holder, b.holder) : !a.holder && !b.holder);
  const covers = (a: OpinionLabel[] = [], b: OpinionLabel[] = []): boolean =>
    a.every((one) => b.some((other) => agree(one, other)));
  return `${extracted(cases, options).filter(([gold, found]) => covers(gold.opinions, found?.opinions) && covers(found?.opinions, gold.opinions)).length} of ${cases.length}`;
}

function speakers(): string {
  const labels = readJsonLines<{ id: string; holder: Span; name: Span | null }>(
    join(ROOT, "recipes/labels/en-speakers.test.jsonl"),
  );
  const articles = new Map(
    new Engine(options).extract(readCorpus("news/ntrex_en").slice(0, 30)).map((article) => [article.id, article]),
  );
  const given = labels.flatMap(({ id, holder, name }) => {
    const { text = "", statements = [], opinions = [] } = articles.get(id) ?? {};
    const speaker = [...statements, ...opinions].find(
      (found) => found.holder && overlaps(found.holder, holder),
    )?.speaker;
    return speaker ? [speaker === (name && text.slice(...name))] : [];
  });
  return `${percent(given.filter(Boolean).length, given.length)}% / ${percent(given.length, labels.length)}% of ${labels.length}`;
}

function calibration(pairs: RecordPair[]): string {
  const right = pairs.flatMap(([gold, found]) =>
    ((found?.opinions ?? []) as Opinion[])
      .filter(({ target, confidence }) => target && Math.abs(confidence - 0.9) <= 0.05)
      .map(({ target, polarity }) =>
        gold.opinions?.some((label) => String(label.target) === String(target) && label.polarity === polarity),
      ),
  );
  return `${percent(right.filter(Boolean).length, right.length)}% of ${right.length}`;
}

const aste = (split: string): string[] => ["14res", "14lap"].map((name) => `reviews-en/aste/${name}.${split}`);
const zh = (name: string): RecordPair[] => run(`reviews-zh/${name}`);
const news = (code: string): string =>
  f1(extracted(readModelLabels(`${code}-news.test`).slice(0, 200), options), "targetPolarity");
const crd = async (more: object): Promise<string> => (await termScores(CRD, { ...options, ...more })).join(" / ");

const rows = [
  [
    "ASTE 14res / 14lap test, triplet",
    aste("test")
      .map((name) => f1(run(name), "triplet"))
      .join(" / "),
  ],
  ["DMASTE dev, targetPolarity", withHalves(DMASTE_DEV, "targetPolarity")],
  ["crd by `mine`: F / average precision / top 20", await crd({})],
  ["the same without the alignment (`--ibm 0`)", await crd({ ibm: 0 })],
  ["the same without the graph (`--lambda 1`)", await crd({ lambda: 1 })],
  ["the same by `--method wtm`", await crd({ method: "wtm" })],
  ["Confidence 0.85 to 0.95: right on English dev", calibration(run(...aste("dev"), ...DMASTE_DEV))],
  [
    "the same on Chinese dev",
    calibration(run("reviews-zh/zhijiang2019-makeup.dev", "reviews-zh/dimabsa2024-restaurant-hans.dev")),
  ],
  ["Factual review sentences given an opinion", falseAlarms("en-reviews.test")],
  ["Factual news sentences called opinionated", falseAlarms("en-news.test")],
  ["PolNeAR dev, source / cue", withHalves(["news/polnear.dev"], "source", "cue")],
  ["GCDT dev, source / cue", withHalves(["news/gcdt_zh.dev"], "source", "cue")],
  [
    "ECO Bank test, English / Chinese, macro F1",
    ["en", "zh"].map((code) => f1(run(`news/ecob_${code}.test`), "opinionated")).join(" / "),
  ],
  ["News opinions, English / Chinese, targetPolarity", `${news("en")} / ${news("zh")}`],
  ["Pronoun and surname holders: names right / given one", speakers()],
  ["Zhijiang make-up dev, triplet", withHalves(["reviews-zh/zhijiang2019-makeup.dev"], "triplet")],
  ["dimABSA Simplified test, target / triplet", f1(zh("dimabsa2024-restaurant-hans.test"), "target", "triplet")],
  ["the same in Traditional", f1(zh("dimabsa2024-restaurant-hant.test"), "target", "triplet")],
  [
    "Peng phone / camera test, target",
    ["phone", "camera"].map((name) => f1(zh(`peng2018-${name}.test`), "target")).join(" / "),
  ],
  [
    "Hard cases: English without a holder",
    hardCases(({ lang, opinions }) => lang === "en" && !opinions?.some(({ holder }) => holder)),
  ],
  ["Hard cases: English / Chinese", ["en", "zh"].map((code) => hardCases(({ lang }) => lang === code)).join(" / ")],
];
console.log(markdown(["Check", "Score"], rows));
if (!options.model)
  console.log(
    markdown(
      ["Treebank test", "Words", "UPOS", "UAS", "LAS"],
      Object.entries(syntaxScores("test")).map(([name, score]) => [name, ...Object.values(score)]),
    ),
  );
