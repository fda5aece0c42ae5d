import { contains, overlaps, type Span } from "../text/record.ts";
import type { Tokens } from "../text/tokens.ts";
import { WordClass } from "../text/word-types.ts";
import type { DocumentSentence, HeldStatement, QuoteMark } from "./document.ts";

/** A mark that stays open longer is taken for a slip, so that it cannot swallow the article. */
const MAX_QUOTE_SENTENCES = 12;

/** The double quotation marks of a sentence. Single ones are mostly apostrophes or nested, and are passed over. */
export function quoteMarks(tokens: Tokens, from: number, to: number): QuoteMark[] {
  const marks: QuoteMark[] = [];
  for (let i = from; i < to; i++) {
    if (!tokens.is(i, WordClass.quote) || tokens.norm(i) !== '"') continue;
    const mark = tokens.words.texts[tokens.word[i]];
    const follows = tokens.isGlued(i) && !/[(:]/.test(tokens.norm(i - 1));
    const leads = i + 1 < to && tokens.isGlued(i + 1);
    // A straight mark after a small number is an inch, unless this same sentence opened a quotation.
    if (mark === '"' && follows && /^\d{1,3}(?:\.\d+)?$/.test(tokens.norm(i - 1)) && !marks.at(-1)?.opens) continue;
    const opens = /[“「«„`]/.test(mark) || (mark === '"' && !follows && (leads || i === from));
    marks.push({ offset: opens ? tokens.end[i] : tokens.start[i], opens });
  }
  return marks;
}

interface Quotation {
  /** The sentences that it touches, each with its part of the quotation. */
  parts: [sentence: DocumentSentence, span: Span][];
  before: DocumentSentence | undefined;
}

function quotationsOf(sentences: DocumentSentence[]): Quotation[] {
  const quotations: Quotation[] = [];
  let open: [sentence: number, offset: number][] = [];
  for (const [s, sentence] of sentences.entries()) {
    if (open.length > 0 && s - open[0][0] >= MAX_QUOTE_SENTENCES) open = [];
    for (const { offset, opens } of sentence.marks) {
      // A mark that opens a later sentence starts afresh; the earlier one was never closed.
      if (opens && open.length > 0 && open[0][0] < s && offset <= sentence.span[0] + 2) open = [];
      const start = opens ? undefined : open.pop();
      if (opens) open.push([s, offset]);
      if (!start || open.length > 0) continue;
      const parts = sentences
        .slice(start[0], s + 1)
        .map((one, i): [DocumentSentence, Span] => [
          one,
          [i === 0 ? start[1] : one.span[0], one === sentence ? offset : one.span[1]],
        ]);
      quotations.push({ parts: parts.filter(([, span]) => span[0] < span[1]), before: sentences[start[0] - 1] });
    }
  }
  return quotations.filter(({ parts }) => parts.length > 0);
}

/** The statement that reports a part: its holder stands outside the quotation, and its content reaches in. */
function reporting([sentence, part]: [DocumentSentence, Span]): HeldStatement | undefined {
  return sentence.statements.find(
    ({ holder, statement }) =>
      holder && !contains(part, holder.span) && statement.content && overlaps(statement.content, part),
  );
}

/** Gives the sentences of a long quotation, or of one that follows an attributed sentence, to its speaker. */
export function extendQuotations(sentences: DocumentSentence[]): void {
  for (const { parts, before } of quotationsOf(sentences)) {
    const [first, last] = [parts[0], parts[parts.length - 1]];
    const standsAlone = first[1][0] <= first[0].span[0] + 2 && last[1][1] >= last[0].span[1] - 2;
    const direct = reporting(first) ?? reporting(last);
    const source =
      direct ??
      (standsAlone ? before?.statements.find(({ holder }) => holder && holder.mention.kind !== "writer") : undefined);
    if (!source?.holder) continue;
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
