import { resolve } from "node:path";
import { METHODS } from "../../corpus/methods.ts";
import { UsageError } from "../../errors.ts";
import { DATE_ORDERS } from "../../io/dates.ts";
import type { FacetColumns } from "../../io/facet-columns.ts";
import { checkChoice, type EngineOptions, engineFor, SENTENCE_METHODS } from "../engine.ts";
import type { CorpusSettings } from "./learn-corpus.ts";

export interface MineOptions extends EngineOptions, FacetColumns {
  /** The result folder. Without it nothing is written, and only the tables are returned. */
  out?: string;
  /** "hybrid" (the default), "wtm", or one of the other methods in docs/methods.md. */
  method?: string;
  /** The last IBM model to train: 1, 2 or 3; or 0 to leave the alignment out of "hybrid". */
  ibm?: number;
  /** From 0 to 1: the weight of a candidate's own importance against what the graph gives it. */
  lambda?: number;
  /** Keeps this many targets, or those with at least this score, instead of those over the method's own threshold. */
  top?: number;
  threshold?: number;
  /** Keeps only the documents that mention this term. */
  about?: string;
  /** Paths of an edited `aspects.csv` and `speakers.csv`. By default, those in `out` if they were edited. */
  aspects?: string;
  speakers?: string;
  /** "dmy", "mdy" or "ymd", for dates such as 01/02/2024. By default the whole column decides. */
  dateOrder?: string;
  /** "xlsx" also gathers the tables in one workbook. */
  format?: string;
  /** By default, all cores. The result is the same for any number. */
  threads?: number;
  /** A Spark master, such as "spark://host:7077" or "yarn". */
  spark?: string;
  onMessage?: (message: string, isProblem: boolean) => void;
  /** `total` grows while the input is still being read. */
  onProgress?: (pass: string, done: number, total: number) => void;
}

function checkTakenBy(option: "ibm" | "lambda", value: number | undefined, method: string): void {
  if (value === undefined || METHODS[method][option] !== undefined) return;
  const takers = Object.keys(METHODS).filter((name) => METHODS[name][option] !== undefined);
  throw new UsageError(`The method ${method} does not take --${option}. These do: ${takers.join(", ")}.`);
}

/** Checks the options and fills in the method's defaults. */
export function settle(options: MineOptions): { engine: EngineOptions; settings: CorpusSettings } {
  const { lang, minWords, top, threshold } = options;
  checkChoice("method", options.method, Object.keys(METHODS));
  checkChoice("format", options.format, ["csv", "xlsx"]);
  checkChoice("date order", options.dateOrder, DATE_ORDERS);
  const model = options.model === undefined ? undefined : resolve(options.model);
  const engine = { model, lang, minWords, method: SENTENCE_METHODS.find((name) => name === options.method) };
  const trainedFor = engineFor(engine).method;
  const method = options.method ?? trainedFor;
  checkTakenBy("ibm", options.ibm, method);
  checkTakenBy("lambda", options.lambda, method);
  const { ibm = METHODS[method].ibm ?? 0, lambda = METHODS[method].lambda ?? 1 } = options;
  const levels = METHODS[method].source === "model" ? [0, 1, 2, 3] : [1, 2, 3];
  if (options.ibm !== undefined && !levels.includes(ibm))
    throw new UsageError(`--ibm takes one of: ${levels.join(", ")}.`);
  if (!(lambda >= 0 && lambda <= 1)) throw new UsageError("--lambda takes a number from 0 to 1.");
  if (top !== undefined && !(Number.isInteger(top) && top > 0))
    throw new UsageError("--top takes a whole number above 0.");
  if (threshold !== undefined && !(threshold >= 0)) throw new UsageError("--threshold takes a number, 0 or more.");
  if (options.about?.trim() === "") throw new UsageError("--about takes a word or phrase.");
  return { engine, settings: { method, ibm, lambda } };
}
