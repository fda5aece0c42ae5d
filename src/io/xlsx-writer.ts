import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import writeWorkbook from "write-excel-file/node";
import { formatCount } from "../limits.ts";
import { unguarded } from "./csv-writer.ts";

/** The library builds a workbook in memory, at about a kilobyte a cell. */
const MAX_ROWS = 250_000;
const MAX_CELL = 32_767;
const COUNTED =
  /^(?:rank|score|mentions|positive|negative|neutral|inferred|reviews|occurrences|confidence|count|mean_rating|positive_\w+)$/;

/**
 * Gathers a folder's CSV files as the sheets of one workbook, or returns why they do not fit one.
 * Text stays text, so nothing runs as a formula.
 */
export async function writeXlsx(
  folder: string,
  name: string,
  order: string[],
  ownColumns: string[],
  opinions: number,
): Promise<string | undefined> {
  if (opinions > MAX_ROWS) return `${formatCount(opinions)} opinions are over its limit of ${formatCount(MAX_ROWS)}`;
  const sheets = [];
  for (const file of order.filter((one) => readdirSync(folder).includes(one))) {
    const [header, ...rows] = Papa.parse<string[]>(readFileSync(join(folder, file), "utf8"), {
      delimiter: ",",
      newline: "\r\n",
      skipEmptyLines: true,
      transform: unguarded,
    }).data;
    if (rows.some((cells) => cells.some((text) => text.length > MAX_CELL)))
      return `a cell of ${file} is over Excel's limit of ${formatCount(MAX_CELL)} characters`;
    const cell = (column: string, text: string): string | number | null =>
      text === ""
        ? null
        : COUNTED.test(column) && !ownColumns.includes(column) && Number.isFinite(+text)
          ? +text
          : text;
    const data = [
      header.map((value) => ({ value, fontWeight: "bold" as const })),
      ...rows.map((cells) => header.map((column, c) => cell(column, cells[c]))),
    ];
    sheets.push({ sheet: file.replace(".csv", ""), data, stickyRowsCount: 1 });
  }
  await writeWorkbook(sheets).toFile(join(folder, name));
  return undefined;
}
