import { buildCells, RARE } from "../../corpus/alignment/cells.ts";
import { type AlignmentModel, expect, forEachAlignedPair, newCounts } from "../../corpus/alignment/model.ts";
import { nearestLinks } from "../../corpus/baselines/nearest-links.ts";
import { ALIGNED, GIVEN, LINK_COLUMNS } from "../../corpus/evidence.ts";
import { METHODS } from "../../corpus/methods.ts";
import { mergePairs, type PairData, PairTable } from "../../corpus/pair-table.ts";
import { CERTAIN, Found, Item, Link, type Shard } from "../../corpus/shard.ts";
import { addCount, addCounts, addInto, isFrequent, newSketch } from "../../corpus/sketch.ts";
import type { PhraseTerms } from "../../corpus/terms.ts";
import { hashString, mix } from "../../learn/hashing.ts";
import { IntList } from "../../text/arrays.ts";
import type { Pass, Workspace } from "../workspace.ts";
import type { PhraseCounts } from "./analyse-pass.ts";

/** Calls `visit` with each phrase of the shards, the hash of its lemmas, and its count in that shard. */
function forEachPhrase(
  work: Workspace,
  shards: number[],
  visit: (phrase: string, hash: number, count: number) => void,
): void {
  for (const number of shards) {
    const { phrases, counts } = work.load<PhraseCounts>(`phrases-${number}`);
    for (let i = 0; i < phrases.length; i++) {
      const tab = phrases[i].indexOf("\t");
      visit(phrases[i], hashString(tab < 0 ? phrases[i] : phrases[i].slice(0, tab)), counts[i]);
    }
  }
}

export const sketchPhrases: Pass<{ shardCount: number }, Int32Array> = {
  run(work, shards, { shardCount }) {
    const sketch = newSketch(shardCount);
    forEachPhrase(work, shards, (_, hash, count) => {
      sketch[hash & (sketch.length - 1)] += count;
    });
    return sketch;
  },
  merge: addInto,
};

export const countPhrases: Pass<{ frequent: Uint8Array }, Map<string, number>> = {
  run(work, shards, { frequent }) {
    const counts = new Map<string, number>();
    forEachPhrase(work, shards, (phrase, hash, count) => isFrequent(frequent, hash) && addCount(counts, phrase, count));
    return counts;
  },
  merge: addCounts,
};

/** A shard in the corpus's terms. */
export interface ShardTerms {
  /** [items]: each one's term, or -1 if that is too rare; and how many of its last words the term is (0 for all). */
  termOf: Int32Array;
  wordsOf: Uint8Array;
  /** As `Shard.links`. */
  links: Int32Array;
  /** [opinions][2]: the target's term and the confidence. */
  found: Int32Array;
}

function pairHash(a: number, b: number): number {
  return mix(mix(1, a), b);
}

/** Calls `visit` with the two terms of each link. */
function forEachLink({ termOf, links }: ShardTerms, visit: (a: number, b: number, weight: number) => void): void {
  for (let at = 0; at < links.length; at += Link.width) {
    const a = termOf[links[at + Link.a]];
    const b = termOf[links[at + Link.b]];
    if (a >= 0 && b >= 0 && a !== b) visit(a, b, links[at + Link.weight]);
  }
}

export interface ResolveParameters {
  method: string;
  isAligned: boolean;
  shardCount: number;
  phraseTerms: PhraseTerms;
  targetCount: number;
  /** For Hu and Liu's method. */
  frequent?: Uint8Array;
}

