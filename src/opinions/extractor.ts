import type { Pipeline } from "../syntax/pipeline.ts";
import {
  type AnalysedRecord,
  contains,
  type InputRecord,
  type Opinion,
  POLARITIES,
  type Span,
  wordsAt,
} from "../text/record.ts";
import { CCONJ } from "../text/tags.ts";
import { WordClass } from "../text/word-types.ts";
import type { DocumentSentence, Holder, PlacedName } from "./document.ts";
import type { Frame } from "./frame-finder.ts";
import { extendQuotations, quoteMarks } from "./quotations.ts";
import type { SentenceModel } from "./sentence-model.ts";
import { resolveSpeakers } from "./speakers.ts";

/** The means to analyse one language. */
export interface Analyser {
  pipeline: Pipeline;
  model: SentenceModel;
}

export interface ExtractOptions {
  /** Adds `sentences` to each record. */
  sentences?: boolean;
  /** Keeps opinions down to this share of the threshold, and lists those below it in `doubtful`. */
  doubt?: { share: number; doubtful: Set<Opinion> };
  /** Called for each record while its pipeline still holds its tokens. Holders are not yet settled. */
  onRecord?: (ordinal: number, record: AnalysedRecord, pipeline: Pipeline) => void;
}

export function emptyResult({ id, doc, text, fields }: InputRecord, lang: string): AnalysedRecord {
  return { id, doc, lang, fields, text, opinionated: false, opinions: [], statements: [] };
}

export function toOpinion(
  text: string,
  { anchor, subject, label, confidence }: Pick<Frame, "anchor" | "subject" | "label" | "confidence">,
  sentence: Span,
): Opinion {
  return {
    target: subject,
    targetText: wordsAt(text, subject),
    expression: anchor,
    expressionText: wordsAt(text, anchor),
    holder: null,
    holderText: null,
    speaker: null,
    polarity: POLARITIES[label] ?? null,
    confidence: Math.round(100 * confidence) / 100,
    sentence,
  };
}

function holderAt(span: Span | null, record: AnalysedRecord, { tokens, language }: Pipeline): Holder | null {
  if (!span) return null;
  const [from, to] = tokens.covering(span);
  const end = tokens.end[language.names.holderEnd(tokens, from, to) - 1];
  return {
    record,
    span,
    head: [span[0], Math.min(span[1], end)],
    mention: language.names.mention(tokens, from, to),
    speaker: null,
  };
}

/** "My wife loves it but I hate it": a clause of the writer's starts between the holder and the expression. */
function writerTakesOver({ holder, anchor }: Frame, { tokens, language }: Pipeline): boolean {
  if (!holder || !anchor) return false;
  for (let i = tokens.tokenAt(holder[1]) + 1; i < tokens.tokenAt(anchor[0]); i++) {
    const startsClause = tokens.tag[i - 1] === CCONJ || tokens.is(i - 1, WordClass.clauseBreak);
    if (startsClause && language.names.mention(tokens, i, i + 1).kind === "writer") return true;
  }
  return false;
}

function analyseRecord(
  record: AnalysedRecord,
  { pipeline, model }: Analyser,
  options: ExtractOptions,
  sentences: DocumentSentence[],
): void {
  const tokens = pipeline.read(record.text);
  if (options.sentences) record.sentences = [];
  for (let index = 0; index < tokens.sentenceCount; index++) {
    const found = model.analyse(index, options.doubt?.share);
    const span = tokens.sentenceSpan(index);
    const sentence: DocumentSentence = {
      record,
      span,
      names: [],
      marks: quoteMarks(tokens, tokens.bounds[index], tokens.bounds[index + 1]),
      opinions: [],
      statements: [],
    };
    for (const frame of found.opinions) {
      const opinion = toOpinion(record.text, frame, span);
      if (frame.isDoubtful) options.doubt?.doubtful.add(opinion);
      record.opinions.push(opinion);
      const holder =
        model.hasOwnHolders || !writerTakesOver(frame, pipeline) ? holderAt(frame.holder, record, pipeline) : null;
      sentence.opinions.push({
        opinion,
        holder: holder && model.hasOwnHolders ? { ...holder, head: holder.span, isFinal: true } : holder,
      });
    }
    for (const { anchor, subject, holder } of found.statements) {
      const statement = { holder: null, holderText: null, speaker: null, cue: anchor, content: subject };
      sentence.statements.push({ statement, holder: holderAt(holder, record, pipeline) });
    }
    record.opinionated ||= found.opinionated;
    record.sentences?.push({ span, opinionated: found.opinionated });
    sentences.push(sentence);
  }
}

