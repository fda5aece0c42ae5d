import { InputError } from "../errors.ts";
import { findColumn, listNames } from "./columns.ts";
import { unguarded } from "./csv-writer.ts";
import { readRows } from "./formats.ts";
import { cellText, type Reporter } from "./rows.ts";

export interface TableRow {
  line: number;
  cells: Record<string, string>;
}

/**
 * A small table that Doxa wrote and a user may have edited. The `required` columns are found in any letter case.
 * `onDoubt` is called if its encoding had to be guessed.
 */
export async function readTable(
  path: string,
  required: string[],
  optional: string[] = [],
  onDoubt?: () => void,
): Promise<TableRow[]> {
  const reporter: Reporter = {
    note: (_message, isProblem) => isProblem && onDoubt?.(),
    skip: (line, reason) => {
      throw new InputError(`${path}, line ${line}: ${reason}.`);
    },
  };
  const table: TableRow[] = [];
  for await (const rows of readRows(path, { text: required, mayOmitCells: true }, reporter)) {
    for (const { line, values } of rows) {
      const names = Object.keys(values);
      const missing = required.find((column) => findColumn(names, column) === undefined);
      if (missing) throw new InputError(`${path} needs a column "${missing}"; it has ${listNames(names)}.`);
      const known = (name: string): string =>
        [...required, ...optional].find((column) => findColumn([name], column)) ?? name;
      const textOf = (name: string): string => unguarded(cellText(values[name]));
      table.push({
        line,
        cells: Object.fromEntries(names.map((name) => [known(name), textOf(name).trim()])),
      });
    }
  }
  return table;
}
