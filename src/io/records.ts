import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../errors.ts";
import { counted, formatCount, LIMITS } from "../limits.ts";
import type { InputRecord } from "../text/record.ts";
import { STANDARD_INPUT } from "./bytes.ts";
import { listNames } from "./columns.ts";
import { displayName, extensionOf, type FormatOptions, readRows } from "./formats.ts";
import { findLayout, type Layout, toRecord } from "./layout.ts";
import { unnest } from "./nested-lists.ts";
import type { Reporter, Row } from "./rows.ts";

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

export function checkTextLength(text: string, where: string): void {
  if (text.length > LIMITS.text)
    throw new InputError(
      `${where} has ${formatCount(text.length)} characters, over the limit of ${formatCount(LIMITS.text)} for one record. Split it into articles or reviews.`,
    );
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
        if (!layout && !isArticle) {
          layout = findLayout(rows, file, { ...this.options, text }, spellings, reporter);
          this.report.textColumns[file] = layout.text;
        }
        layout ??= { text: ["text"] };
        const batch: PlacedRecord[] = [];
        for (const row of layout.list === undefined ? rows : unnest(rows, layout.list)) {
          const number = ++count;
          const record = toRecord(
            row.values,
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
}
