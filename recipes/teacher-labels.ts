import { join } from "node:path";
import { type LabelledRecord, type OpinionLabel, overlaps, POLARITIES, type Span } from "../src/text/record.ts";
import { BUILD, readLines } from "./data.ts";

interface TeacherCandidate {
  target: Span | null;
  expression: Span;
  holder: Span | null;
  /** By convention: the chance of each polarity, in per cent. */
  chances: Record<string, number[]>;
}

export interface TeacherSentence extends LabelledRecord {
  check?: true;
  candidates: TeacherCandidate[];
}

/** The least chance of an opinion, in per cent, averaged over the conventions. Chosen on the dev splits. */
const LEAST_NAMED = 27;
const LEAST_UNNAMED = 40;

export function readTeacherSentences(code: string): TeacherSentence[] {
  // The last line is empty, or unfinished while the teacher still runs.
  return readLines(join(BUILD, `${code}-teacher-labels.jsonl`))
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

function clash(a: Span | null | undefined, b: Span | null | undefined): boolean {
  return Boolean(a && b && overlaps(a, b) && String(a) !== String(b));
}

/** The likeliest opinions that do not contradict each other. */
export function decide(sentence: TeacherSentence): OpinionLabel[] {
  const scored = sentence.candidates.map(({ chances, ...spans }) => {
    // ASTE has no opinions without a target, so it has no say on them.
    const voters = Object.keys(chances).filter((name) => spans.target || name !== "aste");
    const blended = POLARITIES.map((_, p) => voters.reduce((sum, name) => sum + chances[name][p], 0) / voters.length);
    return {
      ...spans,
      polarity: POLARITIES[blended.indexOf(Math.max(...blended))],
      chance: blended[0] + blended[1] + blended[2],
    };
  });
  const kept: OpinionLabel[] = [];
  for (const { chance, ...opinion } of scored.sort(
    (a, b) => Number(!a.target) - Number(!b.target) || b.chance - a.chance,
  )) {
    const { target, expression } = opinion;
    const contradicts = (other: OpinionLabel): boolean =>
      clash(target, other.target) ||
      clash(expression, other.expression) ||
      (!target && overlaps(expression, other.expression as Span));
    if (chance >= (target ? LEAST_NAMED : LEAST_UNNAMED) && !kept.some(contradicts)) kept.push(opinion);
  }
  return kept;
}

/** The teacher's answer for whole records of a check corpus, put together from their sentences. */
export function teacherPredictions(
  sentences: TeacherSentence[],
  corpus: string,
  records: LabelledRecord[],
): LabelledRecord[] {
  const byId = new Map(
    records.map((record) => [`${corpus}/${record.id}`, { ...record, opinions: [] as OpinionLabel[] }]),
  );
  for (const sentence of sentences.filter(({ check }) => check)) {
    const [id, start] = String(sentence.id).split(/#(?=\d+$)/);
    const moved = (span: Span | null | undefined): Span | null => (span ? [span[0] + +start, span[1] + +start] : null);
    byId.get(id)?.opinions.push(
      ...decide(sentence).map((o) => ({
        ...o,
        target: moved(o.target),
        expression: moved(o.expression),
        holder: moved(o.holder),
      })),
    );
  }
  return [...byId.values()];
}
