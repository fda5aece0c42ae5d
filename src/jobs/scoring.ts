import { type LabelledRecord, type OpinionLabel, overlaps, type Span, wordsAt } from "../text/record.ts";

export interface Score {
  gold: number;
  predicted: number;
  /** Precision, recall and F1, in per cent. */
  p: number;
  r: number;
  f1: number;
}

/** An item that only one side has. */
export interface Mistake {
  measure: string;
  kind: "missed" | "spurious";
  id: string | number;
  words: string[];
  text: string;
}

type Field = "target" | "expression" | "holder" | "polarity" | "source" | "cue";
type Item = (Span | string)[];

/** `source` is a statement's holder. */
const MEASURES: Record<string, Field[]> = {
  target: ["target"],
  expression: ["expression"],
  holder: ["holder"],
  targetPolarity: ["target", "polarity"],
  pair: ["target", "expression"],
  triplet: ["target", "expression", "polarity"],
  source: ["source"],
  cue: ["cue"],
};

/** Rounds as Python does, halves to even, so that figures equal those of scorers written in it. */
export function percent(part: number, whole: number): number {
  const value = (100 * part) / Math.max(1, whole);
  const isHalf = Number.isInteger(4 * value) && !Number.isInteger(2 * value);
  return isHalf ? (2 * Math.round(5 * value)) / 10 : Number(value.toFixed(1));
}

function scoreOf(gold: number, predicted: number, found: number, right: number = found): Score {
  const f1 =
    found === right
      ? percent(2 * found, gold + predicted)
      : percent(2 * found * right, right * gold + found * predicted);
  return { gold, predicted, p: percent(right, predicted), r: percent(found, gold), f1 };
}

function itemsOf(record: LabelledRecord | undefined, fields: Field[], leadingDegree: RegExp): Item[] {
  const statements = (record?.statements ?? []).map(({ holder, cue }) => ({ source: holder, cue }));
  const labels: Partial<Record<Field, Span | string | null>>[] = [...(record?.opinions ?? []), ...statements];
  const items = new Map<string, Item>();
  for (const label of labels.filter((one) => fields.every((field) => one[field]))) {
    const item = fields.map((field): Span | string => {
      const value = label[field] as Span;
      const skip =
        field === "expression" ? leadingDegree.exec(wordsAt(record?.text ?? "", value) ?? "")?.[0].length : 0;
      return skip ? [value[0] + skip, value[1]] : value;
    });
    items.set(item.join(), item);
  }
  return [...items.values()];
}

function agree(a: Item, b: Item, exactly: boolean): boolean {
  return a.every((value, i) =>
    exactly || typeof value === "string" ? String(value) === String(b[i]) : overlaps(value, b[i] as Span),
  );
}

export type RecordPair = [gold: LabelledRecord, predicted: LabelledRecord | undefined];

/** Micro-averaged scores of each measure that the gold data has. An item counts once for each record. */
export function scoreSpans(
  pairs: RecordPair[],
  exactly: boolean,
  leadingDegree: RegExp,
  mistakes?: Mistake[],
): Record<string, Score> {
  const scores: Record<string, Score> = {};
  for (const [measure, fields] of Object.entries(MEASURES)) {
    const counts: [number, number, number, number] = [0, 0, 0, 0];
    const wrong: Mistake[] = [];
    for (const pair of pairs) {
      const { id, text } = pair[0];
      const sides = pair.map((record) => itemsOf(record, fields, leadingDegree));
      for (const [side, items] of sides.entries()) {
        const unmatched = items.filter((item) => !sides[1 - side].some((other) => agree(item, other, exactly)));
        counts[side] += items.length;
        counts[2 + side] += items.length - unmatched.length;
        for (const item of mistakes ? unmatched : []) {
          const words = item.map((value) => (typeof value === "string" ? value : text.slice(...value)));
          wrong.push({ measure, kind: side === 0 ? "missed" : "spurious", id, words, text });
        }
      }
    }
    if (counts[0] === 0) continue;
    scores[measure] = scoreOf(...counts);
    for (const mistake of wrong) mistakes?.push(mistake);
  }
  return scores;
}

export interface SentenceScore extends Score {
  /** The mean F1 of the two classes. */
  macroF1: number;
}

export function scoreSentences(pairs: RecordPair[]): SentenceScore | undefined {
  const judged = pairs.filter(([gold]) => typeof gold.opinionated === "boolean");
  if (judged.length === 0) return undefined;
  const [yes, no] = [true, false].map((label) => {
    const isGold = ([gold]: RecordPair): boolean => gold.opinionated === label;
    const isPredicted = ([, predicted]: RecordPair): boolean => Boolean(predicted?.opinionated) === label;
    return scoreOf(
      judged.filter(isGold).length,
      judged.filter(isPredicted).length,
      judged.filter(isGold).filter(isPredicted).length,
    );
  });
  return { ...yes, macroF1: percent(yes.f1 + no.f1, 200) };
}

export interface TermScore extends Score {
  averagePrecision: number;
  /** Precision in the first 20. */
  top20: number;
}

/** Lower case and singular, with hyphens as spaces. */
export function plainTerm(text: string): string {
  return text
    .toLowerCase()
    .trim()
    .replace(/[\s-]+/g, " ")
    .replace(/ies$/, "y")
    .replace(/(?<=[a-z]{2}[^s])s$/, "");
}

export function goldTerms(records: LabelledRecord[]): Set<string> {
  const termOf = (text: string, opinion: OpinionLabel): string[] =>
    [opinion.targetText || wordsAt(text, opinion.target) || []].flat();
  return new Set(
    records.flatMap(({ text, opinions = [] }) => opinions.flatMap((opinion) => termOf(text, opinion))).map(plainTerm),
  );
}

export function scoreTerms(gold: Set<string>, targets: string[]): TermScore {
  const ranked = [...new Set(targets.map(plainTerm))];
  let hits = 0;
  let precisions = 0;
  for (const [rank, term] of ranked.entries()) if (gold.has(term)) precisions += ++hits / (rank + 1);
  const top20 = 5 * ranked.slice(0, 20).filter((term) => gold.has(term)).length;
  return { ...scoreOf(gold.size, ranked.length, hits), averagePrecision: percent(precisions, gold.size), top20 };
}
