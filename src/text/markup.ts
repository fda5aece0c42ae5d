import { createRequire } from "node:module";
import { type Rewritten, rewrite } from "./rewrite.ts";

/** Stands for a whole URL or e-mail address, whose words carry no opinion. */
export const LINK = "\ufffc";
/** Stands for an inline tag: it separates words without being a space. */
export const INVISIBLE = "\u200b";

const MAY_HOLD_MARKUP = /[<&@€\u0080-\u00bf]|:\/\/|www\./i;
const TAG_NAMES =
  "a|abbr|article|b|big|blockquote|body|br|center|cite|code|div|em|figure|font|h[1-6]|head|hr|html|i|iframe|img|input|" +
  "li|link|main|nav|header|footer|mark|meta|ol|p|pre|s|script|section|small|span|strike|strong|style|sub|sup|table|tbody|td|th|title|tr|u|ul|video";
const TAG = new RegExp(`</?(?:${TAG_NAMES})(?:\\s+[\\w-]+\\s*=[^<>]{0,2000}|\\s*/?)>`, "gi");
/** Scripts, styles and comments hold no prose. */
const CODE = /<(?:script|style)\b[^<>]{0,500}>[^<]*<\/(?:script|style)>|<!--[^<>]*-->|<!doctype[^<>]*>/gi;
const BLOCK_TAG = /^<\/?(?:blockquote|br|div|h[1-6r]|li|p|td|title|tr)\b/i;
const ENTITY = /&(?:amp;)?#?\w{1,31};/g;
const ADDRESS = /(?:https?:\/\/|\bwww\.)[!#-;=?-~]*[\w/=#]|\b[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z]{2,24})+/gi;
/** UTF-8 that was once read as Latin-1, as scrapers leave curly quotes and accents. */
const TWICE_ENCODED = /[\u00c2\u00c3][\u0080-\u00bf]|\u00e2[\u0080-\u00bf]{2}/g;

/** The same through Windows-1252, by the third character: "â€™" was an apostrophe. */
const WINDOWS_MARKS: Record<string, string> = {
  "™": "’",
  "˜": "‘",
  œ: "“",
  "\u009d": "”",
  "“": "–",
  "”": "—",
  "¦": "…",
};
const WINDOWS_MARK = new RegExp(`â€[${Object.keys(WINDOWS_MARKS).join("")}]`, "g");
/** All of a Markdown link but its words. */
const MARKDOWN_LINK = /\[(?=[^[\]\n]{1,200}\]\(http)|\]\(https?:[^\s()]{1,2000}\)/g;

let entities: typeof import("entities/decode") | undefined;

function decodeEntity(entity: string): string {
  // Loaded on demand: most texts have no entities, and start-up time counts.
  entities ??= createRequire(import.meta.url)("entities/decode") as typeof import("entities/decode");
  const decoded = entities.decodeHTMLStrict(entity.replace(/^&amp;(?=.)/, "&"));
  return [...decoded].length === 1 ? decoded : entity;
}

/** Hides tags and addresses and decodes entities, keeping the way back to the original offsets. */
export function stripMarkup(text: string): Rewritten {
  let clean: Rewritten = { text, origin: null };
  if (!MAY_HOLD_MARKUP.test(text)) return clean;
  clean = rewrite(clean, TWICE_ENCODED, (bytes) => Buffer.from(bytes, "latin1").toString());
  clean = rewrite(clean, WINDOWS_MARK, (mark) => WINDOWS_MARKS[mark[2]]);
  clean = rewrite(clean, MARKDOWN_LINK, () => INVISIBLE);
  clean = rewrite(clean, ENTITY, decodeEntity);
  clean = rewrite(clean, CODE, () => INVISIBLE);
  clean = rewrite(clean, TAG, (tag) => (BLOCK_TAG.test(tag) ? "\u2029" : INVISIBLE));
  return rewrite(clean, ADDRESS, () => LINK);
}
