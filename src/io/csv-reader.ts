import { createRequire } from "node:module";
import { InputError } from "../errors.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { isTextName } from "./columns.ts";
import { commonest, findHeader, isBlank, looksLikeHeader, toValues } from "./header.ts";
import type { Reporter, Row } from "./rows.ts";

// Importing it as a module takes four times as long.
const Papa = createRequire(import.meta.url)("papaparse") as typeof import("papaparse");

/** For a file of one column, whose commas are text. */
const NO_DELIMITER = "\x1f";
const DELIMITERS = ["\t", ",", ";", "|"];
const SAMPLE_ROWS = 60;

interface CsvRow {
  line: number;
  cells: string[];
}

/**
 * Finds where rows end, and leaves their cells to Papa Parse. On its own, Papa Parse lets a stray quotation mark
 * swallow the rows that follow; here a row runs past its line only if it is well formed.
 */
class RowSplitter {
  private line = 1;
  private rest = "";
  /** Whether the row at hand has a space between a delimiter and a quoted cell. */
  private spaced = false;
  private previous: string[] = [];
  private readonly parser: InstanceType<typeof Papa.Parser>;

  constructor(private readonly delimiter: string) {
    this.parser = new Papa.Parser({ delimiter, newline: "\n" });
  }

  /** The rows that a piece of text completes. */
  push(piece: string, isLast: boolean, limit = Infinity): CsvRow[] {
    const text = this.rest + piece;
    const rows: CsvRow[] = [];
    let start = 0;
    while (start < text.length && rows.length < limit) {
      const lineEnd = text.indexOf("\n", start);
      let end = this.wellFormedEnd(text, start, lineEnd);
      if (end === Infinity && !isLast && text.length - start < LIMITS.row) break;
      const lines = end > lineEnd && end < Infinity ? text.slice(start, end).split("\n") : undefined;
      const isSound = end >= 0 && end < Infinity && !(lines && this.areRows(lines));
      if (!isSound) end = lineEnd;
      const raw = text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
      const cells: string[] =
        isSound && raw.includes('"')
          ? this.parser.parse(
              this.spaced ? raw.replaceAll(new RegExp(`(?<=[${this.delimiter}]) "(?!")`, "g"), '"') : raw,
              0,
              false,
            ).data[0]
          : raw.split(this.delimiter);
      if (!isBlank(cells)) {
        rows.push({ line: this.line, cells });
        this.previous = cells;
      }
      this.line += isSound && lines ? lines.length : 1;
      start = end + 1;
    }
    this.rest = text.slice(start);
    return rows;
  }

  /** Where the row ends by RFC 4180; -1 if it breaks the rules, and Infinity if a quoted cell is still open. */
  private wellFormedEnd(text: string, start: number, firstLineEnd: number): number {
    let lineEnd = firstLineEnd;
    this.spaced = false;
    for (let at = start; ; at++) {
      if (text[at] === " " && text[at + 1] === '"' && at > start) {
        this.spaced = true;
        at++;
      }
      if (text[at] === '"') {
        do at = text.indexOf('"', at + 1) + 1;
        while (at > 0 && text[at] === '"');
        if (at === 0) return Infinity;
        if (at > lineEnd) lineEnd = text.indexOf("\n", at);
        while (text[at] === " " || text[at] === "\r") at++;
        if (at < lineEnd && text[at] !== this.delimiter) return -1;
      } else {
        const next = text.slice(at, lineEnd).indexOf(this.delimiter);
        at = next < 0 ? lineEnd : at + next;
      }
      if (at >= lineEnd) return lineEnd;
    }
  }

  /** Two stray marks can look like one quoted cell. Then each of its lines has the shape of the row before. */
  private areRows(lines: string[]): boolean {
    const shape = (cells: string[]): string =>
      cells.map((cell) => (/^\w{0,3}[\d.:/-]+\s*$/.test(cell) ? "n" : "t")).join("");
    const [first, ...others] = lines.map((line) => shape(line.split(this.delimiter)));
    return first.includes("n") && first.length === this.previous.length && others.every((other) => other === first);
  }
}

