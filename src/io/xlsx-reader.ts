import { Unzip, UnzipInflate } from "fflate";
import readWorkbook from "read-excel-file/node";
import { InputError } from "../errors.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { findColumn, isTextName, listNames } from "./columns.ts";
import { findHeader, isBlank, toValues } from "./header.ts";
import { plainValue, type Reporter, type Row } from "./rows.ts";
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

interface Sheet {
  sheet: string;
  notes: string[];
  names: string[];
  rows: { line: number; cells: unknown[] }[];
}

function toSheet(sheet: string, data: unknown[][], { merges }: SheetLayout, reporter: Reporter): Sheet {
  const all = data.map((cells, i) => ({ line: i + 1, cells: cells.map(plainValue) }));
  const filled = all.filter(({ cells }) => !isBlank(cells));
  const notes: string[] = [];
  const { names, rows: headerRows } = findHeader(
    filled.slice(0, 60).map(({ cells }) => cells),
    { ...reporter, note: (message) => notes.push(message) },
  );
  const rows = filled.slice(headerRows);
  // A merged cell, such as a product's name, holds for each of its rows. A merged text is still one text.
  for (const { column, first, last } of merges) {
    if (first + 1 < (rows[0]?.line ?? Infinity) || isTextName(names[column] ?? "")) continue;
    for (const { cells } of all.slice(first + 1, last + 1)) cells[column] = all[first].cells[column];
  }
  return { sheet, notes, names, rows };
}

/** The largest visible sheet that has the text, and every other that has the same column of text, or the same columns. */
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
  const sheets = workbook.flatMap(({ sheet, data }) => {
    const layout = layouts.get(sheet) ?? { isHidden: false, merges: [] };
    if (layout.isHidden) reporter.note(`its sheet "${sheet}" was not read, as it is hidden`);
    return layout.isHidden ? [] : [toSheet(sheet, data, layout, reporter)].filter(({ rows }) => rows.length > 0);
  });
  const textOf = ({ names }: Sheet): string | undefined =>
    wanted.length > 0 ? findColumn(names, wanted[0]) : names.find(isTextName);
  const [main] = sheets.toSorted((a, b) => Number(!textOf(a)) - Number(!textOf(b)) || b.rows.length - a.rows.length);
  const read = sheets.filter(({ sheet, names }) => {
    const needed = [textOf(main) ?? main.names].flat();
    const isAlike = needed.every((column) => findColumn(names, column) !== undefined);
    if (!isAlike)
      reporter.note(`its sheet "${sheet}" was not read, as its columns differ from those of "${main.sheet}"`);
    return isAlike;
  });
  if (read.length > 1) reporter.note(`reading the sheets ${listNames(read.map(({ sheet }) => sheet))}`);
  for (const { sheet, notes, names, rows } of read) {
    for (const message of notes) reporter.note(message);
    const shared = read.length > 1 ? names.map((column) => findColumn(main.names, column) ?? column) : names;
    const columns = new Set(shared).size === names.length ? shared : names;
    const origin = read.length > 1 && !columns.includes("sheet") ? { sheet } : undefined;
    yield rows.map(({ line, cells }) => ({ line, values: Object.assign(toValues(columns, cells), origin) }));
  }
}
