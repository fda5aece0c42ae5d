import type { Mention, Name } from "../text/language.ts";
import type { AnalysedRecord, Opinion, Span, Statement } from "../text/record.ts";

/** One use of words for a holder, shared by all that it holds. */
export interface Holder {
  record: AnalysedRecord;
  span: Span;
  /** Without any apposition, as opinions give it. */
  head: Span;
  mention: Mention;
  speaker: string | null;
  /** No rule may replace it. */
  isFinal?: boolean;
}

/** A name as it stands in a sentence. */
export interface PlacedName extends Name {
  offset: number;
  /** Whether it opens its sentence or nearly so, as a subject does. */
  leads: boolean;
}

export interface QuoteMark {
  offset: number;
  opens: boolean;
  isSingle: boolean;
}

/** A sentence while its document is still being put together. */
export interface DocumentSentence {
  record: AnalysedRecord;
  /** Filled while the tokens are at hand, unless the document turns out not to need them. */
  names: PlacedName[];
  span: Span;
  marks: QuoteMark[];
  opinions: { opinion: Opinion; holder: Holder | null }[];
  statements: HeldStatement[];
}

export interface HeldStatement {
  statement: Statement;
  holder: Holder | null;
}
