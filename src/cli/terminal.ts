import type { ReadOptions } from "../io/records.ts";
import type { StreamOptions } from "../jobs/extract.ts";
import { widthOf } from "../text/wrapping.ts";

/** The options that every command takes. */
export interface SharedOptions extends StreamOptions, Pick<ReadOptions, "id" | "encoding"> {
  text?: string[];
  quiet?: boolean;
}

/** Users' text must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

/** Messages go to standard error. `--quiet` drops all but those about lost or doubtful data. */
export function messenger({ quiet }: SharedOptions): (message: string, isProblem: boolean) => void {
  return (message, isProblem) => {
    if (isProblem || !quiet) process.stderr.write(`${process.stderr.isTTY ? "\r\x1b[K" : ""}${printable(message)}\n`);
  };
}

export function readOptions(options: SharedOptions): ReadOptions {
  const { text, id, encoding } = options;
  return { text, id, encoding, onMessage: messenger(options) };
}

/** Columns lined up; those that hold numbers to the right. */
export function formatTable(header: string[], rows: (string | number)[][]): string {
  const lines = [header, ...rows].map((row) => row.map((cell) => printable(String(cell))));
  const widths = header.map((_, c) => Math.max(...lines.map((line) => widthOf(line[c]))));
  const pad = (cell: string, c: number): string => {
    const gap = " ".repeat(widths[c] - widthOf(cell));
    return /^[\d.]+$/.test(String(rows[0]?.[c])) ? gap + cell : cell + gap;
  };
  return lines.map((line) => `${line.map(pad).join("  ").trimEnd()}\n`).join("");
}
