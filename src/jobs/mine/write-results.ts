import { csvFile } from "../../io/csv-writer.ts";
import { ASPECT_COLUMNS, SPEAKER_COLUMNS } from "../../io/edited-tables.ts";
import { type ResultWriter, withOwnColumns } from "../../io/result-writer.ts";
import type { ReportData } from "../../report/data.ts";
import { htmlPage } from "../../report/html.ts";
import type { Workspace } from "../workspace.ts";
import type { Aspect } from "./choose-targets.ts";
import type { SpeakerRow } from "./edits.ts";
import { OPINION_COLUMNS, STATEMENT_COLUMNS } from "./output-pass.ts";
import type { InputSummary } from "./survey.ts";
import type { Tables } from "./tables.ts";

export interface Results {
  input: InputSummary;
  tables: Tables;
  aspects: Aspect[];
  speakers: SpeakerRow[];
  statements: number;
  report: ReportData;
}

const COUNTS = ["mentions", "positive", "negative", "neutral"];
const ASPECT_COUNTS = ASPECT_COLUMNS.slice(ASPECT_COLUMNS.indexOf("mentions"));
const SHEETS = [
  "aspects",
  "targets",
  "opinion-words",
  "comparison",
  "trend",
  "holders",
  "speakers",
  "statements",
  "opinions",
].map((name) => `${name}.csv`);

/** Writes all of a result folder but `run.json`. */
export function writeResults(writer: ResultWriter, work: Workspace, results: Results): void {
  const { input, tables, speakers } = results;
  const parts = (name: string): string[] =>
    Array.from({ length: input.shards }, (_, shard) => work.pathOf(`${name}-${shard}`));
  writer.table(
    "targets.csv",
    ["rank", "target", "score", ...COUNTS, "aspect", "lang", "occurrences", "opinion_words"],
    tables.targets,
  );
  writer.table(
    "aspects.csv",
    ASPECT_COLUMNS,
    tables.aspects,
    results.aspects.map(({ rule }) => rule?.notes),
  );
  writer.table("opinion-words.csv", ["word", "score", "polarity", "targets", ...COUNTS, "lang"], tables.opinionWords);
  if (input.facets.by !== undefined)
    writer.table("comparison.csv", ["aspect", "group", ...ASPECT_COUNTS], tables.comparison);
  if (input.facets.date !== undefined) writer.table("trend.csv", ["aspect", "period", ...ASPECT_COUNTS], tables.trend);
  if (tables.holders.length > 0 || results.statements > 0) {
    writer.table("holders.csv", ["holder", "target", ...COUNTS], tables.holders);
    writer.write("statements.csv", csvFile(withOwnColumns(STATEMENT_COLUMNS, input.columns), []), parts("statements"));
  }
  if (speakers.length > 0)
    writer.table(
      "speakers.csv",
      SPEAKER_COLUMNS,
      speakers,
      speakers.map(({ notes }) => notes),
    );
  writer.write("opinions.jsonl", "", parts("jsonl"));
  writer.write("opinions.csv", csvFile(withOwnColumns(OPINION_COLUMNS, input.columns), []), parts("opinions"));
  writer.write("report.html", htmlPage("Doxa report", "report", results.report));
}

/** A result that does not fit a workbook is still published; `onRefusal` is told why. */
export async function addWorkbook(
  writer: ResultWriter,
  ownColumns: string[],
  opinions: number,
  onRefusal: (reason: string) => void,
): Promise<void> {
  const { writeXlsx } = await import("../../io/xlsx-writer.ts");
  const refusal = await writeXlsx(
    writer.folder,
    "results.xlsx",
    SHEETS,
    withOwnColumns(OPINION_COLUMNS, ownColumns).slice(OPINION_COLUMNS.length),
    opinions,
  );
  if (refusal) onRefusal(refusal);
  else writer.adopt("results.xlsx");
}
