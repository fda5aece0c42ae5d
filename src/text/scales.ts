/** Two opposite kinds of word, and the things for which the first is praise and those for which it is blame. */
export type Scale = [more: string, less: string, moreIsGood: string, moreIsBad: string];

/** By word and then by thing: whether the word praises it. "High" praises quality and blames a price. */
export type Scales = Map<string, Map<string, boolean>>;

/** A thing also stands for the phrases that end in it, unless it starts with this: a high refresh rate is no high rate. */
export const WHOLE = "=";

/** Each list of a scale is separated by commas. */
export function indexScales(scales: Scale[]): Scales {
  const list = (words: string): string[] => words.split(",").filter(Boolean);
  const index: Scales = new Map();
  for (const [more, less, ...groups] of scales) {
    for (const [isLess, words] of [more, less].entries()) {
      const things = groups.flatMap((group, isBad) =>
        list(group).map((thing): [string, boolean] => [thing, isBad === isLess]),
      );
      for (const word of list(words)) index.set(word, new Map([...(index.get(word) ?? []), ...things]));
    }
  }
  return index;
}
