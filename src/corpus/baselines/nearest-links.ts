import { IntList } from "../../text/arrays.ts";
import { CERTAIN, forEachSentence, Item, type Shard } from "../shard.ts";

/**
 * Links each target to its nearest adjective, in the form of `Shard.links`. With `frequent`, as in Hu and Liu 2004,
 * only frequent targets choose; in a sentence that has none, each adjective chooses its nearest noun instead.
 */
export function nearestLinks(shard: Shard, termOf: Int32Array, targetCount: number, frequent?: Uint8Array): Int32Array {
  const links = new IntList();
  const position = (item: number): number => shard.items[item * Item.width + Item.position];
  const nearest = (item: number, others: number[]): number =>
    others.reduce((best, other) =>
      Math.abs(position(other) - position(item)) < Math.abs(position(best) - position(item)) ? other : best,
    );
  forEachSentence(shard, (_, from, to) => {
    const targets: number[] = [];
    const words: number[] = [];
    for (let item = from; item < to; item++)
      if (termOf[item] >= 0) (termOf[item] < targetCount ? targets : words).push(item);
    if (targets.length === 0 || words.length === 0) return;
    const choosers = frequent ? targets.filter((target) => frequent[termOf[target]]) : targets;
    const pairs =
      choosers.length > 0
        ? choosers.map((target) => [target, nearest(target, words)])
        : words.map((word) => [nearest(word, targets), word]);
    for (const pair of pairs) for (const value of [...pair, CERTAIN]) links.push(value);
  });
  return links.toArray();
}