/** Writes `terms-N` and `pairs-N`, the shard's own table of pairs, to which the cells in `grid-N` refer. Sketches the pairs. */
export const resolveTerms: Pass<ResolveParameters, Int32Array> = {
  run(work, shards, { method, isAligned, shardCount, phraseTerms, targetCount, frequent }) {
    const sketch = newSketch(4 * shardCount);
    const { nearest, source } = METHODS[method];
    const pairs = new PairTable(1);
    for (const number of shards) {
      const shard = work.load<Shard>(`shard-${number}`);
      const resolved = Int32Array.from(shard.phrases, (phrase) => phraseTerms.get(phrase) ?? -4);
      const termOf = new Int32Array(shard.items.length / Item.width);
      const wordsOf = new Uint8Array(termOf.length);
      for (let item = 0; item < termOf.length; item++) {
        termOf[item] = resolved[shard.items[item * Item.width + Item.phrase]] >> 2;
        wordsOf[item] = resolved[shard.items[item * Item.width + Item.phrase]] & 3;
      }
      const found = new IntList();
      for (let at = 0; at < shard.opinions.length; at += Found.width) {
        const item = shard.opinions[at + Found.targetItem];
        if (item < 0 || termOf[item] < 0) continue;
        found.push(termOf[item]);
        found.push(shard.opinions[at + Found.confidence]);
      }
      const terms: ShardTerms = {
        termOf,
        wordsOf,
        found: found.toArray(),
        links: nearest ? nearestLinks(shard, termOf, targetCount, frequent) : shard.links,
      };
      pairs.clear();
      const count = (a: number, b: number): number => {
        const row = pairs.row(a, b);
        pairs.values[row]++;
        return row;
      };
      forEachLink(terms, count);
      if (isAligned) work.save(`grid-${number}`, buildCells(shard, termOf, targetCount, source === "model", count));
      work.save(`terms-${number}`, terms);
      const { keys, values, size } = pairs;
      for (let r = 0; r < size; r++) sketch[pairHash(keys[2 * r], keys[2 * r + 1]) & (sketch.length - 1)] += values[r];
      work.save(`pairs-${number}`, keys.subarray(0, 2 * size));
    }
    return sketch;
  },
  merge: addInto,
};

export const collectPairs: Pass<{ frequent: Uint8Array }, PairData> = {
  run(work, shards, { frequent }) {
    const pairs = new PairTable(0);
    for (const number of shards) {
      const keys = work.load<Int32Array>(`pairs-${number}`);
      for (let at = 0; at < keys.length; at += 2)
        if (isFrequent(frequent, pairHash(keys[at], keys[at + 1]))) pairs.row(keys[at], keys[at + 1]);
    }
    return pairs.data();
  },
  merge: mergePairs,
};

/** Writes `rows-N`: for each pair of a shard, its row in the corpus's table. */
export const indexPairs: Pass<PairData, null> = {
  run(work, shards, data) {
    const pairs = PairTable.from(data);
    for (const number of shards) {
      const keys = work.load<Int32Array>(`pairs-${number}`);
      const rows = new Int32Array(keys.length / 2);
      for (let r = 0; r < rows.length; r++) rows[r] = Math.max(RARE, pairs.find(keys[2 * r], keys[2 * r + 1]));
      work.save(`rows-${number}`, rows);
    }
    return null;
  },
  merge: () => null,
};

function loadGrid(work: Workspace, number: number): [cells: Int32Array, rows: Int32Array] {
  return [work.load(`grid-${number}`), work.load(`rows-${number}`)];
}

/** One E step. */
export const expectation: Pass<AlignmentModel, Float64Array> = {
  run(work, shards, model) {
    const counts = newCounts(model);
    for (const number of shards) expect(...loadGrid(work, number), model, counts);
    return counts;
  },
  merge: addInto,
};

export interface LinkCounts {
  /** [pairs][LINK_COLUMNS] */
  links: Float64Array;
  /** [terms]; see `Evidence.found`. */
  found: Float64Array;
}

/** Counts the links of each pair, and writes `aligned-N`: the aligned items, in the form of `Shard.links`. */
export const countLinks: Pass<{ pairs: number; terms: number; model?: AlignmentModel }, LinkCounts> = {
  run(work, shards, { pairs, terms, model }) {
    const counts = { links: new Float64Array(pairs * LINK_COLUMNS), found: new Float64Array(terms) };
    for (const number of shards) {
      const shard = work.load<ShardTerms>(`terms-${number}`);
      const rows = work.load<Int32Array>(`rows-${number}`);
      // The shard's table numbered its links' pairs first, in this same order.
      const local = new PairTable(0);
      forEachLink(shard, (a, b, weight) => {
        const row = rows[local.row(a, b)];
        if (row >= 0) counts.links[row * LINK_COLUMNS + GIVEN] += weight;
      });
      for (let at = 0; at < shard.found.length; at += 2) counts.found[shard.found[at]] += shard.found[at + 1];
      if (!model) continue;
      const aligned = new IntList();
      forEachAlignedPair(work.load(`grid-${number}`), rows, model, (target, word, row, directions) => {
        if (row >= 0) counts.links[row * LINK_COLUMNS + ALIGNED] += (directions * CERTAIN) / 2;
        aligned.push(target);
        aligned.push(word);
        aligned.push((directions * CERTAIN) / 2);
      });
      work.save(`aligned-${number}`, aligned.toArray());
    }
    return counts;
  },
  merge: (a, b) => ({ links: addInto(a.links, b.links), found: addInto(a.found, b.found) }),
};
