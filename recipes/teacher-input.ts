import { join } from "node:path";
import { Random } from "../src/learn/random.ts";
import type { LabelledRecord } from "../src/text/record.ts";
import { BUILD, mayTrainOn, readCorpus, readModelLabels, writeJsonLines } from "./data.ts";
import { Sentences } from "./sentences.ts";

export const DMASTE_DOMAINS = ["beauty", "electronics", "fashion", "home"];

/** Python counts code points and Doxa UTF-16 units; without astral characters the two agree. */
function withoutAstral<R extends LabelledRecord>(record: R): R {
  return { ...record, text: record.text.replace(/[\ud800-\udfff]/g, " ") };
}

/** How many passes the teacher makes over a set, and whose conventions the set follows. */
type Course = [convention: string, passes: number, records: LabelledRecord[]];

function courses(code: string, sentences: Sentences): Course[] {
  const own = (name: string): LabelledRecord[] =>
    readModelLabels(`${code}-${name}.train`).filter((r) => mayTrainOn(r.text));
  if (code === "zh") {
    return [
      ["doxa", 2.5, own("reviews")],
      ["doxa", 1.5, own("news")],
      ["zhijiang", 0.7, sentences.labelled("reviews-zh/zhijiang2019-makeup.train")],
      ["zhijiang", 1, sentences.labelled("reviews-zh/zhijiang2019-laptop.all")],
      ["diaasq", 0.15, sentences.labelled("reviews-zh/diaasq-phone.train")],
    ];
  }
  return [
    ["aste", 5, ["14res", "14lap"].flatMap((name) => sentences.labelled(`reviews-en/aste/${name}.train`))],
    ["dmaste", 1, DMASTE_DOMAINS.flatMap((name) => sentences.labelled(`reviews-en/dmaste/${name}.train`))],
    ["acos", 0.7, sentences.labelled("reviews-en/acos/laptops.train")],
    ["doxa", 3, own("reviews")],
    ["doxa", 2, own("news")],
  ];
}

/** Writes the teacher's examples in the order of training, each set's passes spread over the whole run. */
export function writeTeacherExamples(code: string): void {
  const random = new Random(1);
  const timed = courses(code, new Sentences(code)).flatMap(([convention, passes, records]) =>
    records.flatMap((record) =>
      Array.from({ length: Math.ceil(passes) }, (_, pass) => ({
        time: (pass + random.next()) / passes,
        example: { ...withoutAstral(record), convention },
      })),
    ),
  );
  const examples = timed.filter(({ time }) => time < 1).sort((a, b) => a.time - b.time);
  writeJsonLines(
    join(BUILD, `${code}-teacher-examples.jsonl`),
    examples.map(({ example }) => example),
  );
}

/** Corpus, number of sentences, and a pattern for the ids of its part. */
type Source = [corpus: string, count: number, ids?: RegExp];

const UNLABELLED: Record<string, Source[]> = {
  en: [
    ["reviews-en/unlabelled/restaurants", 50_000],
    ["reviews-en/unlabelled/hotels-2", 24_000],
    ["reviews-en/unlabelled/shopping", 50_000],
    ["reviews-en/unlabelled/electronics", 10_000, /^laptop/],
    ["reviews-en/unlabelled/electronics", 20_000, /^(?:mixed|mp3)/],
    ["reviews-en/unlabelled/electronics", 24_000, /^tablet/],
    ["reviews-en/unlabelled/electronics", 5_000, /^kindle/],
    ["reviews-en/semeval14/restaurants.train", 3_000],
    ["reviews-en/semeval14/laptops.train", 3_000],
    ["reviews-en/mams/restaurants.train", 4_000],
    ["reviews-en/acos/laptops.train", 3_000],
    ...DMASTE_DOMAINS.map((name): Source => [`reviews-en/dmaste/${name}.train`, 6_000]),
    ["news/polnear.train", 20_000],
    ["news/gum_attribution.train", 3_000],
  ],
  zh: [
    ["reviews-zh/meituan-hotpot", 26_000],
    ["reviews-zh/asap-restaurant-sample", 3_000],
    ["reviews-zh/gmaps-taipei-restaurant-hant", 2_000],
    ["reviews-zh/waimai", 8_000],
    ["reviews-zh/hotel", 10_000],
    ["reviews-zh/shopping", 26_000],
    ["reviews-zh/jd-phone", 8_000],
    ["reviews-zh/zhijiang2019-laptop-corpus", 6_000],
    ["reviews-zh/eprstmt", 6_000],
    ["reviews-zh/nlpcc2014", 5_000],
    ["reviews-zh/mafengwo-sights", 3_000],
    ["reviews-zh/cote-baidu.train", 1_000],
    ["news/tw_president_zh_hant", 4_000],
    ["news/gcdt_zh.train", 1_000],
  ],
};

/** Scored to choose how the conventions are blended, and to report the teacher beside the student. */
export const TEACHER_CHECKS: Record<string, string[]> = {
  en: [
    ...["14res.dev", "14lap.dev", "14res.test", "14lap.test"].map((name) => `reviews-en/aste/${name}`),
    ...DMASTE_DOMAINS.map((name) => `reviews-en/dmaste/${name}.dev`),
  ],
  zh: [
    "zhijiang2019-makeup.dev",
    "dimabsa2024-restaurant-hans.dev",
    "dimabsa2024-restaurant-hans.test",
    "peng2018-phone.test",
    "peng2018-camera.test",
  ].map((name) => `reviews-zh/${name}`),
};

/** Writes the sentences for the teacher to label: the checks first, then the sample in random order. */
export function writeTeacherSentences(code: string): void {
  const sentences = new Sentences(code);
  const conventions = code === "zh" ? ["doxa", "zhijiang"] : ["doxa", "aste", "dmaste"];
  const news = readModelLabels(`${code}-news.test`)
    .slice(0, 200)
    .map((r) => ({ ...r, id: `news.test/${r.id}` }));
  const checks = [
    ...TEACHER_CHECKS[code].flatMap((name) => readCorpus(name).map((r) => ({ ...r, id: `${name}/${r.id}` }))),
    ...news,
  ];
  const sample = UNLABELLED[code].flatMap(([corpus, count, ids]) =>
    sentences.sample(corpus, count, (r) => !ids || ids.test(String(r.id))),
  );
  const all = [
    ...checks.flatMap((record) => sentences.split(record).map((s) => ({ ...s, check: true }))),
    ...new Random(2).shuffle(sample),
  ];
  writeJsonLines(
    join(BUILD, `${code}-teacher-sentences.jsonl`),
    all.map((record) => ({ ...withoutAstral(record), opinions: undefined, conventions })),
  );
}
