import { CLEAR_LEAD, columnsOf, findColumn, isTextName, wordiness } from "./columns.ts";
import { flatten, type Row, type Values } from "./rows.ts";

/** A list inside the rows, such as a page's reviews or a post's replies. */
export interface NestedList {
  path: string;
  /** The columns of its items, by full path. */
  columns: Map<string, string[]>;
}

export function nestedLists(sample: Values[]): NestedList[] {
  const items = new Map<string, Values[]>();
  for (const [path, value] of sample.flatMap((values) => Object.entries(flatten(values)))) {
    if (!Array.isArray(value)) continue;
    if (!items.has(path)) items.set(path, []);
    items.get(path)?.push(...value.slice(0, 100).map((item) => ({ [path]: item })));
  }
  return [...items].map(([path, own]) => ({ path, columns: columnsOf(own) }));
}

function mostWords(columns: Map<string, string[]>): number {
  return Math.max(0, ...[...columns.values()].map(wordiness));
}

/** The list whose items are the records: the one with the text that is `wanted`, or with nearly all the text. */
export function listOfRecords(sample: Values[], wanted: string[] = []): string | undefined {
  const lists = nestedLists(sample);
  if (lists.length === 0) return undefined;
  const own = columnsOf(sample);
  if (wanted.length > 0)
    return lists.find(({ columns }) => wanted.some((name) => findColumn([...columns.keys()], name)))?.path;
  if ([...own].some(([name, values]) => isTextName(name) && wordiness(values) > 0)) return undefined;
  const [best] = lists.sort((a, b) => mostWords(b.columns) - mostWords(a.columns));
  const isNamed = [...best.columns.keys()].some((name) => name.split(".").some(isTextName));
  return mostWords(best.columns) > (isNamed || mostWords(own) === 0 ? CLEAR_LEAD * mostWords(own) : Infinity)
    ? best.path
    : undefined;
}

/** A row for each item of the list, with the columns of the row that held it. */
export function unnest(rows: Row[], path: string): Row[] {
  return rows.flatMap((row) => {
    const values = flatten(row.values);
    const list = values[path];
    return Array.isArray(list) ? list.map((item) => ({ ...row, values: flatten({ ...values, [path]: item }) })) : [row];
  });
}
