import type { Counts, ReportData } from "../data.ts";

/** Which opinions are meant. An absent key means all. */
export interface Slice {
  aspect?: number;
  polarity?: number;
  group?: number;
  /** First and last period. */
  periods?: [number, number];
  holder?: string;
}

export const data: ReportData = JSON.parse(document.getElementById("data")?.textContent ?? "");

export function holds(slice: Slice, aspect: number, group: number, period: number): boolean {
  const { periods } = slice;
  return (
    (slice.aspect ?? aspect) === aspect &&
    (slice.group ?? group) === group &&
    (!periods || (period >= periods[0] && period <= periods[1]))
  );
}

/** A slice's counts over all the data, by aspect (0), group (1) or period (2). */
export function countsBy(slice: Slice, dimension: 0 | 1 | 2): Map<number, Counts> {
  const sums = new Map<number, Counts>();
  for (const row of data.cube) {
    if (!holds(slice, row[0], row[1], row[2])) continue;
    const sum = sums.get(row[dimension]) ?? [0, 0, 0, 0];
    sums.set(row[dimension], sum);
    for (let polarity = 0; polarity < 4; polarity++) sum[polarity] += row[3 + polarity];
  }
  return sums;
}

export function total(counts: number[], polarity?: number): number {
  return polarity === undefined ? counts.reduce((sum, count) => sum + count, 0) : counts[polarity];
}
