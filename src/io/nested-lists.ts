import { InputError } from "../errors.ts";
import { CLEAR_LEAD, columnsOf, findColumn, isTextName, wordiness } from "./columns.ts";
import { flatten, isPlainObject, type Row, type Values } from "./rows.ts";

/** A list inside the rows, such as a page's reviews or a post's replies. */
export interface NestedList {
  path: string;
  /** The columns of its items, by full path. */
  columns: Map<string, string[]>;
}

const SAMPLE_ITEMS = 100;
/** Strings under such a name are records; under any other they are the paragraphs of one. */
const RECORDS_NAME = /(?:review|comment|message|article|tweet|text)s$|[评評][论論价價]$/i;

/** A list of paragraphs as one text; any other value as it is. */
export function joinParagraphs(path: string, value: unknown): unknown {
  return Array.isArray(value) && !RECORDS_NAME.test(path) && value.every((item) => typeof item === "string")
    ? value.join("\n\n")
    : value;
}

export function withParagraphsJoined(values: Values): Values {
  return Object.fromEntries(
    Object.entries(flatten(values)).map(([path, value]) => [path, joinParagraphs(path, value)]),
  );
}

export function nestedLists(sample: Values[]): NestedList[] {
  const items = new Map<string, Values[]>();
  for (const [path, value] of sample.flatMap((values) => Object.entries(flatten(values)))) {
    if (!Array.isArray(value)) continue;
    items.getOrInsert(path, []).push(...value.slice(0, SAMPLE_ITEMS).map((item) => ({ [path]: item })));
  }
  return [...items].map(([path, own]) => ({ path, columns: columnsOf(own) }));
}

function mostWords(columns: Map<string, string[]>): number {
  return [...columns.values()].reduce((most, values) => Math.max(most, wordiness(values)), 0);
}

/** The list whose items are the records: the one with the text that is `wanted`, or with nearly all the text. */
export function listOfRecords(sample: Values[], wanted: string[], file: string): string | undefined {
  const lists = nestedLists(sample);
  if (lists.length === 0) return undefined;
  if (wanted.length > 0) {
    const homes = wanted.map((name) => lists.find(({ columns }) => findColumn([...columns.keys()], name))?.path);
    if (new Set(homes).size === 1) return homes[0];
    throw new InputError(
      `${file}: the items of "${homes.find(Boolean)}" are records of their own, so --text cannot join them to another column. Read each in a run of its own.`,
    );
  }
  const own = columnsOf(sample);
  if ([...own].some(([name, values]) => isTextName(name) && wordiness(values) > 0)) return undefined;
  const [best, second] = lists.sort((a, b) => mostWords(b.columns) - mostWords(a.columns));
  const words = mostWords(best.columns);
  const isNamed = [...best.columns.keys()].some((name) => name.split(".").some(isTextName));
  if (words <= CLEAR_LEAD * mostWords(own) || (!isNamed && mostWords(own) > 0)) return undefined;
  if (second && CLEAR_LEAD * mostWords(second.columns) >= words)
    throw new InputError(
      `${file} has several lists that could hold the text: "${best.path}", "${second.path}". Choose a field of one with --text.`,
    );
  return best.path;
}

/** A row for each item of the list, with the columns of the row that held it. Where both have one, the item's counts. */
export function unnest(rows: Row[], path: string): Row[] {
  return rows.flatMap((row) => {
    const outer = flatten(row.values);
    const list = outer[path];
    if (!Array.isArray(list)) return [row];
    return list.map((item) => {
      const values = flatten({ ...outer, [path]: item });
      for (const key of Object.keys(isPlainObject(item) ? item : {}))
        if (Object.hasOwn(outer, key) && key !== path && !isTextName(key))
          Object.assign(values, { [key]: item[key], [`parent.${key}`]: outer[key] });
      return { ...row, values };
    });
  });
}
