/** `[start, end)` in UTF-16 units, so `text.slice(start, end)` gives the words. */
export type Span = [start: number, end: number];

export const POLARITIES = ["positive", "negative", "neutral"] as const;
export type Polarity = (typeof POLARITIES)[number];

/** An evaluation. With `holder` and `speaker` both null it is the writer's. */
export interface Opinion {
  /** What is evaluated; null when the sentence does not name it. */
  target: Span | null;
  targetText: string | null;
  /** The evaluative words; null only from a model trained on targets alone. */
  expression: Span | null;
  expressionText: string | null;
  holder: Span | null;
  holderText: string | null;
  /** The holder's fullest name in the document; null when unsure. */
  speaker: string | null;
  polarity: Polarity | null;
  /** The estimated chance that target and polarity are right. */
  confidence: number;
  sentence: Span;
  /** From `mine`: the group that the target belongs to. */
  aspect?: string | null;
  /** From `mine`: the aspect was inferred from the expression, as no target is named. */
  inferred?: true;
}

/** Who said or thought what, evaluative or not. */
export interface Statement {
  holder: Span | null;
  holderText: string | null;
  speaker: string | null;
  /** The reporting words; null where a quotation runs on from another sentence. */
  cue: Span | null;
  content: Span | null;
}

export interface Sentence {
  span: Span;
  opinionated: boolean;
}

/** A text to analyse. Consecutive records that share a `doc` form one document. */
export interface InputRecord {
  id: string | number;
  doc?: string | number;
  text: string;
  /** The row's other columns, passed through unchanged. */
  fields?: Record<string, unknown>;
}

export interface AnalysedRecord extends InputRecord {
  /** "en", "zh", or "und" for a language that Doxa does not read. */
  lang: string;
  opinionated: boolean;
  opinions: Opinion[];
  statements: Statement[];
  /** Present when asked for with the `sentences` option. */
  sentences?: Sentence[];
}

export interface OpinionLabel {
  target?: Span | null;
  targetText?: string | null;
  expression?: Span | null;
  holder?: Span | null;
  polarity?: Polarity | "conflict" | null;
}

export interface StatementLabel {
  holder?: Span | null;
  cue?: Span | null;
  content?: Span | null;
}

/** Gold or training data. Doxa's own output has this shape too. */
export interface LabelledRecord extends InputRecord {
  opinionated?: boolean | null;
  opinions?: OpinionLabel[];
  statements?: StatementLabel[];
}

export function overlaps(a: Span, b: Span): boolean {
  return a[0] < b[1] && b[0] < a[1];
}

export function contains(outer: Span, inner: Span): boolean {
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

export function wordsAt(text: string, span: Span | null | undefined): string | null {
  return span ? text.slice(span[0], span[1]) : null;
}

export function sameDocument(a: InputRecord, b: InputRecord): boolean {
  return a.doc !== undefined && a.doc === b.doc;
}

/** Splits records into documents, keeping their order. */
export function* documentsOf<R extends InputRecord>(records: Iterable<R>): Generator<R[]> {
  let document: R[] = [];
  for (const record of records) {
    if (document.length > 0 && !sameDocument(document[0], record)) {
      yield document;
      document = [];
    }
    document.push(record);
  }
  if (document.length > 0) yield document;
}