function isSomeoneElse(holder: Holder | null): holder is Holder {
  return holder !== null && holder.mention.kind !== "writer";
}

/** An opinion's own holder, else that of the innermost statement around it; "I" in a quotation is the one quoted. */
function inheritHolders({ opinions, statements }: DocumentSentence): void {
  for (const held of opinions) {
    if (held.holder?.isFinal) continue;
    const place = (held.opinion.expression ?? held.opinion.target) as Span;
    const around = statements.filter(
      ({ statement, holder }) => isSomeoneElse(holder) && statement.content && contains(statement.content, place),
    );
    const innermost = around.sort((a, b) => (b.statement.content as Span)[0] - (a.statement.content as Span)[0])[0]
      ?.holder;
    const own = held.holder;
    // Where both networks mark the same words, the statement's span is used, so that one holder has one form.
    const same =
      own &&
      statements.find(
        ({ holder }) => holder?.record === own.record && holder.span[0] < own.span[1] && own.span[0] < holder.span[1],
      )?.holder;
    held.holder = isSomeoneElse(own) ? (same ?? own) : (innermost ?? null);
  }
}

/** Lists the names in the sentences that the pipeline last read, which are the last of `sentences`. */
function addNames(sentences: DocumentSentence[], { tokens, language }: Pipeline): void {
  for (let s = 0; s < tokens.sentenceCount; s++) {
    const from = tokens.bounds[s];
    sentences[sentences.length - tokens.sentenceCount + s].names = language.names
      .find(tokens, from, tokens.bounds[s + 1])
      .map(
        (name): PlacedName => Object.assign(name, { offset: tokens.start[name.token], leads: name.token - from < 5 }),
      );
  }
}

function settleHolders(sentences: DocumentSentence[], pipeline: Pipeline): void {
  if (sentences.some(({ statements }) => statements.length > 0)) extendQuotations(sentences);
  for (const sentence of sentences) inheritHolders(sentence);
  const mayBeNamed = ({ holder }: { holder: Holder | null }): boolean =>
    isSomeoneElse(holder) && (holder.mention.kind !== "role" || holder.mention.definite);
  if (sentences.some(({ opinions, statements }) => opinions.some(mayBeNamed) || statements.some(mayBeNamed))) {
    addNames(sentences, pipeline);
    resolveSpeakers(pipeline, sentences);
  }
  for (const { record, opinions, statements } of sentences) {
    const fields = (holder: Holder, span: Span): Pick<Opinion, "holder" | "holderText" | "speaker"> =>
      holder.record === record
        ? { holder: span, holderText: wordsAt(record.text, span), speaker: holder.speaker }
        : {
            holder: null,
            holderText: null,
            speaker:
              holder.speaker ??
              (holder.mention.kind === "pronoun" || holder.mention.kind === "writer"
                ? null
                : wordsAt(holder.record.text, holder.head)),
          };
    for (const { opinion, holder } of opinions) if (holder) Object.assign(opinion, fields(holder, holder.head));
    for (const { statement, holder } of statements) {
      if (holder) Object.assign(statement, fields(holder, holder.span));
      if (!record.statements.includes(statement, -8)) record.statements.push(statement);
    }
  }
}

/** Analyses one document. `analyserFor` gives undefined for a language that Doxa does not read. */
export function extractDocument(
  records: AnalysedRecord[],
  analyserFor: (lang: string) => Analyser | undefined,
  options: ExtractOptions = {},
): AnalysedRecord[] {
  const byLanguage = new Map<Analyser, DocumentSentence[]>();
  for (const [ordinal, record] of records.entries()) {
    const analyser = analyserFor(record.lang);
    if (!analyser) continue;
    const sentences = byLanguage.get(analyser) ?? [];
    if (sentences.length > 0) addNames(sentences, analyser.pipeline);
    byLanguage.set(analyser, sentences);
    analyseRecord(record, analyser, options, sentences);
    options.onRecord?.(ordinal, record, analyser.pipeline);
  }
  for (const [{ pipeline }, sentences] of byLanguage) settleHolders(sentences, pipeline);
  return records;
}
