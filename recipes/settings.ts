import { ModelFolder } from "../src/learn/model-folder.ts";
import { FrameNetwork } from "../src/opinions/frame-network.ts";
import { NeuralModel } from "../src/opinions/neural-model.ts";
import { fitLogistic } from "../src/opinions/subjectivity.ts";
import { fitJudge } from "../src/opinions/training.ts";
import { type LabelledRecord, POLARITIES } from "../src/text/record.ts";
import { MODELS, mayTrainOn, readCorpus, readModelLabels } from "./data.ts";
import { pipelineFor } from "./frames.ts";
import { TEACHER_CHECKS } from "./teacher-input.ts";

/** Chosen on the dev splits. */
const THRESHOLD: Record<string, number> = { en: 0.33, zh: 0.35 };
/** Log-odds added to the judge of sentences, chosen on ECO Bank's dev split. */
const JUDGE_SHIFT: Record<string, number> = { en: -1.7, zh: -1.1 };

function firstHalf(records: LabelledRecord[]): LabelledRecord[] {
  return records.filter((_, i) => i % 2 === 0);
}

/** Sets the opinion model's threshold, fits its confidences to the dev splits, and fits its judge of sentences. */
export function finishOpinions(code: string): void {
  const pipeline = pipelineFor(code);
  const [opinions, statements] = ["opinions", "statements"].map(
    (name) => new FrameNetwork(pipeline, pipeline.model(`${name}.bin`)),
  );
  Object.assign(opinions.settings, { threshold: THRESHOLD[code], calibration: [1, 0], judge: undefined });
  const model = new NeuralModel(pipeline, opinions, statements);
  const outcomes = firstHalf(TEACHER_CHECKS[code].filter((name) => name.endsWith(".dev")).flatMap(readCorpus)).flatMap(
    (record) =>
      Array.from({ length: pipeline.read(record.text).sentenceCount }, (_, s) => model.analyse(s, 0.5).opinions)
        .flat()
        .filter(({ subject }) => subject)
        .map(({ subject, label, confidence }): [number[], boolean] => [
          [Math.log(confidence / (1 - confidence)), 1],
          Boolean(
            record.opinions?.some(
              ({ target, polarity }) => String(target) === String(subject) && polarity === POLARITIES[label],
            ),
          ),
        ]),
  );
  const calibration = fitLogistic(outcomes, 0, false);

  const reviews = readModelLabels(`${code}-reviews.train`).map((record) => ({ ...record, opinionated: false }));
  const news = readModelLabels(`${code}-news.train`).filter(({ opinionated }) => opinionated !== undefined);
  // The judge decides only the sentences in which no opinion is found. In reviews it is to add none.
  const isOpen = ({ text }: LabelledRecord): boolean =>
    pipeline.read(text).sentenceCount === 1 && model.analyse(0).opinions.length === 0;
  const judge = fitJudge(
    pipeline,
    opinions,
    statements,
    [...reviews, ...news].filter((record) => mayTrainOn(record.text) && isOpen(record)),
  );
  judge[judge.length - 1] += JUDGE_SHIFT[code] / 3;
  Object.assign(opinions.settings, { calibration, judge, judgeOnlyAdds: true });
  ModelFolder.write(MODELS, { [`${code}/opinions.bin`]: opinions.pack() });
}
