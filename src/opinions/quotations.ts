import { contains, overlaps, type Span } from "../text/record.ts";
import type { Tokens } from "../text/tokens.ts";
import { WordClass } from "../text/word-types.ts";
import type { DocumentSentence, HeldStatement, QuoteMark } from "./document.ts";

/** A mark that stays open longer is taken for a slip, so that it cannot swallow the article. */
const MAX_QUOTE_SENTENCES = 12;

/** The quotation marks of a sentence, without its inch marks and apostrophes. */
export function quoteMarks(tokens: Tokens, from: number, to: number): QuoteMark[] {
  const marks: QuoteMark[] = [];
  for (let i = from; i < to; i++) {
    if (!tokens.is(i, WordClass.quote)) continue;
    const mark = tokens.words.texts[tokens.word[i]];
    const isSingle = tokens.norm(i) !== '"';
    const isStraight = mark === '"' || mark === "'";
    const follows = tokens.isGlued(i) && !/[(:]/.test(tokens.norm(i - 1));
    const leads = i + 1 < to && tokens.isGlued(i + 1);
    const opens = /[“「«„`‘『]/.test(mark) || (isStraight && !follows && (leads || i === from));
    // In '80s, girls' and 15" the mark is something else, unless this same sentence opened a quotation.
    const isDoubtful = isSingle
      ? opens
        ? leads && /^\d/.test(tokens.norm(i + 1))
        : !(follows && tokens.is(i - 1, WordClass.terminal | WordClass.clauseBreak))
      : isStraight && follows && /^\d{1,3}(?:\.\d+)?$/.test(tokens.norm(i - 1));
    const opener = marks.findLast((other) => other.isSingle === isSingle);
    if (isDoubtful && !opener?.opens) continue;
    marks.push({ offset: opens ? tokens.end[i] : tokens.start[i], opens, isSingle });
  }
  return marks;
}

type Part = [sentence: DocumentSentence, span: Span];
type Place = [sentence: number, offset: number];

interface Quotation {
  /** The sentences that it touches, each with its part of the quotation. */
  parts: Part[];
  before: DocumentSentence | undefined;
  after: DocumentSentence | undefined;
}

function endsParagraph({ record, span }: DocumentSentence, next: DocumentSentence): boolean {
  return next.record !== record || /\n|<\/?(?:p|br)\b/i.test(record.text.slice(span[1], next.span[0]));
}

/** The quotations in one kind of mark. */
function quotationsOf(sentences: DocumentSentence[], inSingleMarks: boolean): Quotation[] {
  const quotations: Quotation[] = [];
  let open: Place[] = [];
  /** The start of paragraphs that each open a quotation and leave it open. */
  let unclosed: Place | undefined;
  for (const [s, sentence] of sentences.entries()) {
    if (open.length > 0 && s - open[0][0] >= MAX_QUOTE_SENTENCES) [open, unclosed] = [[], undefined];
    for (const { offset, opens, isSingle } of sentence.marks) {
      if (isSingle !== inSingleMarks) continue;
      if (opens && open.length > 0 && open[0][0] < s && offset <= sentence.span[0] + 2) {
        const breaks = sentences
          .slice(open[0][0], s)
          .map((one, i) => endsParagraph(one, sentences[open[0][0] + i + 1]));
        [open, unclosed] = [[], breaks.indexOf(true) === breaks.length - 1 ? (unclosed ?? open[0]) : undefined];
      }
      const latest = opens ? undefined : open.pop();
      if (opens) open.push([s, offset]);
      if (!latest || open.length > 0) continue;
      // They are one quotation only if the last has no speaker of its own. Otherwise the earlier mark was a slip.
      const start = unclosed && offset >= sentence.span[1] - 2 ? unclosed : latest;
      unclosed = undefined;
      const parts = sentences
        .slice(start[0], s + 1)
        .map((one, i): Part => [one, [i === 0 ? start[1] : one.span[0], one === sentence ? offset : one.span[1]]])
        .filter(([, span]) => span[0] < span[1]);
      if (parts.length > 0) quotations.push({ parts, before: sentences[start[0] - 1], after: sentences[s + 1] });
    }
  }
  return quotations;
}

/** The statement that reports a part: its holder stands outside the quotation, and its content reaches in. */
function reporting([sentence, part]: Part): HeldStatement | undefined {
  return sentence.statements.find(
    ({ holder, statement }) =>
      holder && !contains(part, holder.span) && statement.content && overlaps(statement.content, part),
  );
}

/** `"Awful!" Ana Ruiz said.` is cut into two sentences. A quotation that ends in "." is never attributed so. */
function trailing([quoted, part]: Part, after: DocumentSentence | undefined): HeldStatement | undefined {
  const held = after?.statements[0];
  if (!held?.holder || !held.statement.cue || quoted.record.text[part[1] - 1] === ".") return undefined;
  const touches = after?.record === quoted.record && after.span[0] === quoted.span[1];
  const leads = Math.min(held.holder.span[0], held.statement.cue[0]) === after?.span[0];
  return leads && after?.marks.length === 0 && (!held.statement.content || touches) ? held : undefined;
}

/** Who gave a quotation that stands alone: a bare "X said" after it, else the speaker before it, else the one after. */
function neighbouring(last: Part, { before, after }: Quotation): HeldStatement | undefined {
  const next = trailing(last, after);
  if (next && !next.statement.content) return next;
  return before?.statements.find(({ holder }) => holder && holder.mention.kind !== "writer") ?? next;
}

/** Gives the sentences of a long quotation, or of one that stands beside an attributed sentence, to its speaker. */
export function extendQuotations(sentences: DocumentSentence[]): void {
  for (const quotation of [false, true].flatMap((isSingle) => quotationsOf(sentences, isSingle))) {
    const { parts, after } = quotation;
    const [first, last] = [parts[0], parts[parts.length - 1]];
    const standsAlone = first[1][0] <= first[0].span[0] + 2 && last[1][1] >= last[0].span[1] - 2;
    let direct = reporting(first) ?? reporting(last);
    const source = direct ?? (standsAlone ? neighbouring(last, quotation) : undefined);
    if (!source?.holder) continue;
    if (!source.statement.content && after?.record === last[0].record && after.statements.includes(source)) {
      source.statement.content = last[1];
      direct = source;
    }
    let current = direct?.holder?.record === first[0].record ? direct : undefined;
    let currentRecord = current && first[0].record;
    for (const [sentence, part] of parts) {
      if (sentence.record !== currentRecord) {
        const statement = { holder: null, holderText: null, speaker: null, cue: null, content: part };
        current = (direct?.holder?.record === sentence.record ? direct : reporting([sentence, part])) ?? {
          statement,
          holder: source.holder,
        };
        currentRecord = sentence.record;
      }
      const held = current as HeldStatement;
      const content = held.statement.content as Span;
      held.statement.content = [Math.min(content[0], part[0]), Math.max(content[1], part[1])];
      if (!sentence.statements.includes(held)) sentence.statements.unshift(held);
    }
  }
}
