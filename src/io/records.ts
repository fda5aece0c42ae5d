import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../errors.ts";
import { counted, formatCount, LIMITS } from "../limits.ts";
import type { InputRecord } from "../text/record.ts";
import { STANDARD_INPUT } from "./bytes.ts";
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
import { displayName, extensionOf, type FormatOptions, readRows } from "./formats.ts";
import { joinParagraphs, listOfRecords, nestedLists, unnest, withParagraphsJoined } from "./nested-lists.ts";
import { cellText, flatten, isPlainObject, type Reporter, type Row, type Values } from "./rows.ts";

export interface ReadOptions {
  /** The column of text, or several to be joined. By default it is found. Nested JSON fields go by path. */
  text?: string | string[];
  /** The column of ids. By default one named "id", else the row's number. */
  id?: string;
  /** By default it is detected. */
  encoding?: string;
  /** Told of each choice made and each row skipped. */
  onMessage?: (message: string, isProblem: boolean) => void;
}

export interface SkippedRow {
  file: string;
  line: number;
  reason: string;
}

export interface ReadReport {
  /** By file, the columns taken as text. */
  textColumns: Record<string, string[]>;
  skipped: number;
  /** The first `LISTED_SKIPS` of them. */
  skippedRows: SkippedRow[];
}

/** A record and where it came from. */
export interface PlacedRecord {
  record: InputRecord;
  file: string;
  row: Row;
}

const LISTED_SKIPS = 10_000;
const PRINTED_SKIPS = 20;
const ARTICLE = /^(?:txt|text|md|html?|)$/;
/** These are articles wherever they are. */
const MARKED_UP = /^(?:md|html?)$/;
const TABLE = /^(?:csv|tsv|xlsx|json|jsonl|ndjson|parquet)$/;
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

export function checkTextLength(text: string, where: string): void {
  if (text.length > LIMITS.text)
    throw new InputError(
      `${where} has ${formatCount(text.length)} characters, over the limit of ${formatCount(LIMITS.text)} for one record. Split it into articles or reviews.`,
    );
}

interface Layout {
  text: string[];
  id?: string;
  doc?: string;
  /** The nested list whose items are the records. */
  list?: string;
  /** Columns that an earlier file spelled otherwise. */
  respelled?: Map<string, string>;
}

/** Records from files, folders of articles, and standard input ("-"). It can be given to `extractAll` and `mine`. */
export class Files implements AsyncIterable<InputRecord> {
  readonly report: ReadReport = { textColumns: {}, skipped: 0, skippedRows: [] };
  /** The first record read from each file. */
  readonly firstRecords = new WeakSet<InputRecord>();
  private readonly files: { path: string; isArticle: boolean }[];

  constructor(
    paths: string | string[],
    private readonly options: ReadOptions & Pick<FormatOptions, "isGold"> = {},
  ) {
    this.files = [paths].flat().flatMap((path) => {
      const stats = path === STANDARD_INPUT ? undefined : statSync(path, { throwIfNoEntry: false });
      if (!stats && path !== STANDARD_INPUT)
        throw new InputError(`${path} does not exist. Check the name and the folder.`);
      return stats?.isDirectory() ? this.listFolder(path) : [{ path, isArticle: MARKED_UP.test(extensionOf(path)) }];
    });
  }

  /** The same as long as the files and the way of reading them are; undefined for a stream. */
  get identity(): string | undefined {
    const stats = this.files.map(({ path }) => (path === STANDARD_INPUT ? undefined : statSync(path)));
    if (!stats.every((one) => one?.isFile())) return undefined;
    return JSON.stringify([
      this.options,
      this.files.map(({ path }, i) => [path, resolve(path), stats[i]?.size, stats[i]?.mtimeMs, stats[i]?.ctimeMs]),
    ]);
  }

