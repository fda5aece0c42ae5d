import { createLanguage } from "../src/lang/index.ts";
import { ModelFolder } from "../src/learn/model-folder.ts";
import { DEFAULT_SETTINGS, FrameNetwork } from "../src/opinions/frame-network.ts";
import { type FrameExample, trainFrames } from "../src/opinions/frame-trainer.ts";
import { opinionFrames, statementFrames } from "../src/opinions/gold-frames.ts";
import { trainPostech } from "../src/opinions/postech/training.ts";
import { ARCHITECTURE, examplesOf } from "../src/opinions/training.ts";
import { TriggerCounter } from "../src/opinions/triggers.ts";
import { Pipeline } from "../src/syntax/pipeline.ts";
import type { Architecture } from "../src/syntax/sentence-encoder.ts";
import type { LabelledRecord, Span } from "../src/text/record.ts";
import { MODELS, mayTrainOn, readCorpus, readModelLabels } from "./data.ts";
import { Sentences } from "./sentences.ts";
import { DMASTE_DOMAINS } from "./teacher-input.ts";
import { decide, readTeacherSentences } from "./teacher-labels.ts";

export function pipelineFor(code: string): Pipeline {
  const models = new ModelFolder(MODELS);
  return new Pipeline(createLanguage(code, models), models);
}

function allowed(records: LabelledRecord[]): LabelledRecord[] {
  return records.filter((record) => mayTrainOn(record.text));
}

/** A labelled set, and how many times an epoch meets it. */
export type Course = [repeats: number, records: LabelledRecord[]];

/** The published opinion corpora, less those that `keep` refuses. */
export function goldCourses(code: string, keep: (corpus: string) => boolean = () => true): Course[] {
  const sentences = new Sentences(code);
  const corpora: [number, string][] =
    code === "zh"
      ? [
          [1, "reviews-zh/zhijiang2019-makeup.train"],
          [1, "reviews-zh/zhijiang2019-laptop.all"],
        ]
      : [
          [4, "reviews-en/aste/14res.train"],
          [5, "reviews-en/aste/14lap.train"],
          ...DMASTE_DOMAINS.map((name): [number, string] => [1, `reviews-en/dmaste/${name}.train`]),
        ];
  return corpora.filter(([, corpus]) => keep(corpus)).map(([repeats, corpus]) => [repeats, sentences.labelled(corpus)]);
}

/** Our own labels, then the gold corpora. */
export function labelledCourses(code: string, keep: (corpus: string) => boolean = () => true): Course[] {
  const own = ["reviews", "news"].flatMap((kind) =>
    allowed(readModelLabels(`${code}-${kind}.train`).filter(({ corpus }) => keep(corpus))),
  );
  return [[2, own], ...goldCourses(code, keep)];
}

export function teacherCourse(code: string): Course {
  const labelled = readTeacherSentences(code).filter((sentence) => !sentence.check && mayTrainOn(sentence.text));
  return [1, labelled.map((sentence) => ({ id: sentence.id, text: sentence.text, opinions: decide(sentence) }))];
}

export function trainOpinions(
  pipeline: Pipeline,
  courses: Course[],
  epochs: number,
  start: Architecture | Buffer = ARCHITECTURE,
): FrameNetwork {
  const model = new FrameNetwork(pipeline, start);
  const examples = courses.flatMap(([repeats, records]): FrameExample[] => {
    const once = examplesOf(model, pipeline, records, opinionFrames);
    return Array.from(
      { length: Math.floor(repeats * once.length) },
      (_, i) => once[repeats < 1 ? Math.floor(i / repeats) : i % once.length],
    );
  });
  trainFrames(model, examples, {
    epochs,
    batch: 32,
    rate: Buffer.isBuffer(start) ? 0.0002 : 0.003,
    dropout: examples.length > 100_000 ? 0.06 : 0.15,
    onEpoch: console.error,
  });
  return model;
}

