import { type Candidate, rangesOverlap } from "../learn/bio.ts";
import { sigmoid } from "../learn/neural/classifier.ts";
import type { Span } from "../text/record.ts";
import type { Tokens } from "../text/tokens.ts";
import { WordClass } from "../text/word-types.ts";
import { ANCHOR, type FrameNetwork, HOLDER, SUBJECT } from "./frame-network.ts";
import { LINK_CLASSES, type LinkScorer, MAX_PAIRS } from "./link-scorer.ts";

/** A frame found in a text; spans count characters. */
export interface Frame {
  anchor: Span | null;
  subject: Span | null;
  holder: Span | null;
  /** For an opinion, an index into `POLARITIES`. */
  label: number;
  score: number;
  confidence: number;
  /** It fell short of the model's threshold. */
  isDoubtful?: boolean;
}

export interface CandidatePair {
  anchor: Candidate | null;
  argument: Candidate | null;
}

/** Long spans share their chance among many possible edges, so the floor for any one is low. */
export const LEAST_EXACT = 0.03;
/** Each anchor is paired with this many arguments at most, the nearest first. */
const MAX_ARGUMENTS = 10;

/** Each anchor with each argument and with none; then each argument alone, if that may be. */
export function pairsOf(anchors: Candidate[], rivals: Candidate[], loneArguments: boolean): CandidatePair[] {
  const pairs: CandidatePair[] = [];
  for (const anchor of anchors) {
    const distance = (other: Candidate): number => Math.abs(other.from - anchor.from);
    const nearest =
      rivals.length > MAX_ARGUMENTS
        ? rivals.toSorted((a, b) => distance(a) - distance(b)).slice(0, MAX_ARGUMENTS)
        : rivals;
    pairs.push({ anchor, argument: null });
    for (const argument of nearest) pairs.push({ anchor, argument });
  }
  if (loneArguments) for (const argument of rivals) pairs.push({ anchor: null, argument });
  return pairs;
}

interface Link extends CandidatePair {
  label: number;
  score: number;
  /** The label's share of the link's chance. */
  purity: number;
}

function scoreLinks(scorer: LinkScorer, anchors: Candidate[], rivals: Candidate[], loneArguments: boolean): Link[] {
  const pairs = pairsOf(anchors, rivals, loneArguments);
  const links: Link[] = [];
  for (let p = 0; p < pairs.length; p++) {
    const row = p % MAX_PAIRS;
    if (row === 0) scorer.score(pairs.slice(p, p + MAX_PAIRS), anchors, rivals);
    const { anchor, argument } = pairs[p];
    let best = 1;
    for (let c = 2; c < LINK_CLASSES; c++) if (scorer.chance(row, c) > scorer.chance(row, best)) best = c;
    const linked = 1 - scorer.chance(row, 0);
    const score = linked * Math.sqrt((anchor?.presence ?? 1) * (argument?.presence ?? 1));
    links.push({ anchor, argument, label: best - 1, score, purity: scorer.chance(row, best) / (linked + 1e-9) });
  }
  return links;
}

/** A cue nearly always has a content, so a weak link to one is preferred to none. */
const LEAST_SUBJECT = 0.05;

/** Each anchor's best link, which scores as the anchor does. */
function bestOfEachAnchor(links: Link[], anchors: Candidate[]): Link[] {
  const merit = ({ argument, score }: Link): number => (argument ? score : Math.min(score, LEAST_SUBJECT));
  return anchors.map((anchor) => ({
    ...links.filter((link) => link.anchor === anchor).reduce((a, b) => (merit(b) > merit(a) ? b : a)),
    score: anchor.presence,
  }));
}

/** A sure expression whose target cannot be settled is still an opinion, so its link to none scores at most this much below it. */
const UNSETTLED = 0.35;

function withFallbacks(links: Link[], anchors: Candidate[]): Link[] {
  for (const anchor of anchors) {
    let [alone, best]: (Link | undefined)[] = [];
    for (const link of links) {
      if (link.anchor !== anchor) continue;
      if (!link.argument) alone = link;
      if (!best || link.score > best.score) best = link;
    }
    if (alone && best && alone.score < anchor.presence - UNSETTLED)
      Object.assign(alone, { score: anchor.presence - UNSETTLED, label: best.label, purity: best.purity });
  }
  return links;
}

