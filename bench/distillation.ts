/** The teacher, and the student as each source of labels is added: `npx tsx bench/distillation.ts`. The first needs the labels that `recipes/build.ts` leaves. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BUILD, readCorpus, readModelLabels } from "../recipes/data.ts";
import { type Course, goldCourses, labelledCourses, pipelineFor, trainOpinions } from "../recipes/frames.ts";
import { readTeacherSentences, teacherPredictions } from "../recipes/teacher-labels.ts";
import { ModelFolder } from "../src/learn/model-folder.ts";
import { CRD, DMASTE_DEV, extracted, f1, markdown, pairUp, SCRATCH, termScores } from "./common.ts";

/** The default network, trained on part of what the shipped one learned from. */
function trainedOn(name: string, courses: (code: string) => Course[]): { model: string } {
  const model = join(SCRATCH, name);
  for (const code of ["en", "zh"].filter((one) => !existsSync(join(model, one))))
    ModelFolder.write(model, { [`${code}/opinions.bin`]: trainOpinions(pipelineFor(code), courses(code), 4).pack() });
  return { model };
}

const students = [trainedOn("gold-only", goldCourses), trainedOn("labelled-only", labelledCourses), {}];
const checks = Object.fromEntries(
  ["en", "zh"].map((code) => [
    code,
    existsSync(join(BUILD, `${code}-teacher-labels.jsonl`))
      ? readTeacherSentences(code).filter(({ check }) => check)
      : [],
  ]),
);

function row(code: string, corpora: string[], ...measures: string[]): string[] {
  const sets = corpora.map((name) =>
    name === "news.test" ? readModelLabels(`${code}-news.test`).slice(0, 200) : readCorpus(name),
  );
  const teacher = sets.flatMap((gold, i) => pairUp(gold, teacherPredictions(checks[code], corpora[i], gold)));
  const name = corpora.length > 1 ? "dmaste dev" : `${corpora[0].split("/").at(-1)} (${code})`;
  return [
    name,
    measures.join(" / "),
    checks[code].length > 0 ? f1(teacher, ...measures) : "",
    ...students.map((options) => f1(extracted(sets.flat(), options), ...measures)),
  ];
}

const termF = [];
for (const options of students) termF.push((await termScores(CRD, options))[0]);

console.log(
  markdown(
    ["Set", "Measure", "Teacher", "Gold corpora", "With our labels", "Shipped"],
    [
      ...["14res", "14lap"].map((name) => row("en", [`reviews-en/aste/${name}.test`], "triplet")),
      row("en", DMASTE_DEV, "targetPolarity"),
      row("zh", ["reviews-zh/dimabsa2024-restaurant-hans.test"], "target", "triplet"),
      ...["phone", "camera"].map((name) => row("zh", [`reviews-zh/peng2018-${name}.test`], "target")),
      ...["en", "zh"].map((code) => row(code, ["news.test"], "targetPolarity")),
      ["crd by `mine`", "distinct terms", "", ...termF],
    ],
  ),
);
