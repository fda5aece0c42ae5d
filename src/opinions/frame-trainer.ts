import { type Candidate, type Range, rangesOverlap, toPath } from "../learn/bio.ts";
import { type Schedule, train } from "../learn/neural/schedule.ts";
import type { SentenceInput } from "../syntax/sentence-encoder.ts";
import { overlaps, type Span } from "../text/record.ts";
import type { Tokens } from "../text/tokens.ts";
import { pairsOf } from "./frame-finder.ts";
import { ANCHOR, type FrameNetwork, HOLDER, SUBJECT } from "./frame-network.ts";
import { MAX_PAIRS } from "./link-scorer.ts";

export interface GoldFrame<Place = Span> {
  /** By role. */
  spans: (Place | null)[];
  /** Null if unknown. */
  label: number | null;
}

/** What a file's labels can teach. */
export interface Coverage {
  /** By role: whether the file fills it anywhere. */
  roles: boolean[];
  /** Whether the file has frames without a subject, so that their absence means something. */
  loneAnchors: boolean;
}

export interface FrameExample {
  input: SentenceInput;
  frames: GoldFrame<Range>[];
  coverage: Coverage;
}

export function coverageOf(frames: GoldFrame[]): Coverage {
  return {
    roles: [ANCHOR, SUBJECT, HOLDER].map((role) => frames.some((frame) => frame.spans[role])),
    loneAnchors: frames.some(({ spans }) => spans[ANCHOR] && !spans[SUBJECT]),
  };
}

/** An example for each sentence of a tagged text. A frame belongs to the sentence of its anchor. */
export function frameExamples(
  model: FrameNetwork,
  tokens: Tokens,
  frames: GoldFrame[],
  coverage: Coverage,
): FrameExample[] {
  return Array.from({ length: tokens.sentenceCount }, (_, s) => {
    const from = tokens.bounds[s];
    const input = model.sentences.keep(tokens, from, tokens.bounds[s + 1]);
    const sentence = tokens.sentenceSpan(s);
    const starts: number[] = [];
    for (let i = 0; starts.length < input.items.length; i++) {
      while (starts.length < model.sentences.firstUnit[i + 1])
        starts.push(tokens.offsetInside(from + i, input.items[starts.length].offset));
    }
    const units = (span: Span | null): Range | null => {
      if (!span || !overlaps(span, sentence)) return null;
      const first = Math.max(
        0,
        starts.findLastIndex((start) => start <= span[0] + (/\s/.test(tokens.text[span[0]]) ? 1 : 0)),
      );
      return {
        from: first,
        to:
          Math.max(
            first,
            starts.findLastIndex((start) => start < span[1]),
          ) + 1,
      };
    };
    const local = frames
      .filter(({ spans }) => units(spans[ANCHOR] ?? spans[SUBJECT]))
      .map(({ spans, label }) => ({ spans: spans.map(units), label }));
    return { input, frames: local, coverage };
  });
}

const NO_LINK = 1;
const ANY_LABEL = 0b1110;
/** Wrong candidates at least this likely are shown to the link scorers. */
const LEAST_RIVAL = 0.08;

/** The gold spans of a role, and the model's own mistakes. */
function trainingCandidates(frames: GoldFrame<Range>[], role: number, proposed: Candidate[]): Candidate[] {
  const spans: Candidate[] = [];
  const gold = frames
    .flatMap(({ spans }) => spans[role] ?? [])
    .map(({ from, to }) => ({ from, to, exact: 1, presence: 1 }));
  for (const span of [...gold, ...proposed.slice(0, 5)])
    if (!spans.some((other) => rangesOverlap(span, other))) spans.push(span);
  return spans;
}

function matches(gold: Range | null, span: Range | null): boolean {
  return gold && span ? rangesOverlap(gold, span) : gold === span;
}

function learnLinks(
  model: FrameNetwork,
  { frames, coverage }: FrameExample,
  candidates: Candidate[][],
  role: number,
): number {
  const isSubject = role === SUBJECT;
  const anchors = isSubject ? candidates[ANCHOR] : trainingCandidates(frames, ANCHOR, []);
  const pairs = pairsOf(anchors, candidates[role], isSubject && model.settings.loneSubjects)
    .filter(({ argument }) => argument || (isSubject ? coverage.loneAnchors : candidates[role].length > 0))
    .slice(0, MAX_PAIRS);
  if (pairs.length === 0) return 0;
  const allowed = pairs.map(({ anchor, argument }) => {
    const frame = frames.find(
      ({ spans }) => matches(spans[ANCHOR], anchor) && (matches(spans[role], argument) || !coverage.roles[role]),
    );
    return !frame ? NO_LINK : !isSubject ? 2 : frame.label === null ? ANY_LABEL : 2 << frame.label;
  });
  const scorer = isSubject ? model.subjectLinks : model.holderLinks;
  scorer.score(pairs, anchors, candidates[role]);
  return scorer.learn(pairs, allowed);
}

function learn(model: FrameNetwork, example: FrameExample, pace: number): number {
  const { input, frames, coverage } = example;
  const length = input.items.length;
  model.sentences.forward(input);
  model.scoreTags(length);
  let loss = 0;
  const candidates = coverage.roles.map((isLabelled, role) => {
    if (!isLabelled) return [];
    const gold = trainingCandidates(frames, role, []);
    const [roleLoss, proposed] = model.learnRole(role, toPath(gold, length), LEAST_RIVAL);
    loss += roleLoss;
    return trainingCandidates(frames, role, proposed);
  });
  model.backwardTags();
  loss += learnLinks(model, example, candidates, SUBJECT);
  if (coverage.roles[HOLDER]) loss += learnLinks(model, example, candidates, HOLDER);
  model.sentences.backward(input, pace);
  return loss;
}

export function trainFrames(model: FrameNetwork, examples: FrameExample[], schedule: Schedule): void {
  train(model.sentences.network, examples, schedule, (example, pace) => learn(model, example, pace));
}
