/** Positive, negative, neutral, and without a polarity. */
export type Counts = [number, number, number, number];

/** One opinion in its sentence. */
export type Sample = [
  aspect: number,
  polarity: number,
  group: number,
  period: number,
  sentence: string,
  /** Start and end in the sentence of the target, the expression and the holder; -1 for none. */
  marks: number[],
  holder: string,
  id: string,
];

/** All that the page shows. Aspects, groups and periods are indexes into their lists; -1 is "none". */
export interface ReportData {
  title: string;
  /** Lines under the title. */
  facts: string[];
  aspects: { name: string; targets: string[]; reviews: number; rating: number | null }[];
  /** The aspects that exist, of which `aspects` may be the first. */
  aspectCount: number;
  /** What the groups are, such as "product". */
  by: string;
  groups: string[];
  periods: string[];
  /** Counts over all the data. */
  cube: [aspect: number, group: number, period: number, ...counts: Counts][];
  holders: [holder: string, aspect: number, ...counts: Counts][];
  samples: Sample[];
}

/** The 95% Wilson interval (Wilson 1927) of a share. */
export function wilson(hits: number, total: number): [low: number, high: number] {
  if (total === 0) return [0, 1];
  const z = 1.96;
  const centre = (hits + (z * z) / 2) / (total + z * z);
  const half = (z * Math.sqrt((hits * (total - hits)) / total + (z * z) / 4)) / (total + z * z);
  return [Math.max(0, centre - half), Math.min(1, centre + half)];
}
