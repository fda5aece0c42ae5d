import type { Frame } from "./frame-finder.ts";

export interface SentenceFindings {
  opinions: Frame[];
  statements: Frame[];
  opinionated: boolean;
}

/** A sentence-level method. It reads the text that its pipeline last read. */
export interface SentenceModel {
  /** Whether it learned holders from the user, whose way of marking them then stands. */
  readonly hasOwnHolders?: boolean;
  /** With `doubt`, opinions that score at least that share of the threshold are returned as doubtful. */
  analyse(sentence: number, doubt?: number): SentenceFindings;
}
