import { FUNCTION_WORDS } from "./en/words.ts";

/** The code of a language that Doxa does not read. */
export const UNKNOWN_LANGUAGE = "und";

const SAMPLE = 400;
/** Frequent words of other languages in Latin script that English does not use. */
const FOREIGN_WORDS = new RegExp(
  `(?<![^\\s'’"(])(?:${(
    "muy que pero una es está bueno buena bien para por habitación und nicht sehr ist das ein eine der ich mit aber auch " +
      "très est pas une nous avec pour mais dans qui c'est était não muito foi uma com bom molto che non è sono della il " +
      "het een niet zijn och inte är og ikke nie jest się bardzo çok bir yang dan tidak sangat không và rất"
  ).replaceAll(" ", "|")})(?![^\\s,.!?])`,
  "gi",
);

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

export function detectLanguage(text: string): string {
  if (/[\u0370-\u1dff\u2e80-\ud7ff\ud840-\ud8bf]/.test(text)) {
    const sample = text.slice(0, 10 * SAMPLE);
    const han = sample.length - sample.replace(/\p{sc=Han}+/gu, "").length;
    const latinWords = count(sample, /[a-z]+/gi);
    if (
      latinWords === 0 &&
      han > 0 &&
      !/[\u0370-\u1dff\u3040-\u31ff\ua000-\ud7ff\ufb00-\ufeff\uff66-\uffdc]/.test(sample)
    )
      return "zh";
    const other = count(sample, /[^\P{L}\p{sc=Han}\p{sc=Latin}\p{sc=Common}]/gu);
    // Emoticons borrow a few letters from anywhere; Japanese has about as much kana as Han.
    if (other > 1 && other > 0.3 * han + latinWords) return UNKNOWN_LANGUAGE;
    if (han > 0 && han > latinWords / 2 + 2 * count(sample, FUNCTION_WORDS) - 1) return "zh";
  }
  const sample = text.slice(0, SAMPLE);
  const english = count(sample.slice(0, 100), FUNCTION_WORDS);
  return english < 3 && count(sample, FOREIGN_WORDS) > count(sample, FUNCTION_WORDS) + (english > 0 ? 1 : 0)
    ? UNKNOWN_LANGUAGE
    : "en";
}
