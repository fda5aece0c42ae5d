import type { Sample } from "./data.ts";

/** What the report covers, so that its size has a bound. The CSV files cover everything. */
export const REPORT_ASPECTS = 100;
export const REPORT_GROUPS = 24;
export const REPORT_HOLDERS = 300;
/** With no more opinions than this, the report has every sentence. */
export const WHOLE_SAMPLE = 30_000;
const MAX_SENTENCE = 360;

/** By bucket, its samples of the lowest ranks, in order. Ranks are distinct. */
export type Buckets = Map<number | string, { size: number; kept: [rank: number, sample: Sample][] }>;

/** Offers a sample to a bucket. `make` is called only if it is kept, which few are. */
export function offer(buckets: Buckets, key: number | string, size: number, rank: number, make: () => Sample): void {
  const bucket = buckets.get(key) ?? { size, kept: [] };
  const { kept } = bucket;
  if (kept.length === 0) buckets.set(key, bucket);
  else if (kept.length === size && rank > kept[size - 1][0]) return;
  kept.splice(kept.findLastIndex(([other]) => other < rank) + 1, 0, [rank, make()]);
  if (kept.length > size) kept.pop();
}

export function mergeBuckets(a: Buckets, b: Buckets): Buckets {
  for (const [key, { size, kept }] of b) for (const [rank, sample] of kept) offer(a, key, size, rank, () => sample);
  return a;
}

/** Each sample once, lowest rank first. A bucket with a string key is a holder's, and counts only if the holder is shown. */
export function samplesOf(buckets: Buckets, isShown: (holder: string) => boolean): Sample[] {
  const wanted = [...buckets].filter(([key]) => typeof key === "number" || isShown(key.split("\t")[0]));
  return [...new Map(wanted.flatMap(([, { kept }]) => kept))].sort((a, b) => a[0] - b[0]).map(([, sample]) => sample);
}

/** A sentence and its marks; a very long one is cut around the opinion, with "…" where it is. */
export function excerpt(text: string, sentence: number[], spans: (number[] | null)[]): [string, number[]] {
  const focus = (spans[1] ?? spans[0] ?? sentence)[0];
  const start = Math.max(sentence[0], Math.min(focus - MAX_SENTENCE / 2, sentence[1] - MAX_SENTENCE));
  const end = Math.min(sentence[1], start + MAX_SENTENCE);
  const lead = start > sentence[0] ? "…" : "";
  const marks = spans.flatMap((span) =>
    span && span[0] >= start && span[1] <= end ? span.map((offset) => offset - start + lead.length) : [-1, -1],
  );
  // Cloning cuts the string loose from the whole text that it was sliced from.
  return [structuredClone(`${lead}${text.slice(start, end)}${end < sentence[1] ? "…" : ""}`), marks];
}
