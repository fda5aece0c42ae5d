import { basename } from "node:path";
import { rowsOf } from "../../corpus/pair-table.ts";
import { periodName } from "../../io/dates.ts";
import { counted, formatCount } from "../../limits.ts";
import type { Counts, ReportData } from "../../report/data.ts";
import { REPORT_ASPECTS, REPORT_GROUPS, REPORT_HOLDERS, samplesOf } from "../../report/sampler.ts";
import { UNDATED } from "./output-pass.ts";
import type { InputSummary } from "./survey.ts";
import { holderCounts, type Tables } from "./tables.ts";
import type { Tally } from "./tally.ts";

const MAX_HOLDER_ROWS = 4000;

export function reportData(
  files: string[],
  { records, repeated, facets }: InputSummary,
  tables: Tables,
  tally: Tally,
): ReportData {
  const cube = rowsOf(tally.cube);
  const periods = [...new Set(cube.map(([, period]) => period))]
    .filter((period) => period !== UNDATED)
    .sort((a, b) => a - b);
  const axis =
    periods.length > 0
      ? Array.from({ length: periods[periods.length - 1] - periods[0] + 1 }, (_, i) => periods[0] + i)
      : [];
  const periodIndex = (period: number): number => (period === UNDATED ? -1 : period - periods[0]);
  const groups = facets.groups.slice(0, REPORT_GROUPS).map(([name]) => name || "(empty)");
  if (facets.groups.length > REPORT_GROUPS) groups.push(`${formatCount(facets.groups.length - REPORT_GROUPS)} others`);
  const held = holderCounts(tally).filter(([, aspect]) => aspect >= 0 && aspect < REPORT_ASPECTS);
  const names = new Set([...new Set(held.map(([holder]) => holder))].slice(0, REPORT_HOLDERS));
  // Rows of the user's that this text never mentions, or that are ignored, come last.
  const aspects = tables.aspects.slice(0, tables.aspects.findLastIndex(({ mentions }) => mentions > 0) + 1);
  const shownFiles = files.slice(0, 3).map((file) => basename(file));
  return {
    title: shownFiles.join(", ") + (files.length > 3 ? " and more" : ""),
    facts: [
      `${counted(records, "text")}${repeated > 0 ? ` (${formatCount(repeated)} of them repeats)` : ""}`,
      counted(tally.opinions, "opinion"),
      counted(aspects.length, "aspect"),
    ],
    aspects: aspects
      .slice(0, REPORT_ASPECTS)
      .map(({ aspect, targets, reviews, meanRating }) => ({ name: aspect, targets, reviews, rating: meanRating })),
    aspectCount: aspects.length,
    by: facets.by ?? "",
    groups,
    periods: axis.map((period) => periodName(period, facets.unit)),
    cube: cube.map(([cell, period, counts]) => [
      Math.floor(cell / (REPORT_GROUPS + 1)),
      cell % (REPORT_GROUPS + 1),
      periodIndex(period),
      counts[0],
      counts[1],
      counts[2],
      counts[3],
    ]),
    holders: held
      .filter(([holder]) => names.has(holder))
      .slice(0, MAX_HOLDER_ROWS)
      .map(([holder, aspect, , counts]) => [holder, aspect, ...(counts as Counts)]),
    samples: samplesOf(tally.samples, (holder) => names.has(holder)).map(
      (sample) => sample.with(3, periodIndex(sample[3])) as typeof sample,
    ),
  };
}
