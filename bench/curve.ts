/** The student's dev scores against its width and its data: `npx tsx bench/curve.ts en|zh`. It needs the teacher's labels. */
import { join } from "node:path";
import { readCorpus } from "../recipes/data.ts";
import { labelledCourses, pipelineFor, teacherCourse, trainOpinions } from "../recipes/frames.ts";
import { readTeacherSentences, teacherPredictions } from "../recipes/teacher-labels.ts";
import { Engine } from "../src/jobs/engine.ts";
import type { RecordPair } from "../src/jobs/scoring.ts";
import { ModelFolder } from "../src/learn/model-folder.ts";
import { ARCHITECTURE } from "../src/opinions/training.ts";
import { DMASTE_DEV, extracted, f1, markdown, pairUp, SCRATCH } from "./common.ts";

const code = process.argv[2] ?? "en";
const SETS: Record<string, [name: string, measure: string, corpora: string[]][]> = {
  en: [
    ["ASTE", "triplet", ["14res", "14lap"].map((name) => `reviews-en/aste/${name}.dev`)],
    ["DMASTE", "targetPolarity", DMASTE_DEV],
  ],
  zh: [
    ["Make-up", "triplet", ["reviews-zh/zhijiang2019-makeup.dev"]],
    ["dimABSA", "triplet", ["reviews-zh/dimabsa2024-restaurant-hans.dev"]],
  ],
};
const EPOCHS = 4;
const TIMED_RECORDS = 200;

function scores(pairsOf: (corpus: string) => RecordPair[]): string[] {
  return SETS[code].map(([, measure, corpora]) => f1(corpora.flatMap(pairsOf), measure));
}

const [, taught] = teacherCourse(code);

/** Over the shipped model's. The two take turns, as a machine's pace drifts. */
function speedOf(model: string | undefined): string {
  const engines = [new Engine({}), new Engine({ model })];
  const records = taught.slice(0, 20_000).map(({ id, text }) => ({ id, text }));
  const seconds = [0, 0];
  for (const engine of engines) engine.extract(records);
  for (let at = 0; at < records.length; at += TIMED_RECORDS) {
    for (const [i, engine] of engines.entries()) {
      const began = performance.now();
      engine.extract(records.slice(at, at + TIMED_RECORDS));
      seconds[i] += performance.now() - began;
    }
  }
  return (seconds[0] / seconds[1]).toFixed(2);
}

const checks = readTeacherSentences(code).filter(({ check }) => check);
const rows = [
  [
    "Teacher",
    "",
    ...scores((name) => pairUp(readCorpus(name), teacherPredictions(checks, name, readCorpus(name)))),
    "",
  ],
  ["Shipped", "", ...scores((name) => extracted(readCorpus(name))), "1"],
];
const { width: usual } = ARCHITECTURE;
for (const [width, count] of [
  [usual, 0],
  [usual / 2, taught.length],
  [usual, taught.length],
  [2 * usual, taught.length],
]) {
  const model = join(SCRATCH, `curve-${code}-${width}-${count}`);
  const network = trainOpinions(pipelineFor(code), [[1, taught.slice(0, count)], ...labelledCourses(code)], EPOCHS, {
    ...ARCHITECTURE,
    width,
  });
  ModelFolder.write(model, { [`${code}/opinions.bin`]: network.pack() });
  rows.push([
    `Width ${width}`,
    String(count),
    ...scores((name) => extracted(readCorpus(name), { model })),
    speedOf(model),
  ]);
}
console.log(markdown(["Model", "Sentences from the teacher", ...SETS[code].map(([name]) => name), "Speed"], rows));
