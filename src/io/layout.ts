import type { InputRecord } from "../text/record.ts";
import {
  columnsOf,
  findColumn,
  guessTextColumn,
  listNames,
  proseColumns,
  requireColumn,
  SAMPLE_ROWS,
  wordsOfName,
} from "./columns.ts";
import { joinParagraphs, listOfRecords, nestedLists, unnest, withParagraphsJoined } from "./nested-lists.ts";
import { cellText, flatten, isPlainObject, type Reporter, type Row, type Values } from "./rows.ts";

/** Where a file's rows keep the parts of a record. */
export interface Layout {
  text: string[];
  id?: string;
  doc?: string;
  /** The nested list whose items are the records. */
  list?: string;
  /** Columns that an earlier file spelled otherwise. */
  respelled?: Map<string, string>;
}

/** Keys of Doxa's own output, which a new analysis replaces. */
const ANNOTATIONS = ["lang", "opinionated", "opinions", "statements", "sentences"];

/** Holds those of a record's `fields` that have the name of one of its own keys, such as "id". */
const SHADOWED = Symbol();

/** A record's columns: without the annotations of an earlier analysis, and with its `fields` among them. */
export function ownColumns(values: Values): Values & { [SHADOWED]?: [string, unknown][] } {
  const isAnnotated =
    Array.isArray(values.opinions) || Array.isArray(values.statements) || typeof values.opinionated === "boolean";
  const fields = isPlainObject(values.fields) && typeof values.text === "string" ? values.fields : undefined;
  if (!isAnnotated && !fields) return values;
  const own = Object.fromEntries(
    Object.entries(values).filter(
      ([key]) => !(isAnnotated && ANNOTATIONS.includes(key)) && !(fields && key === "fields"),
    ),
  );
  const shadowed = Object.entries(fields ?? {}).filter(([key]) => Object.hasOwn(own, key));
  return shadowed.length > 0 ? { ...fields, ...own, [SHADOWED]: shadowed } : { ...fields, ...own };
}

/** `spellings` holds the first spelling of each name, across files. */
function respell(names: string[], spellings: Map<string, string>): Map<string, string> {
  const respelled = new Map<string, string>();
  for (const name of names) {
    const first = spellings.getOrInsert(wordsOfName(name) || name, name);
    if (first !== name && findColumn(names, first) === name) respelled.set(name, first);
  }
  return respelled;
}

/** The columns that the user named, or else those that a file's first rows make plain. */
export function findLayout(
  rows: Row[],
  file: string,
  { text: wanted, id, isGold }: { text?: string[]; id?: string; isGold?: boolean },
  spellings: Map<string, string>,
  reporter: Reporter,
): Layout {
  const sampleOf = (all: Row[]): Values[] =>
    all.slice(0, SAMPLE_ROWS).map((row) => withParagraphsJoined(ownColumns(row.values)));
  const outer = sampleOf(rows);
  const list = isGold ? undefined : listOfRecords(outer, wanted?.flatMap((column) => column.split(",")) ?? [], file);
  const sample = list === undefined ? outer : sampleOf(unnest(rows.slice(0, SAMPLE_ROWS), list));
  const columns = columnsOf(sample);
  const names = [...columns.keys()];
  const named = wanted?.flatMap((column) => (findColumn(names, column) === undefined ? column.split(",") : column));
  const text = named?.map((column) => requireColumn(names, column.trim(), "--text", file)) ?? [
    guessTextColumn(columns, file),
  ];
  if (!wanted && (text[0] !== "text" || (names.length > 1 && !isGold)))
    reporter.note(`reading the text from the column ${listNames(text)}`);
  if (!wanted && !isGold) {
    const unread = [columns, ...nestedLists(sample).map((inner) => inner.columns)]
      .flatMap(proseColumns)
      .filter((name) => name !== text[0]);
    if (unread.length > 0)
      reporter.note(`the text in ${listNames(unread)} is not read; --text names the columns to read`);
  }
  return {
    text,
    id: id === undefined ? findColumn(names, "id") : requireColumn(names, id, "--id", file),
    doc: findColumn(names, "doc"),
    list,
    respelled: respell(names, spellings),
  };
}

function cellAt(values: Values, column: string | undefined): unknown {
  return column === undefined ? undefined : Object.hasOwn(values, column) ? values[column] : flatten(values)[column];
}

function keyAt(values: Values, column: string | undefined): string | number | undefined {
  const value = cellAt(values, column);
  return typeof value === "number" ? value : cellText(value) || undefined;
}

/** Undefined if the row has no text. */
export function toRecord(row: Values, layout: Layout, rowId: string): InputRecord | undefined {
  const values = ownColumns(row);
  const parts = layout.text.map((column) => joinParagraphs(column, cellAt(values, column)));
  if (parts.every((part) => part === undefined) || parts.some((part) => typeof part === "object" && part !== null))
    return undefined;
  const text = parts.length === 1 ? cellText(parts[0]) : parts.map(cellText).filter(Boolean).join("\n\n");
  const others = Object.entries(values).filter(
    ([key]) => key !== layout.id && key !== layout.doc && !layout.text.includes(key),
  );
  for (const [key, value] of values[SHADOWED] ?? [])
    others.push([others.some(([taken]) => taken === key) ? `fields.${key}` : key, value]);
  return {
    id: keyAt(values, layout.id) ?? rowId,
    doc: keyAt(values, layout.doc),
    text,
    fields: Object.fromEntries(
      layout.respelled?.size ? others.map(([key, value]) => [layout.respelled?.get(key) ?? key, value]) : others,
    ),
  };
}
