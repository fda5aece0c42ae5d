import type { Statement } from "../text/record.ts";

/**
 * A phrase as one string: its kind, its language code, a colon and its lemmas, then, if it is written otherwise,
 * a tab and its spelling. "Ten:battery\x1flife" is an English target; "Wen:good" an opinion word.
 */
export const TARGET = "T";
export const WORD = "W";
export const BETWEEN_WORDS = "\x1f";

export interface Phrase {
  kind: string;
  lang: string;
  lemmas: string[];
  spelling: string[];
}

export function parsePhrase(phrase: string): Phrase {
  const colon = phrase.indexOf(":");
  const [lemmas, spelling = lemmas] = phrase.slice(colon + 1).split("\t");
  return {
    kind: phrase[0],
    lang: phrase.slice(1, colon),
    lemmas: lemmas.split(BETWEEN_WORDS),
    spelling: spelling.split(BETWEEN_WORDS),
  };
}

export const MAX_PHRASE_WORDS = 3;

/** Columns of `Shard.sentences`. A sentence's items end at `itemsEnd`, and start where the last one's ended. */
export enum Sentence {
  record = 0,
  start = 1,
  end = 2,
  itemsEnd = 3,
  width = 4,
}
/** Columns of `Shard.items`. `start` is three columns: where the last word begins, the last two, and the whole. */
export enum Item {
  phrase = 0,
  position = 1,
  clause = 2,
  polarity = 3,
  end = 4,
  start = 5,
  width = 8,
}
/** Columns of `Shard.links`; `a` and `b` are items, a target first. */
export enum Link {
  a = 0,
  b = 1,
  weight = 2,
  width = 3,
}
/** Columns of `Shard.opinions`. Spans take two columns, -1 for none; so do absent items and speakers. */
export enum Found {
  record = 0,
  target = 1,
  expression = 3,
  holder = 5,
  sentence = 7,
  speaker = 9,
  polarity = 10,
  confidence = 11,
  targetItem = 12,
  wordItem = 13,
  doubtful = 14,
  width = 15,
}

/** A link's weight, and an opinion's confidence, when it is certain. */
export const CERTAIN = 100;

/** What the corpus level needs of a run of records: about a third of their tokens, as integers. */
export interface Shard {
  phrases: string[];
  /** Only sentences that have items. */
  sentences: Int32Array;
  /** Candidate targets and opinion words. */
  items: Int32Array;
  /** Links that a parse or the sentence model gave. */
  links: Int32Array;
  opinions: Int32Array;
  speakers: string[];
  /** By record. */
  langs: string[];
  /** By record: `opinionated` where a judge of whole sentences disagreed with the opinions found; else null. */
  verdicts: (boolean | null)[];
  statements: [record: number, statement: Statement][];
}

/** Calls `visit` with each sentence's row and its range of items. */
export function forEachSentence(
  { sentences }: Pick<Shard, "sentences">,
  visit: (row: number, from: number, to: number) => void,
): void {
  for (
    let row = 0, from = 0;
    row < sentences.length;
    from = sentences[row + Sentence.itemsEnd], row += Sentence.width
  ) {
    visit(row, from, sentences[row + Sentence.itemsEnd]);
  }
}
