import type { Tokens } from "../../text/tokens.ts";
import { hashStep, WordClass } from "../../text/word-types.ts";
import { ABBREVIATIONS, NEGATED_STEMS } from "./words.ts";

const MAX_WORD = 48;
const LETTER = "[\\p{L}\\p{N}\\p{M}]";
const WORD_END = `(?!${LETTER})`;
const APOSTROPHE = "['’`´]";
/** Words as the English Web Treebank cuts them. The first alternative that matches wins. */
const TOKEN = new RegExp(
  [
    `(?:${ABBREVIATIONS.replaceAll(" ", "|")})\\.(?!\\.)`,
    `(?:[a-z]\\.){2,6}(?![a-z]{2})`,
    `[a-z]{2,6}(?=n ?${APOSTROPHE}t${WORD_END})`,
    `(?:${NEGATED_STEMS.replaceAll(" ", "|")})(?=nt${WORD_END})`,
    `can(?=not${WORD_END})`,
    `n ?${APOSTROPHE}t${WORD_END}`,
    `${APOSTROPHE}(?:s|m|d|re|ve|ll)${WORD_END}`,
    `[a-z\\d]{1,40}\\.(?:com|org|net|gov|edu|co\\.uk)${WORD_END}`,
    `\\d{1,12}(?:[.,:/]\\d{1,12}){1,6}`,
    `[odl]${APOSTROPHE}[a-z]{3,30}`,
    `[a-z]{1,2}&[a-z]{1,2}${WORD_END}`,
    `${LETTER}{1,${MAX_WORD}}`,
    `[:;]-?[()dp]${WORD_END}`,
    "[.!?…]{1,48}|-{2,48}|[*=_~+$]{2,48}|``|''",
    "\\p{Extended_Pictographic}(?:[\\ufe0f\\p{Emoji_Modifier}]|\\u200d\\p{Extended_Pictographic}){0,12}",
    "[^]",
  ].join("|"),
  "iuy",
);
const BLANK = /[\s\p{Cc}\p{Cf}]/u;
const SPACE = 32;
const FULL_STOP = 46;

function isLetter(code: number): boolean {
  return ((code | 32) - 97) >>> 0 < 26;
}

function isUpper(code: number): boolean {
  return (code - 65) >>> 0 < 26;
}

/** `, . ! ?`: most words are followed by a space, or by one of these and a space. */
function isPlainPunctuation(code: number): boolean {
  return code === 44 || code === FULL_STOP || code === 33 || code === 63;
}

function codeAt(text: string, at: number): number {
  return at < text.length ? text.charCodeAt(at) : SPACE;
}

/** "J. Smith", but not "plan B. It" or "so do I." */
function isInitial(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  if (!isUpper(code) || code === 73 || codeAt(text, at + 1) !== FULL_STOP) return false;
  return /^ (?!(?:The|It|We|This|They|But|And|My|He|She)\b)[A-Z][a-z.]/.test(text.slice(at + 2, at + 9));
}

/** Whether a token continues the sentence although a full stop, "!" or "?" came before it. */
function continuesAfterTerminal(text: string, tokens: Tokens, word: number, start: number): boolean {
  const classes = tokens.words.classes[word];
  const last = tokens.count - 1;
  if (classes & (WordClass.terminal | WordClass.closer) || text.charCodeAt(start) === 44) return true;
  if (classes & WordClass.quote) return start === tokens.end[last] || /^(?:”|''|.$)/.test(text.slice(start, start + 2));
  // "Is it over?" she asked.
  return (
    tokens.is(last, WordClass.quote) &&
    !tokens.is(last - 1, WordClass.quote) &&
    text.charCodeAt(start) >= 97 &&
    isLetter(text.charCodeAt(start)) &&
    tokens.norm(last - 1) !== "."
  );
}

export function segment(text: string, tokens: Tokens): void {
  const words = tokens.words;
  let afterTerminal = false;
  let afterEllipsis = false;
  let lineBreaks = 0;
  for (let start = 0; start < text.length;) {
    const code = text.charCodeAt(start);
    if (code <= SPACE || (code >= 127 && BLANK.test(text[start]))) {
      if (code !== SPACE) lineBreaks += code === 0x2029 ? 2 : code === 10 || code === 0x2028 ? 1 : 0;
      start++;
      continue;
    }
    let end = start;
    let word = -1;
    let hash = 0;
    let next = code;
    while (isLetter(next) && end - start < MAX_WORD) {
      hash = hashStep(hash, next);
      next = codeAt(text, ++end);
    }
    if (end > start) {
      const plain =
        next === SPACE
          ? codeAt(text, end + 1) !== 39 && codeAt(text, end + 1) !== 0x2019
          : isPlainPunctuation(next) && codeAt(text, end + 1) === SPACE;
      if (plain) word = words.idByHash(hash, text, start, end);
      if (plain && words.classes[word] & WordClass.irregular && (next === FULL_STOP || end - start > 3)) word = -1;
    } else if (isPlainPunctuation(code) && codeAt(text, start + 1) === SPACE) {
      word = words.idByHash(hashStep(0, code), text, start, ++end);
    }
    if (word < 0) {
      TOKEN.lastIndex = start;
      TOKEN.test(text);
      end = isInitial(text, start) && TOKEN.lastIndex === start + 1 ? start + 2 : TOKEN.lastIndex;
      word = words.idOf(text, start, end);
    }

    // A single line break before a lower-case word is taken for hard wrapping.
    if (lineBreaks > 1 || (lineBreaks === 1 && (afterTerminal || code < 97 || !isLetter(code)))) {
      tokens.endSentence();
      afterTerminal = false;
    } else if (afterTerminal ? !continuesAfterTerminal(text, tokens, word, start) : afterEllipsis && isUpper(code)) {
      tokens.endSentence();
      afterTerminal = false;
    }
    const classes = words.classes[word];
    afterTerminal =
      (classes & WordClass.terminal) !== 0 || (afterTerminal && (classes & (WordClass.quote | WordClass.closer)) !== 0);
    afterEllipsis = (classes & WordClass.clauseBreak) !== 0 && words.norms[word] === "...";
    lineBreaks = 0;
    tokens.push(word, start, end);
    start = end;
  }
}
