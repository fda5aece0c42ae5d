import { packModel, unpackModel } from "../learn/model-file.ts";
import { Table } from "../text/table.ts";

interface Settings {
  width: number;
  /** How many vectors describe one unit. */
  keys: number;
}

/** Pretrained vectors, fixed in training, which carry what is learned over to words that it never saw. */
export class WordVectors {
  private readonly settings: Settings;
  private readonly rows: Table;
  /** [words][width] */
  private readonly values: Int8Array;

  constructor(model: Buffer) {
    const { settings, arrays } = unpackModel<Settings, { words: Uint8Array; values: Int8Array }>(model);
    this.settings = settings;
    this.rows = new Table(new TextDecoder().decode(arrays.words));
    this.values = arrays.values;
  }

  static pack(words: string[], values: Int8Array, keys: number): Buffer {
    const table = Buffer.from(Table.serialise(words.map((word, row) => [word, row])));
    return packModel<Settings>({ width: values.length / words.length, keys }, { words: table, values });
  }

  get unitWidth(): number {
    return this.settings.width * this.settings.keys;
  }

  /** 0 if either word is unknown. */
  cosine(a: string, b: string): number {
    const [x, y] = [this.lookUp([a]), this.lookUp([b])];
    let [xy, xx, yy] = [0, 0, 0];
    for (let i = 0; i < x.length; i++) {
      xy += x[i] * y[i];
      xx += x[i] * x[i];
      yy += y[i] * y[i];
    }
    return xy / (Math.sqrt(xx * yy) || 1);
  }

  /** The vectors of the keys, end to end; zeros for an unknown one. */
  lookUp(keys: string[]): Int8Array {
    const width = this.settings.width;
    const joined = new Int8Array(this.unitWidth);
    for (let k = 0; k < keys.length; k++) {
      const row = this.rows.get(keys[k]);
      if (row) joined.set(this.values.subarray(+row[0] * width, (+row[0] + 1) * width), k * width);
    }
    return joined;
  }
}