  get names(): string[] {
    return this.files.map(({ path }) => displayName(path));
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<InputRecord> {
    for await (const batch of this.batches()) for (const { record } of batch) yield record;
  }

  async *batches(): AsyncGenerator<PlacedRecord[]> {
    const text = this.options.text === undefined ? undefined : [this.options.text].flat();
    const spellings = new Map<string, string>();
    let lastDoc: InputRecord["doc"];
    for (const { path, isArticle } of this.files) {
      const file = displayName(path);
      const reporter = this.reporterFor(file);
      const docBefore = lastDoc;
      let layout: Layout | undefined;
      let count = 0;
      let damaged = 0;
      const skippedBefore = this.report.skipped;
      for await (const rows of readRows(path, { ...this.options, text, isArticle }, reporter)) {
        if (rows.length === 0) continue;
        layout ??= isArticle ? { text: ["text"] } : this.layoutOf(rows, text, file, spellings);
        const batch: PlacedRecord[] = [];
        for (const row of layout.list === undefined ? rows : unnest(rows, layout.list)) {
          const number = ++count;
          const record = toRecord(
            ownColumns(row.values),
            layout,
            isArticle ? path : this.files.length > 1 ? `${path}:${number}` : String(number),
          );
          if (!record)
            reporter.skip(
              row.line,
              `${layout.list === undefined ? "it" : "an item in it"} has no text in ${listNames(layout.text)}`,
            );
          else {
            checkTextLength(record.text, `${file}, line ${row.line},`);
            if (record.text.includes("\ufffd") && damaged++ < PRINTED_SKIPS)
              this.options.onMessage?.(
                `${file}, line ${row.line}: kept, but some of its characters are damaged. If many are, set --encoding.`,
                true,
              );
            if (number === 1) this.firstRecords.add(record);
            lastDoc = record.doc;
            // A document ends with its file, though the next file may number its own alike.
            if (record.doc !== undefined && record.doc === docBefore) record.doc = `${path}:${record.doc}`;
            batch.push({ record, file, row });
          }
        }
        yield batch;
      }
      if (count === 0 && this.report.skipped > skippedBefore)
        throw new InputError(`${file} has no row that can be read. Check its format.`);
    }
    if (this.report.skipped > 0)
      this.options.onMessage?.(`Skipped ${counted(this.report.skipped, "broken row")}.`, true);
  }

  private listFolder(folder: string): { path: string; isArticle: boolean }[] {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !/^(?:\.|~\$)/.test(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        const extension = extensionOf(entry.name);
        const isResult = entry.isDirectory() && statSync(join(path, "run.json"), { throwIfNoEntry: false });
        if (entry.isDirectory() && !isResult) return this.listFolder(path);
        if (
          !isResult &&
          statSync(path, { throwIfNoEntry: false })?.isFile() &&
          (ARTICLE.test(extension) || TABLE.test(extension))
        ) {
          return [{ path, isArticle: ARTICLE.test(extension) && !this.options.isGold }];
        }
        this.options.onMessage?.(
          `${path}: not read, as it is ${isResult ? "a result folder" : "not a kind of file that Doxa reads"}.`,
          true,
        );
        return [];
      });
  }

  private reporterFor(file: string): Reporter {
    return {
      note: (message, isProblem = false) => this.options.onMessage?.(`${file}: ${message}.`, isProblem),
      skip: (line, reason) => {
        if (this.options.isGold) throw new InputError(`${file}, line ${line}: ${reason}.`);
        if (this.report.skipped++ < LISTED_SKIPS) this.report.skippedRows.push({ file, line, reason });
        if (this.report.skipped <= PRINTED_SKIPS)
          this.options.onMessage?.(`${file}, line ${line}: skipped, as ${reason}.`, true);
      },
    };
  }

  /** `spellings` holds the first spelling of each column's name, across files. */
  private layoutOf(rows: Row[], wanted: string[] | undefined, file: string, spellings: Map<string, string>): Layout {
    const sampleOf = (all: Row[]): Values[] =>
      all.slice(0, SAMPLE_ROWS).map((row) => withParagraphsJoined(ownColumns(row.values)));
    const list = this.options.isGold
      ? undefined
      : listOfRecords(sampleOf(rows), wanted?.flatMap((column) => column.split(",")) ?? [], file);
    const sample = sampleOf(list === undefined ? rows : unnest(rows.slice(0, SAMPLE_ROWS), list));
    const columns = columnsOf(sample);
    const names = [...columns.keys()];
    const named = wanted?.flatMap((column) => (findColumn(names, column) === undefined ? column.split(",") : column));
    const text = named?.map((column) => requireColumn(names, column.trim(), "--text", file)) ?? [
      guessTextColumn(columns, file),
    ];
    this.report.textColumns[file] = text;
    if (!wanted && (text[0] !== "text" || (names.length > 1 && !this.options.isGold)))
      this.options.onMessage?.(`${file}: reading the text from the column ${listNames(text)}.`, false);
    const unread =
      wanted || this.options.isGold
        ? []
        : [columns, ...nestedLists(sample).map((inner) => inner.columns)]
            .flatMap(proseColumns)
            .filter((name) => name !== text[0]);
    if (unread.length > 0)
      this.options.onMessage?.(
        `${file}: the text in ${listNames(unread)} is not read; --text names the columns to read.`,
        false,
      );
    const id =
      this.options.id === undefined ? findColumn(names, "id") : requireColumn(names, this.options.id, "--id", file);
    const respelled = new Map<string, string>();
    for (const name of names) {
      const first = spellings.get(wordsOfName(name) || name);
      if (first === undefined) spellings.set(wordsOfName(name) || name, name);
      else if (!columns.has(first) && findColumn(names, first) === name) respelled.set(name, first);
    }
    return { text, id, doc: findColumn(names, "doc"), list, respelled };
  }
}

function cellAt(values: Values, column: string | undefined): unknown {
  return column === undefined ? undefined : Object.hasOwn(values, column) ? values[column] : flatten(values)[column];
}

function keyAt(values: Values, column: string | undefined): string | number | undefined {
  const value = cellAt(values, column);
  return typeof value === "number" ? value : cellText(value) || undefined;
}

function toRecord(values: ReturnType<typeof ownColumns>, layout: Layout, rowId: string): InputRecord | undefined {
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
