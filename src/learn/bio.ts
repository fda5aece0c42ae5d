import type { Lattice } from "./lattice.ts";

/** Spans as label sequences: outside, beginning, inside. */
export const OUTSIDE = 0;
export const BEGIN = 1;
export const INSIDE = 2;

/** Positions `[from, to)`. */
export interface Range {
  from: number;
  to: number;
}

export interface Candidate extends Range {
  /** The chance of exactly this span. */
  exact: number;
  /** The chance of some span here, whatever its edges. */
  presence: number;
}

export function rangesOverlap(a: Range, b: Range): boolean {
  return a.from < b.to && b.from < a.to;
}

/** Of overlapping ranges, the first is kept. */
export function toPath(ranges: Range[], length: number): Uint8Array {
  const path = new Uint8Array(length);
  for (const { from, to } of ranges) {
    if (path.subarray(from, to).some(Boolean)) continue;
    path.fill(INSIDE, from, to)[from] = BEGIN;
  }
  return path;
}

export function toRanges(path: number[]): Range[] {
  const ranges: Range[] = [];
  for (let t = 0; t < path.length; t++) {
    if (path[t] === BEGIN || (path[t] === INSIDE && !path[t - 1])) ranges.push({ from: t, to: t + 1 });
    else if (path[t] === INSIDE) ranges[ranges.length - 1].to++;
  }
  return ranges;
}

/** The likeliest spans that do not overlap, from a lattice on which `forwardBackward` has run. */
export function candidatesOf(lattice: Lattice, length: number, least: number): Candidate[] {
  const spans: Candidate[] = [];
  for (let from = 0; from < length; from++) {
    // `open` is the chance of a span that begins at `from` and covers all up to `to`.
    let open = lattice.marginal(from, BEGIN);
    let presence = 0;
    for (let to = from + 1; open >= least; to++) {
      presence = Math.max(presence, 1 - lattice.marginal(to - 1, OUTSIDE));
      const onward = to < length ? lattice.conditional(to, to === from + 1 ? BEGIN : INSIDE, INSIDE) : 0;
      if (open * (1 - onward) >= least) spans.push({ from, to, exact: open * (1 - onward), presence });
      open *= onward;
    }
  }
  if (spans.length < 2) return spans;
  const kept: Candidate[] = [];
  for (const span of spans.sort((a, b) => b.exact - a.exact)) {
    if (!kept.some((other) => rangesOverlap(span, other))) kept.push(span);
  }
  return kept;
}
