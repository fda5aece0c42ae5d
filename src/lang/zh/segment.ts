import { createRequire } from "node:module";
import type { Jieba } from "@node-rs/jieba";
import { MAX_WORD_UNITS } from "../../text/language.ts";
import type { Lexicon } from "../../text/lexicon.ts";
import type { Tokens } from "../../text/tokens.ts";
import { WordCache, WordClass, type WordTypes } from "../../text/word-types.ts";
import { DEGREE_WORDS } from "./words.ts";

export const HAN = /\p{sc=Han}/u;
const BLANK = /^[\s\p{Cc}\p{Cf}\p{Variation_Selector}]+$/u;
const LINE_BREAK = /[\n\u2028\u2029]/;
const LEADING_DEGREE = new RegExp(`^(?:${DEGREE_WORDS.replaceAll(" ", "|")})(?=.)`);
const MAX_LATIN_WORD = 48;
/** Bounds each call to jieba, whose time grows faster than its input on unbroken runs. */
const PIECE = /.{1,2000}$|.{1,2000}[\p{P}\s]|.{1,2000}/gsuy;

let jieba: Jieba | undefined;

/** jieba's words. They rejoin to a text of the same length, so offsets are running lengths. */
export function cutWords(text: string): string[] {
  if (!jieba) {
    const require = createRequire(import.meta.url);
    jieba = (require("@node-rs/jieba").Jieba as typeof Jieba).withDict(require("@node-rs/jieba/dict").dict);
  }
  const cutter = jieba;
  return text.length <= 2000
    ? cutter.cut(text, true)
    : (text.match(PIECE) ?? []).flatMap((piece) => cutter.cut(piece, true));
}

const WHOLE = 0;
const SPACE = -2;
const NEW_LINE = -3;
const IGNORED = -4;

/** Where to split a word that jieba glued (很|快, 价格|便宜), or what kind of blank it is. */
function firstCut(word: string, lexicon: Lexicon): number {
  if (BLANK.test(word)) return LINE_BREAK.test(word) ? NEW_LINE : /\s/.test(word) ? SPACE : IGNORED;
  if (!HAN.test(word)) return word.length > MAX_LATIN_WORD ? MAX_LATIN_WORD : WHOLE;
  if (word.length > MAX_WORD_UNITS) return [...word].slice(0, MAX_WORD_UNITS / 2).join("").length;
  const isQuality = (rest: string): boolean => {
    const entry = lexicon.get(rest);
    return entry !== undefined && (entry.pos === "a" || (rest.length > 1 && entry.polarity !== 0));
  };
  const own = lexicon.get(word);
  const degree = LEADING_DEGREE.exec(word)?.[0].length ?? 0;
  if (degree > 0 && isQuality(word.slice(degree)) && !(own?.polarity && own.pos === "a" && word[0] !== "很"))
    return degree;
  const isNoun = /^(?:n|vn)$/.test(lexicon.get(word.slice(0, 2))?.pos ?? "");
  return word.length >= 3 && word.length <= 4 && own?.pos !== "i" && isNoun && isQuality(word.slice(2)) ? 2 : WHOLE;
}

export function segmenter(lexicon: Lexicon): (text: string, tokens: Tokens) => void {
  const caches = new WeakMap<WordTypes, WordCache>();
  return (text, tokens) => {
    const words = tokens.words;
    const cuts = caches.getOrInsertComputed(
      words,
      () => new WordCache(words, (word) => firstCut(words.texts[word], lexicon)),
    );
    let start = 0;
    let afterTerminal = false;
    for (const piece of cutWords(text)) {
      const end = start + piece.length;
      while (start < end) {
        let word = words.idOf(text, start, end);
        const cut = cuts.get(word);
        const stop = cut > 0 ? start + cut : end;
        if (cut > 0) word = words.idOf(text, start, stop);
        if (cut === NEW_LINE) tokens.endSentence();
        else if (cut >= 0 || (cut === SPACE && separatesClauses(text, start, stop, tokens))) {
          const classes = words.classes[word];
          const trails: boolean =
            (classes & (WordClass.terminal | WordClass.closer)) !== 0 ||
            ((classes & WordClass.quote) !== 0 && "”」』’".includes(text[start]));
          if (afterTerminal && !trails) tokens.endSentence();
          afterTerminal = (classes & WordClass.terminal) !== 0 || (afterTerminal && trails);
          tokens.push(word, start, stop);
        }
        start = stop;
      }
    }
  };
}

/** A blank between two Chinese words does the work of a comma. */
function separatesClauses(text: string, start: number, end: number, tokens: Tokens): boolean {
  const last = tokens.count - 1;
  if (last < tokens.bounds[tokens.sentenceCount] || tokens.end[last] !== start) return false;
  return HAN.test(text[start - 1]) && /^[ \u3000\u00a0\t]*\p{sc=Han}/u.test(text.slice(end, end + 12));
}
