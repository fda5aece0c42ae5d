import type { Evidence } from "../../corpus/evidence.ts";
import { spread } from "../../corpus/graph.ts";
import { rowsOf } from "../../corpus/pair-table.ts";
import { periodName } from "../../io/dates.ts";
import { wilson } from "../../report/data.ts";
import { POLARITIES, type Polarity } from "../../text/record.ts";
import { byString } from "../../text/vocabulary.ts";
import type { Selection } from "./choose-targets.ts";
import type { Facets } from "./survey.ts";
import { Column, POLARITY_COLUMNS, type Tally } from "./tally.ts";

export interface PolarityCounts {
  /** Opinions, those without a polarity included. */
  mentions: number;
  positive: number;
  negative: number;
  neutral: number;
}

export interface TargetRow extends PolarityCounts {
  rank: number;
  target: string;
  score: number;
  aspect: string;
  lang: string;
  /** How often the term occurs, judged or not. */
  occurrences: number;
  opinionWords: string[];
}

export interface OpinionWordRow extends PolarityCounts {
  word: string;
  score: number;
  polarity: Polarity | null;
  targets: string[];
  lang: string;
}

export interface AspectCounts extends PolarityCounts {
  /** Positive among positive and negative, with its 95% interval; null without either. */
  positiveShare: number | null;
  positiveLow: number | null;
  positiveHigh: number | null;
  /** Opinions that name no target. */
  inferred: number;
  reviews: number;
  meanRating: number | null;
}

export interface AspectRow extends AspectCounts {
  aspect: string;
  targets: string[];
  ignore: boolean;
}

export interface HolderRow extends PolarityCounts {
  holder: string;
  /** The aspect, else the target as written; empty if none is named. */
  target: string;
}

export interface Tables {
  targets: TargetRow[];
  aspects: AspectRow[];
  opinionWords: OpinionWordRow[];
  holders: HolderRow[];
  /** Each aspect for each value of the `by` column, and in each period. */
  comparison: (AspectCounts & { aspect: string; group: string })[];
  trend: (AspectCounts & { aspect: string; period: string })[];
}

const PARTNERS = 6;

function polarityCounts(row: ArrayLike<number>): PolarityCounts {
  return { mentions: row[0] + row[1] + row[2] + row[3], positive: row[0], negative: row[1], neutral: row[2] };
}

function aspectCounts(row: ArrayLike<number>): AspectCounts {
  const judged = row[0] + row[1];
  const [low, high] = wilson(row[0], judged);
  const share = (value: number): number | null => (judged > 0 ? Math.round(1000 * value) / 1000 : null);
  // Spreading an object is many times slower, and a comparison has very many rows.
  return Object.assign(polarityCounts(row), {
    positiveShare: share(row[0] / judged),
    positiveLow: share(low),
    positiveHigh: share(high),
    inferred: row[Column.inferred],
    reviews: row[Column.reviews],
    meanRating: row[Column.rated] > 0 ? Math.round(row[Column.ratingSum] / row[Column.rated] / 10) / 100 : null,
  });
}

/** For each term in `wanted`, the names at the other end of its most frequent links to terms that `accepts` passes. */
function partners(
  { graph, terms }: Evidence,
  own: Int32Array,
  other: Int32Array,
  wanted: number[],
  accepts: (id: number) => boolean,
): string[][] {
  const best = new Map(wanted.map((id): [number, number[]] => [id, []]));
  for (let e = 0; e < own.length; e++) {
    const edges = best.get(own[e]);
    if (
      !edges ||
      !accepts(other[e]) ||
      (edges.length === PARTNERS && graph.counts[e] <= graph.counts[edges[PARTNERS - 1]])
    )
      continue;
    edges.splice(edges.findLastIndex((kept) => graph.counts[kept] >= graph.counts[e]) + 1, 0, e);
    edges.length = Math.min(edges.length, PARTNERS);
  }
  return [...best.values()].map((edges) => edges.map((e) => terms.list[other[e]].name));
}