/** The delimiter that cuts the most rows alike. */
export function guessDelimiter(head: string, hint?: string): string {
  const declared = /^"?sep=(.)/.exec(head)?.[1];
  if (declared) return declared;
  const trials = DELIMITERS.map((delimiter) => {
    const rows = new RowSplitter(delimiter).push(head, true, SAMPLE_ROWS).map((row) => row.cells);
    const usual = commonest(rows.map((cells) => cells.length));
    const header = rows.slice(0, 12).find((cells) => cells.length > 1 && cells.some(isTextName));
    const width = header?.length ?? usual;
    const body = rows.slice(rows.findIndex((cells) => cells.length === width));
    const share = body.filter((cells) => cells.length === width).length / body.length;
    // In prose, a comma or semicolon has a space after it.
    const isProse =
      delimiter !== "\t" &&
      body.every((cells) => cells.slice(1).every((cell) => cell[0] === " ")) &&
      !body.some((cells) => cells.some((cell) => /^\s*[\d.]+$/.test(cell)));
    const isTable =
      width > 1 &&
      (header ||
        (!isProse &&
          (looksLikeHeader(body[0]) ? share >= 0.5 : share >= 0.9 && (rows[0].length > 1 || body.length > 2))));
    return { delimiter, score: isTable ? share + Number(Boolean(header)) + (delimiter === hint ? 0.05 : 0) : 0 };
  });
  const best = trials.sort((a, b) => b.score - a.score)[0];
  return best.score > 0 ? best.delimiter : NO_DELIMITER;
}

/** Whether text of no known format starts like a table with a column of text. */
export function startsWithHeader(head: string, columns: string[]): boolean {
  const delimiter = guessDelimiter(head);
  const rows = new RowSplitter(delimiter).push(head, true, 12).map((row) => row.cells);
  const isHeader = (cells: string[]): boolean =>
    cells.length > 1 &&
    cells.every((cell) => cell.length < 40) &&
    (cells.some(isTextName) ||
      (cells === rows[0] && rows.length > 1 && cells.every((cell) => /^\w+$/.test(cell)) && looksLikeHeader(cells)));
  return columns.length > 0 || rows.some(isHeader);
}

export async function* readCsv(
  pieces: AsyncIterable<string>,
  head: string,
  name: string,
  reporter: Reporter,
  { text: wanted, mayOmitCells }: { text?: string[]; mayOmitCells?: boolean },
): AsyncGenerator<Row[]> {
  const splitter = new RowSplitter(guessDelimiter(head, /\.tsv/i.test(name) ? "\t" : ","));
  let names: string[] | undefined;
  const convert = (rows: CsvRow[]): Row[] => {
    if (!names && rows.length > 0) {
      if (/^sep=/.test(rows[0].cells[0])) rows.shift();
      const header = findHeader(
        rows.slice(0, SAMPLE_ROWS).map((row) => row.cells),
        reporter,
        wanted,
      );
      if (header.names.length > LIMITS.columns)
        throw new InputError(`${name} is over the limit of ${formatCount(LIMITS.columns)} columns.`);
      names = header.names;
      rows.splice(0, header.rows);
    }
    const columns = names ?? [];
    // A header that ends in a delimiter has a last column that rows may leave out.
    const least = columns.findLastIndex((column, i) => column !== `column ${i + 1}`) + 1 || columns.length;
    return rows.flatMap(({ line, cells }): Row[] => {
      if ((mayOmitCells || cells.length >= least) && isBlank(cells.slice(columns.length)))
        return [{ line, values: toValues(columns, cells) }];
      reporter.skip(
        line,
        `it has ${cells.length} ${cells.length === 1 ? "cell" : "cells"} where the header has ${columns.length}; check its quotation marks and separators`,
      );
      return [];
    });
  };
  for await (const piece of pieces) yield convert(splitter.push(piece, false));
  yield convert(splitter.push("", true));
}
