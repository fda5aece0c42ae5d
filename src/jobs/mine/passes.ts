import { analyse } from "./analyse-pass.ts";
import {
  collectPairs,
  countLinks,
  countPhrases,
  expectation,
  indexPairs,
  resolveTerms,
  sketchPhrases,
} from "./corpus-passes.ts";
import { output } from "./output-pass.ts";

/** The passes of `mine`, in order. Threads and Spark run these same functions. */
export const PASSES = {
  analyse,
  sketchPhrases,
  countPhrases,
  resolveTerms,
  collectPairs,
  indexPairs,
  expectation,
  countLinks,
  output,
};

export type PassName = keyof typeof PASSES;
export type PassParameters<Name extends PassName> = Parameters<(typeof PASSES)[Name]["run"]>[2];
export type PassResult<Name extends PassName> = ReturnType<(typeof PASSES)[Name]["run"]>;
