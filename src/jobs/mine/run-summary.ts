import type { ReadReport } from "../../io/records.ts";
import { UNKNOWN_LANGUAGE } from "../../lang/index.ts";
import type { CorpusCounts } from "./analyse-pass.ts";
import type { SpooledInput } from "./spool.ts";

/** The contents of `run.json`. */
export interface Run {
  generator: "doxa";
  format: number;
  version: string;
  options: Record<string, unknown>;
  records: {
    read: number;
    mined: number;
    skipped: number;
    empty: number;
    repeated: number;
    otherLanguage: number;
    byLanguage: Record<string, number>;
  };
  skippedRows: ReadReport["skippedRows"];
  columns: { text?: Record<string, string[]>; by?: string; date?: string; rating?: string };
  sentences: number;
  opinions: number;
  threshold: number;
  /** The least count at which a phrase, and a pair, was kept; 1 unless the corpus is large. */
  floors: { phrases: number; pairs: number };
  /** Which of `aspects.csv` and `speakers.csv` hold the user's choices. */
  edited: string[];
  /** Passes taken over from a run that was killed. */
  resumedPasses: number;
  /** Seconds. */
  timings: Record<string, number>;
  /** SHA-256 of each file as written, by which edits are told. */
  files: Record<string, string>;
}

/** The part of `run.json` that describes the input. */
export function describeInput(
  { read, records, empty, repeated, reading, facets }: SpooledInput,
  counts: CorpusCounts,
): Pick<Run, "records" | "skippedRows" | "columns" | "sentences"> {
  const otherLanguage = counts.records.get(UNKNOWN_LANGUAGE) ?? 0;
  const byLanguage = Object.fromEntries([...counts.records].sort());
  return {
    records: {
      read,
      mined: records - otherLanguage,
      skipped: reading?.skipped ?? 0,
      empty,
      repeated,
      otherLanguage,
      byLanguage,
    },
    skippedRows: reading?.skippedRows ?? [],
    columns: { text: reading?.textColumns, by: facets.by, date: facets.date, rating: facets.rating },
    sentences: [...counts.sentences.values()].reduce((sum, count) => sum + count, 0),
  };
}
