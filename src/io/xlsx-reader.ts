import { Unzip, UnzipInflate } from "fflate";
import readWorkbook from "read-excel-file/node";
import { InputError } from "../errors.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { continuesTable, findColumn, isTextName, listNames, SAMPLE_ROWS, wordiness } from "./columns.ts";
import { findHeader, isBlank, toValues } from "./header.ts";
import { cellText, plainValue, type Reporter, type Row } from "./rows.ts";
import { type SheetLayout, sheetLayouts } from "./xlsx-layout.ts";

/** Deflate packs at most about this many bytes into one. */
const BEST_PACKING = 1100;
const STEP = 1 << 14;

/** Unpacks without keeping anything, since the sizes that a zip declares can lie. */
function checkUnpackedSize(bytes: Buffer, name: string): void {
  if (bytes.length * BEST_PACKING < LIMITS.workbookUnpacked) return;
  let size = 0;
  const unzip = new Unzip((file) => {
    if ((file.originalSize ?? 0) > LIMITS.workbookUnpacked) size = Infinity;
    file.ondata = (_error, chunk): void => {
      size += chunk?.length ?? 0;
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += STEP) {
    unzip.push(bytes.subarray(at, at + STEP));
    if (size > LIMITS.workbookUnpacked)
      throw new InputError(
        `${name} unpacks to over the limit of ${formatCount(LIMITS.workbookUnpacked)} bytes. Save it as CSV.`,
      );
  }
}

/** A column with a telling name counts as this many times wordier. */
const NAME_WORTH = 4;

interface Sheet {
  sheet: string;
  notes: string[];
  names: string[];
  rows: { line: number; cells: unknown[] }[];
  /** The column that most looks like the text, and how much text it holds. */
  text: { name: string; weight: number };
}

function toSheet(sheet: string, data: unknown[][], { merges }: SheetLayout, wanted: string[]): Sheet {
  const all = data.map((cells, i) => ({ line: i + 1, cells: cells.map(plainValue) }));
  const filled = all.filter(({ cells }) => !isBlank(cells));
  const notes: string[] = [];
  const { names, rows: headerRows } = findHeader(
    filled.slice(0, 60).map(({ cells }) => cells),
    { note: (message) => notes.push(message) },
    wanted,
  );
  const rows = filled.slice(headerRows);
  const isWanted = (name: string): boolean => wanted.some((column) => findColumn([name], column));
  const [text] = names
    .map((name, c) => {
      const words = 0.1 + wordiness(rows.slice(0, SAMPLE_ROWS).map(({ cells }) => cellText(cells[c])));
      const worth = wanted.length > 0 ? Number(isWanted(name)) : isTextName(name) ? NAME_WORTH : 1;
      return { name, weight: worth * words * Math.max(1, rows.length / SAMPLE_ROWS) };
    })
    .sort((a, b) => b.weight - a.weight);
  // A merged cell, such as a product's name, holds for each of its rows. A merged text is still one text.
  for (const { column, first, last } of merges) {
    if (first + 1 < (rows[0]?.line ?? Infinity) || names[column] === text.name || isWanted(names[column] ?? ""))
      continue;
    for (const { cells } of all.slice(first + 1, last + 1)) cells[column] = all[first]?.cells[column];
  }
  return { sheet, notes, names, rows, text };
}

/** The visible sheet with the most text, and every other that continues it. */
export async function* readXlsx(
  bytes: Buffer,
  name: string,
  reporter: Reporter,
  wanted: string[] = [],
): AsyncGenerator<Row[]> {
  let workbook: { sheet: string; data: unknown[][] }[];
  let layouts: Map<string, SheetLayout>;
  try {
    checkUnpackedSize(bytes, name);
    workbook = await readWorkbook(bytes, { trim: false });
    layouts = sheetLayouts(bytes);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`${name} is not a readable XLSX workbook. Save it again as XLSX or CSV.`);
  }
  const columns = wanted.flatMap((column) => [column, ...column.split(",")]);
  const sheets = workbook.flatMap(({ sheet, data }) => {
    const layout = layouts.get(sheet) ?? { isHidden: false, merges: [] };
    if (layout.isHidden) reporter.note(`its sheet "${sheet}" was not read, as it is hidden`);
    return layout.isHidden ? [] : [toSheet(sheet, data, layout, columns)].filter(({ rows }) => rows.length > 0);
  });
  const [main] = sheets.toSorted((a, b) => b.text.weight - a.text.weight);
  const read = sheets.filter((sheet) => continuesTable(main.names, main.text.name, sheet.names));
  for (const { sheet } of sheets.filter((one) => !read.includes(one)))
    reporter.note(`its sheet "${sheet}" was not read, as its columns differ from those of "${main.sheet}"`);
  if (read.length > 1) reporter.note(`reading the sheets ${listNames(read.map(({ sheet }) => sheet))}`);
  for (const { sheet, notes, names, rows } of read) {
    for (const message of notes) reporter.note(message);
    // Each row has all the main sheet's columns, under the main sheet's names.
    const own = names.filter((column) => main.names.every((other) => findColumn(names, other) !== column));
    const header = [...main.names, ...own];
    const sources = header.map((column) => names.indexOf(findColumn(names, column) as string));
    const origin = read.length > 1 && !header.includes("sheet") ? { sheet } : undefined;
    yield rows.map(({ line, cells }) => ({
      line,
      values: Object.assign(
        toValues(
          header,
          sources.map((c) => cells[c]),
        ),
        origin,
      ),
    }));
  }
}