/** Finds the frames of one sentence at a time. */
export class FrameFinder {
  constructor(readonly model: FrameNetwork) {}

  /** The frames that score at least `least`, in order of position. */
  find(tokens: Tokens, from: number, to: number, least: number): Frame[] {
    const { model } = this;
    const { loneSubjects, calibration } = model.settings;
    model.scoreTags(model.sentences.read(tokens, from, to));
    const trim = (span: Candidate): Candidate =>
      model.settings.anchorsDecide ? span : this.trimmed(span, tokens, from, to);
    const plausible = (role: number): Candidate[] =>
      model
        .candidates(role, LEAST_EXACT)
        .filter((span) => span.presence >= Math.min(0.1, least / 2))
        .map(trim);
    const anchors = plausible(ANCHOR);
    if (anchors.length === 0 && !loneSubjects) return [];
    const scored = scoreLinks(model.subjectLinks, anchors, plausible(SUBJECT), loneSubjects);
    const all = (
      model.settings.anchorsDecide ? bestOfEachAnchor(scored, anchors) : withFallbacks(scored, anchors)
    ).filter((link) => link.score >= least);
    const sure = Math.max(least, model.settings.threshold);
    // A span stands alone only if it has no partner.
    const links = all.filter(
      ({ anchor, argument, score }) =>
        (anchor && argument) ||
        !all.some(
          (other) =>
            other.anchor &&
            other.argument &&
            (other.score >= sure || (score < sure && other.score > score)) &&
            (other.anchor === anchor || other.argument === argument),
        ),
    );
    if (links.length === 0) return [];
    const holders = plausible(HOLDER);
    const merit = ({ argument, score }: Link): number =>
      argument ? score : Math.min(score, model.settings.unheld ?? 1);
    const holderLinks =
      holders.length > 0
        ? scoreLinks(model.holderLinks, anchors, holders, false).sort((a, b) => merit(b) - merit(a))
        : [];
    const position = (link: Link): number =>
      (link.anchor?.from ?? link.argument?.from ?? 0) * 4096 + (link.argument?.from ?? 0);
    return links
      .sort((a, b) => position(a) - position(b))
      .map(({ anchor, argument, label, score, purity }) => {
        const holder = holderLinks.find(
          (link) => link.anchor === anchor && !(anchor && link.argument && rangesOverlap(anchor, link.argument)),
        );
        const raw = Math.min(0.999, score * purity * Math.sqrt(argument ? argument.exact / argument.presence : 1));
        return {
          anchor: this.characters(anchor, tokens, from),
          subject: this.characters(argument, tokens, from),
          holder: this.characters(holder?.argument ?? null, tokens, from),
          label,
          score,
          isDoubtful: score < sure,
          confidence: sigmoid(calibration[0] * Math.log(raw / (1 - raw)) + calibration[1]),
        };
      });
  }

  /** Without any emoji or punctuation at its edges, unless that is all there is. */
  private trimmed(span: Candidate, tokens: Tokens, from: number, to: number): Candidate {
    const { firstUnit } = this.model.sentences;
    let first = firstUnit.lastIndexOf(span.from, to - from);
    let end = firstUnit.lastIndexOf(span.to, to - from);
    while (first >= 0 && span.to - span.from > 1 && tokens.is(from + first++, WordClass.symbol)) span.from++;
    while (end > 0 && span.to - span.from > 1 && tokens.is(from + --end, WordClass.symbol)) span.to--;
    return span;
  }

  private characters(units: Candidate | null, tokens: Tokens, from: number): Span | null {
    if (!units) return null;
    const { sentences } = this.model;
    const firstUnit = sentences.firstUnit;
    let first = 0;
    while (firstUnit[first + 1] <= units.from) first++;
    let last = first;
    while (firstUnit[last + 1] < units.to) last++;
    const inside = (token: number, unit: number): number =>
      tokens.offsetInside(from + token, sentences.offsetOf(tokens.word[from + token], unit - firstUnit[token]));
    return [
      inside(first, units.from),
      units.to === firstUnit[last + 1] ? tokens.end[from + last] : inside(last, units.to),
    ];
  }
}
