import { type Feedback, isAdmitted } from "../../corpus/hybrid.ts";
import { CERTAIN, Found, Item, Link, MAX_PHRASE_WORDS, Sentence, type Shard } from "../../corpus/shard.ts";
import { toOpinion } from "../../opinions/extractor.ts";
import { type InputRecord, type Opinion, type Span, wordsAt } from "../../text/record.ts";
import type { ShardTerms } from "./corpus-passes.ts";

/** An opinion of the result, with its terms; -1 for one that it lacks. */
export interface TermedOpinion {
  opinion: Opinion;
  target: number;
  word: number;
}

/** Gives a record's opinions. Records must be asked for in order. */
export type OpinionReader = (record: number) => TermedOpinion[];

/** The sentence model's opinions, less those that the corpus rejects and with those that it admits. */
export function modelOpinions(
  records: InputRecord[],
  shard: Shard,
  { termOf }: ShardTerms,
  feedback: Feedback,
): OpinionReader {
  const rows = shard.opinions;
  const spanAt = (at: number): Span | null => (rows[at] < 0 ? null : [rows[at], rows[at + 1]]);
  const termAt = (at: number): number => (rows[at] < 0 ? -1 : termOf[rows[at]]);
  let at = 0;
  return (record) => {
    const { text } = records[record];
    const found: TermedOpinion[] = [];
    for (; at < rows.length && rows[at + Found.record] === record; at += Found.width) {
      const target = termAt(at + Found.targetItem);
      const word = termAt(at + Found.wordItem);
      const confidence = rows[at + Found.confidence] / CERTAIN;
      if (!isAdmitted(feedback, target, word, confidence, rows[at + Found.doubtful] === 1)) continue;
      const frame = {
        anchor: spanAt(at + Found.expression),
        subject: spanAt(at + Found.target),
        label: rows[at + Found.polarity],
        confidence,
      };
      const opinion = toOpinion(text, frame, spanAt(at + Found.sentence) as Span);
      opinion.holder = spanAt(at + Found.holder);
      opinion.holderText = wordsAt(text, opinion.holder);
      opinion.speaker = rows[at + Found.speaker] < 0 ? null : shard.speakers[rows[at + Found.speaker]];
      // An expression that has now found its target is no longer also reported without one.
      const twin = found.at(-1)?.opinion;
      if (twin && !twin.target && opinion.target && twin.expression?.[0] === opinion.expression?.[0]) found.pop();
      found.push({ opinion, target, word });
    }
    return found;
  };
}

/** The links to accepted targets, as opinions. Their polarity is the lexicon's, reversed by a negator. */
export function linkedOpinions(
  records: InputRecord[],
  shard: Shard,
  { termOf, wordsOf }: ShardTerms,
  links: Int32Array,
  aspectOf: Int32Array,
  targetCount: number,
): OpinionReader {
  const { items, sentences } = shard;
  const spanOf = (item: number): Span => [
    items[item * Item.width + Item.start + (wordsOf[item] || MAX_PHRASE_WORDS) - 1],
    items[item * Item.width + Item.end],
  ];
  let row = 0;
  let at = 0;
  return (record) => {
    const found: TermedOpinion[] = [];
    for (; row < sentences.length && sentences[row + Sentence.record] === record; row += Sentence.width) {
      for (; at < links.length && links[at + Link.a] < sentences[row + Sentence.itemsEnd]; at += Link.width) {
        const a = links[at + Link.a];
        const b = links[at + Link.b];
        if (termOf[a] < 0 || termOf[a] >= targetCount || aspectOf[termOf[a]] < 0 || termOf[b] < targetCount) continue;
        const polarity = items[b * Item.width + Item.polarity];
        const frame = {
          anchor: spanOf(b),
          subject: spanOf(a),
          label: polarity > 0 ? 0 : polarity < 0 ? 1 : 3,
          confidence: links[at + Link.weight] / CERTAIN,
        };
        const opinion = toOpinion(records[record].text, frame, [
          sentences[row + Sentence.start],
          sentences[row + Sentence.end],
        ]);
        found.push({ opinion, target: termOf[a], word: termOf[b] });
      }
    }
    return found;
  };
}
