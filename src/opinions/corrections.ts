/** Rules for what the opinion network meets too seldom in training to learn. */
import type { Language } from "../text/language.ts";
import { contains, POLARITIES, type Span } from "../text/record.ts";
import { WHOLE } from "../text/scales.ts";
import { AUX, DET, NOUN, PRON, PROPN } from "../text/tags.ts";
import type { Tokens } from "../text/tokens.ts";
import { WordClass } from "../text/word-types.ts";
import type { Frame } from "./frame-finder.ts";

const CONDITION_REACH = 6;
const STARTS_SUBJECT = [DET, PRON, NOUN, PROPN];

/** Praise just inside a condition is only supposed. Blame there is mostly a wish or a warning, and stands. */
function isSupposed({ anchor, label }: Frame, tokens: Tokens, from: number): boolean {
  if (!anchor || POLARITIES[label] !== "positive") return false;
  const at = tokens.tokenAt(anchor[0]);
  for (let i = at - 1; i >= Math.max(from, at - CONDITION_REACH) && !tokens.is(i, WordClass.clauseBreak); i--) {
    if (tokens.is(i, WordClass.condition)) return i === from || tokens.is(i - 1, WordClass.clauseBreak);
  }
  return false;
}

/** "Is it good?" asserts nothing, but "Isn't it good?" does. A question mark alone is often a mangled emoji. */
function isOpenQuestion({ subject, anchor }: Frame, tokens: Tokens, from: number, to: number): boolean {
  if (tokens.tag[from] !== AUX || tokens.norm(to - 1) !== "?" || !STARTS_SUBJECT.includes(tokens.tag[from + 1]))
    return false;
  // In "Did I mention that it is good?" the question is about something else.
  if (tokens.tokenAt(((subject ?? anchor) as Span)[0]) > from + 2) return false;
  for (let i = from; i < to; i++) if (tokens.is(i, WordClass.negator | WordClass.clauseBreak)) return false;
  return true;
}

/** "He denied that it was bad": that is neither his view nor the writer's. */
function isDenied({ anchor }: Frame, statements: Frame[], tokens: Tokens): boolean {
  return statements.some(
    ({ anchor: cue, subject: content }) =>
      anchor && cue && content && contains(content, anchor) && tokens.is(tokens.tokenAt(cue[1] - 1), WordClass.denial),
  );
}

/** Whether the sentence of tokens `from` up to `to` gives an opinion as somebody's. */
export function isAsserted(frame: Frame, statements: Frame[], tokens: Tokens, from: number, to: number): boolean {
  return (
    !isSupposed(frame, tokens, from) && !isOpenQuestion(frame, tokens, from, to) && !isDenied(frame, statements, tokens)
  );
}

/** Whether a plain "high price" or "not long battery life" is praise, by the language's scales; undefined if they do not tell. */
function praisesByScale(
  { anchor, subject }: Frame,
  tokens: Tokens,
  from: number,
  language: Language,
): boolean | undefined {
  if (!anchor || !subject) return undefined;
  const last = tokens.tokenAt(anchor[1] - 1);
  const things = language.scales.get(tokens.norm(last));
  if (!things) return undefined;
  const [start, end] = tokens.covering(subject);
  let phrase = language.lemma(tokens.norm(end - 1), NOUN);
  let isPraise = things.get(phrase);
  for (let i = end - 2; i >= start; i--) {
    phrase = tokens.norm(i) + language.separator + phrase;
    isPraise = things.get(phrase) ?? isPraise;
  }
  isPraise ??= things.get(WHOLE + phrase);
  // "Too large", a wish or a negator further off may turn the pair either way, which the network knows better.
  for (let i = last - 1; i >= from && isPraise !== undefined; i--) {
    if (tokens.is(i, WordClass.clauseBreak)) return i < start ? isPraise : undefined;
    const isOwn = tokens.start[i] >= anchor[0];
    if (isOwn && tokens.is(i, WordClass.negator) && !tokens.is(i, WordClass.hedge)) isPraise = !isPraise;
    else if (isOwn && tokens.is(i, WordClass.degree) && i > from && tokens.is(i - 1, WordClass.negator)) continue;
    else if (tokens.is(i, WordClass.hedge | WordClass.negator)) return undefined;
    else if (isOwn && tokens.tag[i] !== AUX && !tokens.is(i, WordClass.degree)) return undefined;
  }
  return isPraise;
}

/** Gives polarities by the scales, unless another word on the same target bears the network out: "nice and small". */
export function settleScales(frames: Frame[], tokens: Tokens, from: number, language: Language): void {
  for (const frame of frames) {
    const isPraise = praisesByScale(frame, tokens, from, language);
    const agrees = (other: Frame): boolean =>
      other !== frame && other.subject?.[0] === frame.subject?.[0] && other.label === frame.label;
    if (isPraise !== undefined && !frames.some(agrees))
      frame.label = POLARITIES.indexOf(isPraise ? "positive" : "negative");
  }
}