export function holderCounts(tally: Tally): [holder: string, aspect: number, target: string, counts: number[]][] {
  const rows = new Map<string, [string, number, string, number[]]>();
  const totals = new Map<string, number>();
  for (const [key, count] of tally.holders) {
    const [holder, aspect, polarity, ...target] = key.split("\t");
    const row = rows.getOrInsert(`${holder}\t${aspect}\t${target}`, [holder, +aspect, target.join("\t"), [0, 0, 0, 0]]);
    row[3][+polarity] += count;
    totals.set(holder, (totals.get(holder) ?? 0) + count);
  }
  const size = (row: [string, number, string, number[]]): number => polarityCounts(row[3]).mentions;
  return [...rows.values()].sort(
    (a, b) =>
      (totals.get(b[0]) as number) - (totals.get(a[0]) as number) ||
      byString(a[0], b[0]) ||
      size(b) - size(a) ||
      a[1] - b[1] ||
      byString(a[2], b[2]),
  );
}

export function buildTables(
  evidence: Evidence,
  scores: Float64Array,
  { targets, aspects }: Selection,
  tally: Tally,
  facets: Facets,
): Tables {
  const { graph } = evidence;
  const { list, targetCount } = evidence.terms;
  const countsOf = (id: number): PolarityCounts =>
    polarityCounts(tally.terms.subarray(id * POLARITY_COLUMNS, (id + 1) * POLARITY_COLUMNS));
  const rounded = (score: number): number => Number(score.toPrecision(6));
  const aspectOf = new Map(aspects.flatMap(({ name, members }) => members.map((id) => [id, name])));
  const accepted = new Set(targets);
  const targetWords = partners(evidence, graph.targets, graph.words, targets, (id) => countsOf(id).mentions > 0);

  // An opinion word's score is Eq. 6's: the association-weighted sum of its targets' scores.
  const wordScores = spread(scores, graph.targets, graph.words, graph.weights);
  const leastMentions = Math.max(1, tally.opinions / 50_000);
  const words = [...wordScores.keys()]
    .filter((id) => id >= targetCount && countsOf(id).mentions >= leastMentions)
    .sort((a, b) => wordScores[b] - wordScores[a] || a - b);
  const wordTargets = partners(evidence, graph.words, graph.targets, words, (id) => accepted.has(id));

  const byGroup = rowsOf(tally.byGroup);
  const totals = aspects.map(() => new Array<number>(Column.width).fill(0));
  for (const [aspect, , counts] of byGroup) for (let c = 0; c < Column.width; c++) totals[aspect][c] += counts[c];

  return {
    targets: targets.map((id, i) => {
      const { name, lang, count } = list[id];
      return {
        rank: i + 1,
        target: name,
        score: rounded(scores[id]),
        ...countsOf(id),
        aspect: aspectOf.get(id) as string,
        lang,
        occurrences: count,
        opinionWords: targetWords[i],
      };
    }),
    aspects: aspects.map(({ name, names, rule }, a) => ({
      aspect: name,
      targets: names,
      ignore: rule?.isIgnored ?? false,
      ...aspectCounts(totals[a]),
    })),
    opinionWords: words.map((id, i) => {
      const counts = countsOf(id);
      const most = Math.max(...POLARITIES.map((polarity) => counts[polarity]));
      const polarity = POLARITIES.find((one) => most > 0 && counts[one] === most) ?? null;
      return {
        word: list[id].name,
        score: rounded(wordScores[id]),
        polarity,
        targets: wordTargets[i],
        ...counts,
        lang: list[id].lang,
      };
    }),
    holders: holderCounts(tally).map(([holder, aspect, target, counts]) => ({
      holder,
      target: aspects[aspect]?.name ?? target,
      ...polarityCounts(counts),
    })),
    comparison:
      facets.by === undefined
        ? []
        : byGroup.map(([aspect, group, counts]) =>
            Object.assign(aspectCounts(counts), { aspect: aspects[aspect].name, group: facets.groups[group][0] }),
          ),
    trend: rowsOf(tally.byPeriod).map(([aspect, period, counts]) =>
      Object.assign(aspectCounts(counts), { aspect: aspects[aspect].name, period: periodName(period, facets.unit) }),
    ),
  };
}
