import { readdirSync } from "node:fs";
import { join } from "node:path";
import writeWorkbook from "write-excel-file/node";
import { UsageError } from "../errors.ts";
import { formatCount } from "../limits.ts";
import { readTable } from "./tables.ts";

/** The library builds a workbook in memory, at about a kilobyte a cell. */
const MAX_ROWS = 250_000;
const MAX_CELL = 32_767;
const COUNTED = /^(?:rank|score|mentions|positive|negative|neutral|inferred|reviews|occurrences|confidence|count|mean_rating|positive_\w+)$/;

export function checkWorkbookSize(rows: number): void {
  if (rows > MAX_ROWS) throw new UsageError(`${formatCount(rows)} opinions are over the limit of ${formatCount(MAX_ROWS)} for a workbook. Leave out --format xlsx; the CSV files open in Excel.`);
}

/** Gathers a folder's CSV files as the sheets of one workbook. Text stays text, so nothing runs as a formula. */
export async function writeXlsx(folder: string, name: string, order: string[], ownColumns: string[]): Promise<void> {
  const sheets = [];
  for (const file of order.filter((one) => readdirSync(folder).includes(one))) {
    const rows = await readTable(join(folder, file), [], [], false);
    const header = Object.keys(rows[0]?.cells ?? {});
    const cell = (column: string, text: string): string | number | null => {
      if (text.length > MAX_CELL) throw new UsageError(`A cell of the column "${column}" is over Excel's limit of ${formatCount(MAX_CELL)} characters. Leave out --format xlsx.`);
      return text === "" ? null : COUNTED.test(column) && !ownColumns.includes(column) && Number.isFinite(+text) ? +text : text;
    };
    const data = [header.map((value) => ({ value, fontWeight: "bold" as const })), ...rows.map(({ cells }) => header.map((column) => cell(column, cells[column])))];
    sheets.push({ sheet: file.replace(".csv", ""), data, stickyRowsCount: 1 });
  }
  await writeWorkbook(sheets).toFile(join(folder, name));
}
