import { join } from "node:path";
import { BUILD, readCorpus } from "../recipes/data.ts";
import { DMASTE_DOMAINS } from "../recipes/teacher-input.ts";
import { evaluateTargets, type LabelledRecord, type MineOptions, mine } from "../src/index.ts";
import { Engine, type EngineOptions } from "../src/jobs/engine.ts";
import { type RecordPair, type Score, scoreSentences, scoreSpans } from "../src/jobs/scoring.ts";
import { LEADING_DEGREE } from "../src/lang/index.ts";

export const SCRATCH = join(BUILD, "bench");
export const CRD = ["apex", "canon", "nikon", "nokia", "nomad"].map((name) => `reviews-en/crd/${name}.all`);
export const DMASTE_DEV = DMASTE_DOMAINS.map((name) => `reviews-en/dmaste/${name}.dev`);
/** The sets on which the thresholds of `mine` are chosen. */
export const TERM_DEV = [...DMASTE_DEV, "reviews-en/acos/laptops.dev", "reviews-en/opener/hotels.dev"];

export function mean(values: number[]): number {
  return Math.round((10 * values.reduce((sum, value) => sum + value, 0)) / values.length) / 10;
}

export function markdown(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

export function pairUp(gold: LabelledRecord[], predicted: LabelledRecord[]): RecordPair[] {
  return gold.map((record, i) => [record, predicted[i]]);
}

export function extracted(gold: LabelledRecord[], options: EngineOptions = {}): RecordPair[] {
  return pairUp(gold, new Engine(options).extract(gold));
}

/** F1 of each measure, joined by " / ". "opinionated" is macro F1. */
export function f1(pairs: RecordPair[], ...measures: string[]): string {
  const scores: Record<string, Score> = scoreSpans(pairs, true, LEADING_DEGREE);
  return measures
    .map((measure) => (measure === "opinionated" ? scoreSentences(pairs)?.macroF1 : scores[measure]?.f1)?.toFixed(1))
    .join(" / ");
}

/** Mean F, average precision and precision in the top 20, with each corpus mined alone. */
export async function termScores(corpora: string[], options: MineOptions = {}): Promise<number[]> {
  const scores = [];
  for (const gold of corpora.map(readCorpus))
    scores.push(
      evaluateTargets(
        gold,
        (await mine(gold, options)).targets.map(({ target }) => target),
      ),
    );
  return [
    mean(scores.map((score) => score.f1)),
    mean(scores.map((score) => score.averagePrecision)),
    mean(scores.map((score) => score.top20)),
  ];
}

/** Records in two halves by document: the first for tuning, the second untouched. */
export function halves(records: LabelledRecord[]): LabelledRecord[][] {
  const documents = [...new Set(records.map(({ doc, id }) => doc ?? id))];
  const place = new Map(documents.map((document, i) => [document, i % 2]));
  return [0, 1].map((half) => records.filter(({ doc, id }) => place.get(doc ?? id) === half));
}
