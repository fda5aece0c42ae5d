import { IntList } from "../../text/arrays.ts";
import { CERTAIN, forEachSentence, Item, Link, type Shard } from "../shard.ts";
import { MAX_SIDE } from "./sentence-aligner.ts";

/** A cell holds the number of one of the shard's pairs, or this. */
const FORBIDDEN = -1;
/** The row of a pair too rare for the corpus's table. */
export const RARE = -1;
/** Set in a member's position when it must not align with NULL. */
export const PINNED = 1 << 16;
/** A member is three integers: its term, its position and its item. */
export const MEMBER = 3;

/** A pair of the sentence model that is this sure fixes the alignment of both its words. */
const CONFIDENT = 0.6 * CERTAIN;

/**
 * What the aligner reads, for each sentence that has both kinds of item: the number of targets m and of opinion
 * words l, then those m + l members, then cells [m][l]. With `constrained`, confident pairs are fixed, and no
 * other link leaves its clause.
 */
export function buildCells(
  shard: Shard,
  termOf: Int32Array,
  targetCount: number,
  constrained: boolean,
  cellOf: (target: number, word: number) => number,
): Int32Array {
  const { items, links } = shard;
  const cells = new IntList();
  const targets: number[] = [];
  const words: number[] = [];
  const pinned = new Uint8Array(items.length / Item.width);
  let link = 0;
  forEachSentence(shard, (_, from, to) => {
    const firstLink = link;
    for (; constrained && link < links.length && links[link + Link.a] < to; link += Link.width) {
      if (links[link + Link.weight] >= CONFIDENT) pinned[links[link + Link.a]] = pinned[links[link + Link.b]] = 1;
    }
    targets.length = words.length = 0;
    for (let item = from; item < to; item++) {
      const side = termOf[item] < targetCount ? targets : words;
      if (termOf[item] >= 0 && side.length < MAX_SIDE) side.push(item);
    }
    if (targets.length === 0 || words.length === 0) return;
    cells.push(targets.length);
    cells.push(words.length);
    for (let i = 0; i < targets.length + words.length; i++) {
      const item = i < targets.length ? targets[i] : words[i - targets.length];
      cells.push(termOf[item]);
      cells.push(items[item * Item.width + Item.position] + pinned[item] * PINNED);
      cells.push(item);
    }
    for (const target of targets) {
      for (const word of words) {
        let isAllowed =
          !constrained ||
          (!pinned[target] &&
            !pinned[word] &&
            items[target * Item.width + Item.clause] === items[word * Item.width + Item.clause]);
        for (let at = firstLink; at < link; at += Link.width)
          isAllowed ||= links[at + Link.a] === target && links[at + Link.b] === word;
        cells.push(isAllowed ? cellOf(termOf[target], termOf[word]) : FORBIDDEN);
      }
    }
  });
  return cells.toArray();
}
