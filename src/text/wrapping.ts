import { INVISIBLE, type Rewritten, rewrite } from "./rewrite.ts";

const NARROWEST = 24;
const WIDEST = 120;
/** A line counts as full if the next word would take it past this share of the widest line. Chinese breaks anywhere. */
const FULL = { words: 0.8, characters: 0.97 };
const LINES_LOOKED_AT = 200;
const ENDS_SENTENCE = /[.!?…。！？]["'”’」』)）*_]*$/;
/** Prose has one of these every few lines; a list of remarks without final stops has not. */
const SENTENCE_START = /[.!?]["”]?\s+["“]?\p{Lu}|[。！？]\p{sc=Han}/gu;
const LINES_PER_SENTENCE = 8;
const WIDE = "[\\u2e80-\\ua4cf\\uff00-\\uff60]";
const WIDE_CHARACTERS = new RegExp(WIDE, "g");
/** A line break inside a paragraph; not the one after a heading or before an item of a list. */
const SOFT_BREAK = "[ \\t]{0,9}\\r?\\n(?<!(?:^|\\n)#[^\\n]{0,120}\\n)[ \\t]{0,40}(?![-*•#]+ |\\d+[.)] )";
const BETWEEN_WIDE = new RegExp(`(?<=${WIDE})${SOFT_BREAK}(?=${WIDE})`, "g");
const BETWEEN_WORDS = new RegExp(`(?<=\\S)${SOFT_BREAK}(?=\\S)`, "g");

/** In columns, of which a Chinese character takes two. */
export function widthOf(text: string): number {
  return text.length + (text.match(WIDE_CHARACTERS)?.length ?? 0);
}

/** Whether a text's lines were broken at a fixed width, rather than where a remark ends. */
export function isHardWrapped(text: string): boolean {
  const lines = text.split("\n", LINES_LOOKED_AT).map((line) => line.trimEnd());
  if (lines.length < 3 || lines.some((line) => line.length > WIDEST)) return false;
  const widest = Math.max(...lines.map(widthOf));
  const breaks = lines.slice(1).flatMap((next, i) => (/\p{L}/u.test(lines[i]) && /\p{L}/u.test(next) ? [i] : []));
  const midSentence = breaks.filter((i) => {
    const word = /^\s*([!-~]+)/.exec(lines[i + 1])?.[1];
    const isFull = widthOf(lines[i]) + (word?.length ?? 2) >= widest * (word ? FULL.words : FULL.characters);
    return isFull && !ENDS_SENTENCE.test(lines[i]);
  });
  const runOn = midSentence.filter((i) => /^\s*[\p{Ll}\p{sc=Han}]/u.test(lines[i + 1]));
  // Without letter case to go by, two Chinese remarks of one length could be chance.
  const least = runOn.some((i) => /^\s*\p{Ll}/u.test(lines[i + 1])) ? 2 : 3;
  return (
    widest >= NARROWEST &&
    midSentence.length >= Math.max(least, 0.6 * breaks.length) &&
    runOn.length >= midSentence.length / 2 &&
    !/^\P{L}*\p{Ll}/u.test(text) &&
    (lines.join("\n").match(SENTENCE_START)?.length ?? 0) >= midSentence.length / LINES_PER_SENTENCE
  );
}

/** Joins the lines of each paragraph. In Chinese a space would end a clause. */
export function unwrap(text: Rewritten): Rewritten {
  return rewrite(
    rewrite(text, BETWEEN_WIDE, () => INVISIBLE),
    BETWEEN_WORDS,
    () => " ",
  );
}
