import { Table } from "./table.ts";

/** WordNet 3.0's nouns and verbs for one language. Synsets are numbered alike in every language. */
export class WordNet {
  private readonly table: Table;

  /** `parents` is [synsets]: each one's first hypernym, or -1. */
  constructor(
    senses: string,
    private readonly parents: Int32Array,
  ) {
    this.table = new Table(senses);
  }

  /** A lemma's commonest synsets. */
  senses(lemma: string): number[] {
    return this.table.get(lemma)?.map((synset) => Number.parseInt(synset, 36)) ?? [];
  }

  /** The synset, then its hypernyms up to the top. */
  ancestry(synset: number): number[] {
    const chain: number[] = [];
    for (let at = synset; at >= 0 && !chain.includes(at); at = this.parents[at]) chain.push(at);
    return chain;
  }
}
