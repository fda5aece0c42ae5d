import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FUZZ } from "../../test/helpers.ts";
import { Engine } from "../jobs/engine.ts";
import { RELATIONS } from "../syntax/parser.ts";
import { TAGS } from "../text/tags.ts";
import { MAX_SENTENCE_TOKENS } from "../text/tokens.ts";
import { detectLanguage } from "./index.ts";

const engine = new Engine();
const each = (tokens, value) => Array.from({ length: tokens.count }, (_, i) => value(i));
const wordsOf = (lang, text) => {
  const tokens = engine.pipeline(lang).read(text);
  return each(tokens, (i) => text.slice(tokens.start[i], tokens.end[i]));
};
const sentencesOf = (lang, text) => {
  const tokens = engine.pipeline(lang).read(text);
  return Array.from({ length: tokens.sentenceCount }, (_, s) => text.slice(...tokens.sentenceSpan(s)));
};
const pieces = [
  "The screen",
  " is great",
  "n't",
  "&amp;",
  "&#x1F600;",
  "<br>",
  "<b>",
  "http://a.b/c",
  "😀",
  "\ud800",
  "螢幕",
  "很好",
  "𠮷",
  "ＡＢ１",
  "。",
  ". ",
  "\n",
  '"',
  " she said ",
];
const anyText = fc
  .array(fc.oneof(fc.string({ unit: "binary", maxLength: 4 }), fc.constantFrom(...pieces)), { maxLength: 25 })
  .map((parts) => parts.join(""));

describe.each(["en", "zh"])("%s", (lang) => {
  test("tokens are in order, and every span slices to its words", { timeout: 0 }, async () => {
    const forced = new Engine({ lang });
    await fc.assert(
      fc.property(anyText, (text) => {
        const tokens = engine.pipeline(lang).read(text);
        for (let i = 0; i < tokens.count; i++)
          expect(
            (tokens.end[i - 1] ?? 0) <= tokens.start[i] &&
              tokens.start[i] < tokens.end[i] &&
              tokens.end[i] <= text.length,
          ).toBe(true);
        if (!/[<&@]|:\/\/|[\x80-\xbf]/.test(text))
          expect(wordsOf(lang, text).join("").replace(/\P{L}/gu, "")).toBe(text.replace(/\P{L}/gu, ""));
        const [{ opinions, statements }] = forced.extract([{ id: 1, text }]);
        for (const found of [...opinions, ...statements]) {
          for (const role of ["target", "expression", "holder"].filter((name) => found[name])) {
            expect(found[`${role}Text`]).toBe(text.slice(...found[role]));
            expect(found[`${role}Text`]).not.toBe("");
          }
        }
      }),
      FUZZ,
    );
  });

  test.each(["a", "好", "1", "<a ", "&a", "😀", "a@", "no "])(
    "a long run of %s is read to its end in bounded sentences",
    (unit) => {
      const text = `${unit.repeat(200_000 / unit.length)}!`;
      const tokens = engine.pipeline(lang).read(text);
      expect(tokens.end[tokens.count - 1]).toBe(text.length);
      expect(Math.max(...tokens.bounds.slice(1).map((end, s) => end - tokens.bounds[s]))).toBeLessThanOrEqual(
        MAX_SENTENCE_TOKENS,
      );
    },
  );
});

test("English words and sentences", () => {
  expect(wordsOf("en", "I don&#39;t like <b>it</b>, dont buy at http://x.io/bad 👍🏽")).toEqual([
    "I",
    "do",
    "n&#39;t",
    "like",
    "it",
    ",",
    "do",
    "nt",
    "buy",
    "at",
    "http://x.io/bad",
    "👍🏽",
  ]);
  expect(sentencesOf("en", 'Dr. Lee paid $3.50.it smelled.That was "bad." ok<br>Next line')).toEqual([
    "Dr. Lee paid $3.50.",
    "it smelled.",
    'That was "bad."',
    "ok",
    "Next line",
  ]);
});

test.each(["Great Battery Life, Poor Screen", "great battery life, poor screen", "GREAT BATTERY LIFE, POOR SCREEN"])(
  "tags hold up on %s",
  (text) => {
    const tokens = engine.pipeline("en").read(text);
    expect(each(tokens, (i) => TAGS[tokens.tag[i]].replace("PROPN", "NOUN"))).toEqual([
      "ADJ",
      "NOUN",
      "NOUN",
      "PUNCT",
      "ADJ",
      "NOUN",
    ]);
  },
);

test("the parser gives a labelled tree", () => {
  const pipeline = engine.pipeline("en");
  pipeline.read("The staff served fresh bread.");
  const { heads, relations } = pipeline.parse(0);
  expect([...heads.subarray(0, 6)].map((head, i) => `${RELATIONS[relations[i]]} ${head}`)).toEqual([
    "det 1",
    "nsubj 2",
    "root -1",
    "amod 4",
    "obj 2",
    "punct 2",
  ]);
});

test("Chinese words that jieba glues are split, and opinion words are adjectives", () => {
  expect(wordsOf("zh", "送貨很快 價格便宜")).toEqual(["送貨", "很", "快", " ", "價格", "便宜"]);
  const tokens = engine.pipeline("zh").read("牛肉很好吃");
  expect(TAGS[tokens.tag[2]]).toBe("ADJ");
});

test.each([
  ["Nice room", "en"],
  ["", "en"],
  ["iPhone 15 Pro很好用", "zh"],
  ["The 麻婆豆腐 was great and the tea was too", "en"],
  ["La habitación es muy bonita", "und"],
  ["Das Zimmer ist sehr klein", "und"],
  ["とても良いホテルでした", "und"],
  ["Очень хороший отель", "und"],
])("%s is %s", (text, lang) => expect(detectLanguage(text)).toBe(lang));