/** Several short sentences as one, in lower case and without punctuation, as hurried reviewers write. */
function runTogether(records: LabelledRecord[]): LabelledRecord {
  let text = "";
  const opinions = records.flatMap((record) => {
    const offset = text.length;
    const moved = (span: Span | null | undefined): Span | null => (span ? [span[0] + offset, span[1] + offset] : null);
    text += `${record.text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/[.,!?;:]/g, " ")} `;
    return (record.opinions ?? []).map((o) => ({
      target: moved(o.target),
      expression: moved(o.expression),
      holder: moved(o.holder),
      polarity: o.polarity,
    }));
  });
  return { id: records[0].id, text, opinions };
}

/** One more gentle pass for English, which adds text without punctuation. */
export function polishOpinions(): Buffer {
  const pipeline = pipelineFor("en");
  const [, taught] = teacherCourse("en");
  const labelled = labelledCourses("en");
  const short = taught.filter(({ text, opinions }) => text.length < 45 && opinions?.some(({ target }) => target));
  const messy = Array.from({ length: Math.floor(short.length / 3) }, (_, i) =>
    runTogether(short.slice(3 * i, 3 * i + 2 + (i % 2))),
  );
  return trainOpinions(pipeline, [[1, taught], ...labelled, [0.5, messy]], 1, pipeline.model("opinions.bin")).pack();
}

export function buildStatements(code: string): void {
  const pipeline = pipelineFor(code);
  // The opinion network has read far more text, so it is the better start.
  const model = new FrameNetwork(pipeline, pipeline.model("opinions.bin"));
  model.settings = { ...DEFAULT_SETTINGS, anchorsDecide: true, threshold: code === "zh" ? 0.3 : 0.55 };
  const files = (
    code === "zh"
      ? [readCorpus("news/gcdt_zh.train"), readModelLabels("zh-news.train")]
      : [readCorpus("news/polnear.train"), readCorpus("news/gum_attribution.train")]
  ).map(allowed);
  const reviews = allowed(readModelLabels(`${code}-reviews.train`));
  const counter = new TriggerCounter();
  for (const record of files.flat()) counter.add(pipeline.read(record.text), statementFrames(record));
  const background =
    code === "zh"
      ? ["reviews-zh/hotel", "reviews-zh/shopping"]
      : ["hotels-1", "electronics", "shopping"].map((name) => `reviews-en/unlabelled/${name}`);
  for (const { text } of allowed(background.flatMap(readCorpus).filter((_, i) => i % 8 === 0)))
    counter.add(pipeline.read(text));
  model.settings.triggers = counter.finish();

  // Reviewers' own sentences teach that "love" or "recommend" without a speaker reports nothing.
  const reports =
    code === "zh"
      ? /说|說|告诉|称|表示|认为|觉得|据/
      : /\b(?:sa(?:id|ys?)|told|tell|ask|claim|according|promis|inform|th[io]\w*[kt]s?\b|explain|warn)/i;
  const plain = reviews
    .filter(({ text, opinions }) => !reports.test(text) && !opinions?.some((o) => o.holder))
    .slice(0, code === "zh" ? 1000 : 3000);
  const examples = [files[0], files[1], code === "zh" ? files[0] : []].flatMap((file, i) =>
    examplesOf(model, pipeline, i === 0 ? [...file, ...plain] : file, statementFrames),
  );
  trainFrames(model, examples, {
    epochs: code === "zh" ? 10 : 12,
    batch: 24,
    rate: 0.003,
    dropout: code === "zh" ? 0.25 : 0.25,
    onEpoch: console.error,
  });
  ModelFolder.write(MODELS, { [`${code}/statements.bin`]: model.pack() });
}

/** No file has both sentence labels and holders, so a sentence counts as opinionated when it has a statement. */
export function buildPostech(code: string): void {
  const records = allowed(readCorpus(code === "zh" ? "news/gcdt_zh.train" : "news/polnear.train"));
  const own =
    code === "zh"
      ? allowed(readModelLabels("zh-news.train")).map(({ id, text, statements }) => ({ id, text, statements }))
      : [];
  ModelFolder.write(MODELS, { [`${code}/postech.bin`]: trainPostech(pipelineFor(code), [records, own]) });
}
