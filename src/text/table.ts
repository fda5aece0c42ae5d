import { IntList } from "./arrays.ts";
import { byString } from "./vocabulary.ts";
import { hashOf } from "./word-types.ts";

/** Tab-separated rows, found by their first cell. Opening one only indexes it, which is far quicker than a Map. */
export class Table {
  /** Open addressing: where a row starts, plus one. */
  private readonly slots: Int32Array;

  constructor(private readonly text: string) {
    const starts = new IntList();
    for (let start = 0; start < text.length; start = text.indexOf("\n", start) + 1 || text.length) starts.push(start);
    this.slots = new Int32Array(2 ** (33 - Math.clz32(starts.length)));
    const mask = this.slots.length - 1;
    for (let row = 0; row < starts.length; row++) {
      const start = starts.values[row];
      let slot = (hashOf(text, start, text.indexOf("\t", start)) >>> 7) & mask;
      while (this.slots[slot] !== 0) slot = (slot + 1) & mask;
      this.slots[slot] = start + 1;
    }
  }

  static serialise(rows: Iterable<(string | number)[]>): string {
    return [...rows]
      .sort((a, b) => byString(String(a[0]), String(b[0])))
      .map((row) => `${row[0]}\t${row.slice(1).join("\t").trimEnd()}\n`)
      .join("");
  }

  /** The cells after the key. Empty cells at the end of a row are absent. */
  get(key: string): string[] | undefined {
    const { text, slots } = this;
    const mask = slots.length - 1;
    for (let slot = (hashOf(key, 0, key.length) >>> 7) & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const tab = slots[slot] - 1 + key.length;
      if (text[tab] === "\t" && text.startsWith(key, slots[slot] - 1))
        return text.slice(tab + 1, text.indexOf("\n", tab)).split("\t");
    }
    return undefined;
  }
}
