import { createRequire } from "node:module";
import { INVISIBLE, type Rewritten, rewrite } from "./rewrite.ts";
import { isHardWrapped, unwrap } from "./wrapping.ts";

/** Stands for a whole URL or e-mail address, whose words carry no opinion. */
export const LINK = "\ufffc";

const MAY_HOLD_MARKUP = /[<>&@€*_`Õ\u0080-\u00bf]|^---|:\/\/|www\./i;
const TAG_NAMES =
  "a|abbr|article|b|big|blockquote|body|br|center|cite|code|div|em|figure|font|h[1-6]|head|hr|html|i|iframe|img|input|" +
  "li|link|main|nav|header|footer|mark|meta|ol|p|pre|s|script|section|small|span|strike|strong|style|sub|sup|table|tbody|td|th|title|tr|u|ul|video";
const TAG = new RegExp(`</?(?:${TAG_NAMES})(?:\\s+[\\w-]+\\s*=[^<>]{0,2000}|\\s*/?)>`, "gi");
/** In a whole page, whatever looks like a tag is one, and a line break is a space. */
const PAGE = /^\s*(?:<[?!][^<>]{0,2000}>\s*){0,5}<(?:!doctype html|html)\b/i;
const ANY_TAG = /<\/?[a-z][^<>]{0,20000}>/gi;
/** Code, comments and a page's furniture hold no prose. Each search stops at the next opening, which keeps it linear. */
const NOT_PROSE = new RegExp(
  [
    ...["script", "style", "svg", "noscript", "nav", "footer"].map(
      (name) => `<${name}\\b[^<>]{0,2000}>(?:(?!<${name}\\b)[^])*?</${name}>`,
    ),
    "<!--(?:(?!<!--)[^])*?-->|<(?:!doctype|\\?xml)[^<>]*>",
  ].join("|"),
  "gi",
);
const BLOCK_TAG =
  /^<\/?(?:article|aside|blockquote|br|button|d[dt]|div|figcaption|h[1-6r]|header|li|p|section|td|title|tr)\b/i;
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
/** Front matter, and code between fences. */
const MARKDOWN_CODE =
  /^---(?=(?:[^\n]*\n){1,30}(?:title|date|layout|author):).{0,5000}?\n---(?=\r?\n)|(?<=^|\n)```.*?\n```/gs;
const QUOTED_LINE = /^(?:> ?)+/gm;
const EMPHASIS = /(?<![\w*])[*_]{1,3}[^\s*_][^*_]{0,300}(?<!\s)[*_]{1,3}(?![\w*])/g;
/** Mac Roman's apostrophe, read as Windows-1252. */
const MAC_APOSTROPHE = /(?<=[a-z])Õ(?=(?:[tsmd]|ll|[rv]e)\b)/g;

let entities: typeof import("entities/decode") | undefined;

function decodeEntity(entity: string): string {
  // Loaded on demand: most texts have no entities, and start-up time counts.
  entities ??= createRequire(import.meta.url)("entities/decode") as typeof import("entities/decode");
  const decoded = entities.decodeHTMLStrict(entity.replace(/^&amp;(?=.)/, "&"));
  return [...decoded].length === 1 ? decoded : entity;
}

function hideMarkup(text: string): Rewritten {
  let clean: Rewritten = { text, origin: null };
  clean = rewrite(clean, TWICE_ENCODED, (bytes) => Buffer.from(bytes, "latin1").toString());
  clean = rewrite(clean, WINDOWS_MARK, (mark) => WINDOWS_MARKS[mark[2]]);
  clean = rewrite(clean, MAC_APOSTROPHE, () => "’");
  clean = rewrite(clean, MARKDOWN_CODE, () => INVISIBLE);
  clean = rewrite(clean, MARKDOWN_LINK, () => INVISIBLE);
  clean = rewrite(clean, QUOTED_LINE, (marks) => " ".repeat(marks.length));
  clean = rewrite(clean, ENTITY, decodeEntity);
  clean = rewrite(clean, NOT_PROSE, () => INVISIBLE);
  clean = rewrite(clean, PAGE.test(text) ? ANY_TAG : TAG, (tag) => (BLOCK_TAG.test(tag) ? "\u2029" : INVISIBLE));
  clean = rewrite(clean, ADDRESS, () => LINK);
  return rewrite(clean, EMPHASIS, (words) => words.replace(/[*_]/g, INVISIBLE));
}

/** Hides tags, addresses and hard wrapping, and decodes entities, keeping the way back to the original offsets. */
export function stripMarkup(text: string): Rewritten {
  const clean = MAY_HOLD_MARKUP.test(text) ? hideMarkup(text) : { text, origin: null };
  return text.includes("\n") && (PAGE.test(text) || isHardWrapped(clean.text)) ? unwrap(clean) : clean;
}

/** A few words, such as a name, as a reader sees them. */
export function plainWords(text: string): string {
  return stripMarkup(text).text.replaceAll(INVISIBLE, "").replace(/\s+/g, " ");
}
