import { InputError } from "../errors.ts";
import type { Schedule } from "../learn/neural/schedule.ts";
import type { Pipeline } from "../syntax/pipeline.ts";
import type { Architecture } from "../syntax/sentence-encoder.ts";
import type { LabelledRecord } from "../text/record.ts";
import { ANCHOR, DEFAULT_SETTINGS, FrameNetwork, HOLDER, SUBJECT } from "./frame-network.ts";
import { coverageOf, type FrameExample, frameExamples, type GoldFrame, trainFrames } from "./frame-trainer.ts";
import { opinionFrames, statementFrames } from "./gold-frames.ts";
import { NeuralModel } from "./neural-model.ts";
import { fitLogistic, sentenceFeatures } from "./subjectivity.ts";
import { TriggerCounter } from "./triggers.ts";

export const ARCHITECTURE: Architecture = { width: 64, layers: "cscsc", rows: 1 << 15 };

export type FramesOf = (record: LabelledRecord) => GoldFrame[];

/** The examples of one file. A role counts as labelled only if the file fills it somewhere. */
export function examplesOf(
  model: FrameNetwork,
  pipeline: Pipeline,
  file: LabelledRecord[],
  framesOf: FramesOf,
): FrameExample[] {
  const coverage = coverageOf(file.flatMap(framesOf));
  if (!coverage.roles.includes(true)) return [];
  return file.flatMap((record) => frameExamples(model, pipeline.read(record.text), framesOf(record), coverage));
}

/** Small sets get more passes. A few examples must not undo what a model knows, so they get smaller steps. */
function scheduleFor(examples: number, isFresh: boolean): Schedule {
  const epochs = Math.max(4, Math.min(isFresh ? 40 : 30, Math.round(100_000 / examples)));
  return {
    epochs,
    batch: Math.max(1, Math.min(16, examples >> 4)),
    rate: isFresh || examples >= 1000 ? 0.004 : 0.002,
    dropout: 0.33,
  };
}

/** Fits the judge of whole sentences to records labelled `opinionated`. The networks stay as they are. */
export function fitJudge(
  pipeline: Pipeline,
  opinions: FrameNetwork,
  statements: FrameNetwork,
  records: LabelledRecord[],
): number[] {
  const model = new NeuralModel(pipeline, opinions, statements);
  const examples = records.flatMap((record): [number[], boolean][] => {
    const tokens = pipeline.read(record.text);
    return Array.from({ length: tokens.sentenceCount }, (_, s) => {
      const found = model.analyse(s);
      return [
        [...sentenceFeatures(opinions, tokens.bounds[s + 1] - tokens.bounds[s], found.opinions, found.statements)],
        record.opinionated === true,
      ];
    });
  });
  return fitLogistic(examples, examples.length < 2000 ? 10 : 1, true);
}

/** Trains the parts that the files have labels for, and returns their model files. */
export function trainNetworks(
  pipeline: Pipeline,
  files: LabelledRecord[][],
  fromScratch: boolean,
  say: (message: string) => void,
): Record<string, Buffer> {
  const parts = [
    { name: "opinions", framesOf: opinionFrames },
    { name: "statements", framesOf: statementFrames },
  ];
  const changed = new Map<string, FrameNetwork>();
  const [opinions, statements] = parts.map(({ name, framesOf }) => {
    const frames = files.flat().flatMap(framesOf);
    const isLabelled = frames.some(({ spans }) => spans[ANCHOR] || spans[SUBJECT]);
    const model = new FrameNetwork(pipeline, fromScratch && isLabelled ? ARCHITECTURE : pipeline.model(`${name}.bin`));
    if (!isLabelled) return model;
    // Targets are reported alone only if that is how the files usually give them.
    model.settings.loneSubjects =
      frames.filter(({ spans }) => spans[SUBJECT] && !spans[ANCHOR]).length > frames.length / 4;
    model.settings.anchorsDecide = framesOf === statementFrames;
    const examples = files.flatMap((file) => examplesOf(model, pipeline, file, framesOf));
    const schedule = scheduleFor(examples.length, fromScratch);
    trainFrames(model, examples, {
      ...schedule,
      onEpoch: (epoch, loss) => say(`${name}: pass ${epoch} of ${schedule.epochs}, loss ${loss.toFixed(2)}`),
    });
    const unheld = frames.filter(({ spans }) => !spans[HOLDER]).length / frames.length;
    Object.assign(model.settings, {
      judge: undefined,
      unheld,
      threshold: model.settings.anchorsDecide || model.settings.loneSubjects ? 0.45 : DEFAULT_SETTINGS.threshold,
    });
    changed.set(name, model);
    return model;
  });
  if (changed.has("statements") && statements.settings.triggers) {
    const counter = new TriggerCounter();
    for (const record of files.flat()) counter.add(pipeline.read(record.text), statementFrames(record));
    statements.settings.triggers = counter.finish(statements.settings.triggers);
  }
  // Doxa's own output has `opinionated` too, where it only repeats the opinions and needs no judge.
  const judged = files.flat().filter((record) => typeof record.opinionated === "boolean");
  if (
    judged.some(
      ({ opinionated, opinions: labels }) =>
        opinionated !== Boolean(labels?.some(({ expression, target }) => expression || target)),
    )
  ) {
    if (new Set(judged.map(({ opinionated }) => opinionated)).size < 2)
      throw new InputError('The labels need both "opinionated": true and "opinionated": false.');
    opinions.settings.judge = fitJudge(pipeline, opinions, statements, judged);
    opinions.settings.judgeOnlyAdds = judged.some(({ opinions: labels }) =>
      labels?.some(({ expression }) => expression),
    );
    changed.set("opinions", opinions);
  }
  return Object.fromEntries([...changed].map(([name, model]) => [`${name}.bin`, model.pack()]));
}
