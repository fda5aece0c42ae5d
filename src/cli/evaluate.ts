import { existsSync } from "node:fs";
import { join } from "node:path";
import { extensionOf } from "../io/formats.ts";
import { readLabelled } from "../io/labels.ts";
import { readTable } from "../io/tables.ts";
import { SENTENCE_METHODS } from "../jobs/engine.ts";
import { type Evaluation, evaluate, evaluateTargets } from "../jobs/evaluate.ts";
import { mine } from "../jobs/mine/index.ts";
import type { Score } from "../jobs/scoring.ts";
import { formatTable, printable, readOptions, type SharedOptions } from "./terminal.ts";

interface Options extends SharedOptions {
  predicted?: string;
  targets?: boolean;
  errors?: boolean;
  json?: boolean;
}

function cells({ gold, predicted, p, r, f1 }: Score): string[] {
  return [String(gold), String(predicted), ...[p, r, f1].map((value) => value.toFixed(1))];
}

function describe({ rule, missing, exact, overlap, onOpinionated, opinionated, errors = [] }: Evaluation): string {
  const rows = [
    ...Object.entries(exact).map(([measure, score]) => [measure, ...cells(score), overlap[measure].f1.toFixed(1)]),
    ...Object.entries(onOpinionated).map(([measure, score]) => [`${measure}, opinionated only`, ...cells(score), ""]),
    ...(opinionated ? [[`opinionated (macro F1 ${opinionated.macroF1.toFixed(1)})`, ...cells(opinionated), ""]] : []),
  ];
  const listed = errors.map(
    ({ kind, measure, id, words, text }) =>
      `${[kind, measure, String(id), words.join(" | "), text].map(printable).join("\t")}\n`,
  );
  const note = missing > 0 ? `${missing} gold records have no prediction.\n` : "";
  return `${formatTable(["measure", "gold", "predicted", "P", "R", "F1", "overlap F1"], rows)}${note}${rule}\n${listed.join("")}`;
}

export async function run(paths: string[], options: Options): Promise<void> {
  const gold = await readLabelled(paths, readOptions(options));
  const inFolder = options.predicted && join(options.predicted, "targets.csv");
  const predicted = inFolder && existsSync(inFolder) ? inFolder : options.predicted;
  const isRanked =
    predicted === undefined
      ? options.targets || !SENTENCE_METHODS.includes(options.method ?? "hybrid")
      : extensionOf(predicted) === "csv";
  if (!isRanked) {
    const result = await evaluate(gold, {
      ...options,
      predicted: predicted === undefined ? undefined : await readLabelled(predicted),
    });
    process.stdout.write(options.json ? `${JSON.stringify(result)}\n` : describe(result));
    return;
  }
  const rows =
    predicted === undefined
      ? (await mine(gold, options)).targets
      : (await readTable(predicted, ["target"])).map((row) => row.cells);
  const result = evaluateTargets(
    gold,
    rows.map(({ target }) => target),
  );
  const table = formatTable(
    ["gold", "predicted", "P", "R", "F1", "average precision", "top 20"],
    [[...cells(result), result.averagePrecision.toFixed(1), result.top20]],
  );
  process.stdout.write(options.json ? `${JSON.stringify(result)}\n` : `${table}${result.rule}\n`);
}
