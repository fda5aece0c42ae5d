import { mergePairs, type PairData, PairTable } from "../../corpus/pair-table.ts";
import { addCounts, addInto } from "../../corpus/sketch.ts";
import { type Buckets, mergeBuckets } from "../../report/sampler.ts";

/** The three polarities, and none. */
export const POLARITY_COLUMNS = 4;
/** Columns of a row of counts: those, then these. Ratings are summed in thousandths. */
export enum Column {
  inferred = 4,
  reviews = 5,
  rated = 6,
  ratingSum = 7,
  width = 8,
}

/** The counts behind every table of the result. */
export interface Tally<Pairs = PairData> {
  /** [terms][POLARITY_COLUMNS] */
  terms: Float64Array;
  /** By aspect and group; by aspect and period; and the report's cube, by aspect and group together, and period. */
  byGroup: Pairs;
  byPeriod: Pairs;
  cube: Pairs;
  /** By holder, aspect, polarity and, where there is no aspect, target; joined by tabs. */
  holders: Map<string, number>;
  samples: Buckets;
  opinions: number;
  statements: number;
}

export function newTally(terms: number): Tally<PairTable> {
  const [byGroup, byPeriod, cube] = [Column.width, Column.width, POLARITY_COLUMNS].map((width) => new PairTable(width));
  return {
    terms: new Float64Array(terms * POLARITY_COLUMNS),
    byGroup,
    byPeriod,
    cube,
    holders: new Map(),
    samples: new Map(),
    opinions: 0,
    statements: 0,
  };
}

export function mergeTallies(a: Tally, b: Tally): Tally {
  return {
    terms: addInto(a.terms, b.terms),
    byGroup: mergePairs(a.byGroup, b.byGroup),
    byPeriod: mergePairs(a.byPeriod, b.byPeriod),
    cube: mergePairs(a.cube, b.cube),
    holders: addCounts(a.holders, b.holders),
    samples: mergeBuckets(a.samples, b.samples),
    opinions: a.opinions + b.opinions,
    statements: a.statements + b.statements,
  };
}
