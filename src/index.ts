/**
 * Doxa: who thinks what about what.
 *
 *     import { extract, Files, mine } from "doxa";
 *
 *     extract("The screen is sharp, but the battery is not good.").opinions;
 *     const { targets } = await mine(new Files(["reviews.csv"]), { out: "doxa-results" });
 */
export { InputError, UsageError } from "./errors.ts";
export { readLabelled } from "./io/labels.ts";
export { Files, type ReadOptions } from "./io/records.ts";
export { type EvaluateOptions, type Evaluation, evaluate, evaluateTargets } from "./jobs/evaluate.ts";
export { type ExtractOptions, extract, extractAll, type StreamOptions } from "./jobs/extract.ts";
export type { Input, Text } from "./jobs/input.ts";
export { type MineResult, mine } from "./jobs/mine/index.ts";
export type { MineOptions } from "./jobs/mine/options.ts";
export type { Run } from "./jobs/mine/run-summary.ts";
export type { AspectRow, HolderRow, OpinionWordRow, TargetRow } from "./jobs/mine/tables.ts";
export type { Score, TermScore } from "./jobs/scoring.ts";
export { type TrainOptions, train } from "./jobs/train.ts";
export type { AnalysedRecord, InputRecord, LabelledRecord, Opinion, Polarity, Span, Statement } from "./text/record.ts";
