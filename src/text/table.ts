import { byString } from "./vocabulary.ts";

/** Tab-separated rows sorted by their first cell. Searched by bisection, so opening one parses nothing. */
export class Table {
  constructor(private readonly text: string) {}

  static serialise(rows: Iterable<(string | number)[]>): string {
    return [...rows]
      .sort((a, b) => byString(String(a[0]), String(b[0])))
      .map((row) => `${row[0]}\t${row.slice(1).join("\t").trimEnd()}\n`)
      .join("");
  }

  /** The cells after the key. Empty cells at the end of a row are absent. */
  get(key: string): string[] | undefined {
    const text = this.text;
    let low = 0;
    let high = text.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const start = middle === low ? low : text.lastIndexOf("\n", middle - 1) + 1;
      const tab = text.indexOf("\t", start);
      const found = text.slice(start, tab);
      if (found === key) return text.slice(tab + 1, text.indexOf("\n", tab)).split("\t");
      if (found < key) low = text.indexOf("\n", tab) + 1;
      else high = start;
    }
    return undefined;
  }
}
