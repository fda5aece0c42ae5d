import { Table } from "./table.ts";

/** What dictionaries say of a word, whatever the domain. */
export interface Entry {
  /** -ln of the word's frequency in general text. */
  idf: number;
  /** From the opinion word lists: 1, -1, or 0 if not listed. */
  polarity: number;
  /** SentiWordNet: the larger of the positive and negative scores, signed, in [-1, 1]. */
  prior: number;
  /** The dictionary's parts of speech, in its own notation. */
  pos: string;
  /** Base forms as noun, verb and adjective; empty or absent where the word is its own. */
  lemmas: string[];
}

export class Lexicon {
  private table: Table | undefined;

  constructor(private readonly load: () => string) {}

  static serialise(entries: Map<string, Entry>): string {
    const tenths = (value: number): number | string => Math.round(10 * value) || "";
    return Table.serialise(
      [...entries].map(([word, e]) => [word, tenths(e.idf), e.pos, e.polarity || "", tenths(e.prior), ...e.lemmas]),
    );
  }

  get(norm: string): Entry | undefined {
    this.table ??= new Table(this.load());
    const cells = this.table.get(norm);
    if (!cells) return undefined;
    const [idf, pos = "", polarity = 0, prior = 0, ...lemmas] = cells;
    return { idf: +idf / 10, pos, polarity: +polarity, prior: +prior / 10, lemmas };
  }
}
