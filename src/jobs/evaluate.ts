import { InputError } from "../errors.ts";
import { checkLabels } from "../io/labels.ts";
import { LEADING_DEGREE } from "../lang/index.ts";
import type { LabelledRecord } from "../text/record.ts";
import { extractAll, type StreamOptions } from "./extract.ts";
import {
  goldTerms,
  type Mistake,
  type RecordPair,
  type Score,
  type SentenceScore,
  scoreSentences,
  scoreSpans,
  scoreTerms,
  type TermScore,
} from "./scoring.ts";

export interface EvaluateOptions extends StreamOptions {
  /** Records to score, matched to the gold ones by id. By default Doxa extracts them from the gold texts. */
  predicted?: LabelledRecord[];
  /** Lists every exact-match error. */
  errors?: boolean;
}

export interface Evaluation {
  rule: string;
  records: number;
  /** Gold records that have no predicted one. All their labels count as missed. */
  missing: number;
  exact: Record<string, Score>;
  overlap: Record<string, Score>;
  /** Holders and sources again, on only the sentences that the gold data calls opinionated or gives a label. */
  onOpinionated: Record<string, Score>;
  opinionated?: SentenceScore;
  errors?: Mistake[];
}

const SPAN_RULE =
  "Micro-averaged; an item counts once a record. Exact: the same offsets, less the leading degree words of a Chinese expression. " +
  "Overlap: each span shares a character with its counterpart. A source is the holder of a statement.";
const TERM_RULE = "Distinct terms, matched exactly once lower-cased and made singular, with hyphens as spaces.";

function byId(gold: LabelledRecord[], predicted: LabelledRecord[]): RecordPair[] {
  const waiting = new Map<string, LabelledRecord[]>();
  // Files scored together may reuse ids; those are matched in order.
  for (const record of predicted.toReversed()) {
    const same = waiting.getOrInsert(String(record.id), []);
    same.push(record);
  }
  const pairs = gold.map((record): RecordPair => [record, waiting.get(String(record.id))?.pop()]);
  if (!pairs.some(([, match]) => match))
    throw new InputError("No predicted record has the id of a gold record. Check that the files belong together.");
  const changed = pairs.find(([record, match]) => match && match.text !== record.text);
  if (changed)
    throw new InputError(
      `The predicted record "${changed[0].id}" has another text than the gold one, so their offsets cannot be compared.`,
    );
  // What is predicted for a record that the gold data lacks is wrong.
  return [
    ...pairs,
    ...[...waiting.values()].flat().map((record): RecordPair => [{ id: record.id, text: record.text }, record]),
  ];
}

/** Scores spans and sentence labels against gold records. */
export async function evaluate(gold: LabelledRecord[], options: EvaluateOptions = {}): Promise<Evaluation> {
  for (const [i, record] of gold.entries()) checkLabels(record, `Gold record ${i + 1}`);
  const isLabelled = ({ opinions, statements, opinionated }: LabelledRecord): boolean =>
    opinionated ?? Boolean(opinions?.length || statements?.length);
  if (!gold.some((record) => isLabelled(record) || record.opinionated === false))
    throw new InputError("The gold data has no labels: no opinions, statements or opinionated.");
  const pairs: RecordPair[] = options.predicted ? byId(gold, options.predicted) : [];
  if (!options.predicted)
    for await (const record of extractAll(gold, options)) pairs.push([gold[pairs.length], record]);
  const errors: Mistake[] | undefined = options.errors ? [] : undefined;
  const { holder, source } = scoreSpans(
    pairs.filter(([record]) => isLabelled(record)),
    true,
    LEADING_DEGREE,
  );
  return {
    rule: SPAN_RULE,
    records: gold.length,
    missing: pairs.filter(([, predicted]) => !predicted).length,
    exact: scoreSpans(pairs, true, LEADING_DEGREE, errors),
    overlap: scoreSpans(pairs, false, LEADING_DEGREE),
    onOpinionated: { ...(holder && { holder }), ...(source && { source }) },
    opinionated: scoreSentences(pairs),
    errors,
  };
}

/** Scores a ranked list of targets against the distinct targets of gold records. */
export function evaluateTargets(gold: LabelledRecord[], targets: string[]): TermScore & { rule: string } {
  const terms = goldTerms(gold);
  if (terms.size === 0) throw new InputError("The gold data has no targets to score a ranked list against.");
  return { rule: TERM_RULE, ...scoreTerms(terms, targets) };
}
