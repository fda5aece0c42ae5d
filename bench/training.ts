/** What `doxa train` learns from a user's labels: `npx tsx bench/training.ts [adapt] [left-out] [postech]`. */
import { join } from "node:path";
import { mayTrainOn, readCorpus, readJsonLines } from "../recipes/data.ts";
import { labelledCourses, pipelineFor, trainOpinions } from "../recipes/frames.ts";
import { DMASTE_DOMAINS } from "../recipes/teacher-input.ts";
import { type LabelledRecord, mine, type TrainOptions, train } from "../src/index.ts";
import { ModelFolder } from "../src/learn/model-folder.ts";
import { FEATURE_GROUPS } from "../src/opinions/postech/features.ts";
import { extracted, f1, markdown, mean, pairUp, SCRATCH } from "./common.ts";

const wanted = (part: string): boolean => process.argv.length === 2 || process.argv.includes(part);
const model = join(SCRATCH, `model-${process.pid}`);

async function trainOn(corpus: string, options: Partial<TrainOptions> = {}, limit = Infinity): Promise<void> {
  await train(
    readCorpus(corpus)
      .filter(({ text }) => !corpus.includes("polnear") || mayTrainOn(text))
      .slice(0, limit),
    { out: model, ...options },
  );
}

const TASKS = [
  ["reviews-en/semeval14/restaurants", "test", "target"],
  ["reviews-en/semeval14/laptops", "test", "target"],
  ["news/mpqa_orl", "test", "holder", "expression"],
  ["news/newssd", "dev", "opinionated"],
  ["reviews-zh/dimabsa2024-restaurant-hans", "test", "triplet"],
];

if (wanted("adapt")) {
  const rows: string[][] = [];
  for (const [corpus, split, ...measures] of TASKS) {
    await trainOn(`${corpus}.train`);
    rows.push([
      `${corpus}.${split}`,
      measures.join(" / "),
      f1(extracted(readCorpus(`${corpus}.${split}`), { model }), ...measures),
    ]);
  }
  console.log(markdown(["Adapted, then scored on", "Measure", "F1"], rows));
}

// The teacher has read every domain, so these models learn from labelled sentences alone.
if (wanted("left-out")) {
  const rows: string[][] = [];
  for (const domain of DMASTE_DOMAINS) {
    const related = domain === "electronics" ? /electronics|14lap/ : new RegExp(`${domain}|shopping`);
    const network = trainOpinions(
      pipelineFor("en"),
      labelledCourses("en", (corpus) => !related.test(corpus)),
      4,
    );
    ModelFolder.write(join(SCRATCH, domain), { "en/opinions.bin": network.pack() });
    const [gold, more] = ["dev", "train"].map((split) => readCorpus(`reviews-en/dmaste/${domain}.${split}`));
    const options = { model: join(SCRATCH, domain), out: join(SCRATCH, "mined") };
    await mine([...gold, ...more], options);
    const mined = readJsonLines<LabelledRecord>(join(options.out, "opinions.jsonl"));
    rows.push([domain, f1(extracted(gold, options), "targetPolarity"), f1(pairUp(gold, mined), "targetPolarity")]);
  }
  const means = [1, 2].map((column) => mean(rows.map((row) => +row[column])));
  console.log(markdown(["Domain left out", "`extract`", "`mine`"], [...rows, ["mean", ...means]]));
}

if (wanted("postech")) {
  const shipped = (corpus: string, minWords: number, ...measures: string[]): string =>
    f1(extracted(readCorpus(`news/${corpus}`), { method: "postech", minWords }), ...measures);
  const runs = [1, 2, 3].map((words) => [
    words,
    shipped("polnear.dev", words, "source", "cue"),
    shipped("ecob_en.test", words, "opinionated"),
    shipped("gcdt_zh.dev", words, "source", "cue"),
    shipped("ecob_zh.test", words, "opinionated"),
  ]);
  console.log(
    markdown(
      ["Words needed", "PolNeAR source / cue", "ECO Bank English", "GCDT source / cue", "ECO Bank Chinese"],
      runs,
    ),
  );
  await trainOn("news/newssd.train", { method: "postech" });
  console.log(`Trained on NewsSD: macro F1 ${f1(extracted(readCorpus("news/newssd.dev"), { model }), "opinionated")}`);
  await train(
    [readCorpus("news/mpqa_orl.train"), readCorpus("news/newssd.train").filter(({ opinionated }) => !opinionated)],
    { out: model, method: "postech" },
  );
  console.log(
    `Trained on MPQA, with NewsSD's objective sentences: holder / expression ${f1(extracted(readCorpus("news/mpqa_orl.test"), { model }), "holder", "expression")}\n`,
  );
  const rows: string[][] = [];
  for (const group of ["nothing", ...FEATURE_GROUPS]) {
    await trainOn("news/polnear.train", { method: "postech", without: [group] }, 4000);
    const dev = readCorpus("news/polnear.dev").map((record) => ({
      ...record,
      opinionated: Boolean(record.statements?.length),
    }));
    rows.push([group, f1(extracted(dev, { model }), "source", "opinionated")]);
  }
  console.log(markdown(["Left out", "PolNeAR source / has a statement"], rows));
}
