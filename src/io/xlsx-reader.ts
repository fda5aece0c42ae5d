import { Unzip, UnzipInflate } from "fflate";
import readWorkbook from "read-excel-file/node";
import { InputError } from "../errors.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { findHeader, isBlank, toValues } from "./header.ts";
import { plainValue, type Reporter, type Row } from "./rows.ts";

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

/** The largest sheet, and every other that has the same columns. */
export async function* readXlsx(bytes: Buffer, name: string, reporter: Reporter): AsyncGenerator<Row[]> {
  let sheets: { sheet: string; data: unknown[][] }[];
  try {
    checkUnpackedSize(bytes, name);
    sheets = await readWorkbook(bytes, { trim: false });
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`${name} is not a readable XLSX workbook. Save it again as XLSX or CSV.`);
  }
  const tables = sheets.map(({ sheet, data }) => {
    const rows = data
      .map((cells, i) => ({ line: i + 1, cells: cells.map(plainValue) }))
      .filter(({ cells }) => !isBlank(cells));
    const notes: string[] = [];
    const header = findHeader(
      rows.slice(0, 60).map(({ cells }) => cells),
      { ...reporter, note: (message) => notes.push(message) },
    );
    return { sheet, notes, names: header.names, rows: rows.slice(header.rows) };
  });
  const main = tables.toSorted((a, b) => b.rows.length - a.rows.length)[0];
  for (const { sheet, notes, names, rows } of tables.filter((table) => table.rows.length > 0)) {
    if (names.join() !== main.names.join())
      reporter.note(`its sheet "${sheet}" was not read, as its columns differ from those of "${main.sheet}"`);
    else {
      for (const message of notes) reporter.note(message);
      yield rows.map(({ line, cells }) => ({ line, values: toValues(names, cells) }));
    }
  }
}
