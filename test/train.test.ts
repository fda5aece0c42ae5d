import { cpSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluate, evaluateTargets, extract, train } from "../src/index.ts";
import { doxa, ROOT, scratch, toJsonLines } from "./helpers.ts";

const file = scratch();
const nouns = "cake soup table engine garden letter window bridge song coat lamp road".split(" ");
/** In this made-up domain, "blue" is praise and "round" is blame. */
const records = nouns.flatMap((noun) => [
  ...[
    ["blue", "positive"],
    ["round", "negative"],
  ].map(([word, polarity]) => ({
    id: `${noun}-${word}`,
    text: `The ${noun} is ${word}.`,
    opinions: [
      { target: [4, 4 + noun.length], expression: [8 + noun.length, 8 + noun.length + word.length], polarity },
    ],
  })),
  { id: noun, text: `We saw the ${noun} today.`, opinions: [] },
]);
const bytesOf = (folder, name) => readFileSync(`${folder}/en/${name}.bin`);

test.each([[[]], [["--from-scratch"]]])(
  "train %j learns a new domain, and leaves unlabelled parts as shipped",
  (flags) => {
    const model = file(`model${flags.length}`);
    expect(doxa(["train", file("labels.jsonl", toJsonLines(records)), "--out", model, ...flags]).status).toBe(0);
    expect(extract("The chair is round.", { model }).opinions).toMatchObject([
      { targetText: "chair", expressionText: "round", polarity: "negative" },
    ]);
    expect(bytesOf(model, "statements").equals(bytesOf(`${ROOT}/models`, "statements"))).toBe(true);
  },
);

test("targets without expressions teach targets alone", async () => {
  const lone = records.map((record) => ({
    ...record,
    opinions: record.opinions.map(({ target, polarity }) => ({ target, polarity })),
  }));
  await train(lone, { out: file("lone") });
  expect(extract("The chair is round.", { model: file("lone") }).opinions.map((o) => o.targetText)).toEqual(["chair"]);
});

test("sentence labels teach `opinionated` and leave the opinions alone", async () => {
  await train(
    records.map(({ id, text }) => ({ id, text, opinionated: text.startsWith("We") })),
    { out: file("judge") },
  );
  expect(
    ["We saw the chair today.", "The chair is round."].map(
      (text) => extract(text, { model: file("judge") }).opinionated,
    ),
  ).toEqual([true, false]);
  expect(extract("The food is great.", { model: file("judge") }).opinions).toEqual(
    extract("The food is great.").opinions,
  );
});

test("postech learns from sentence labels and holder spans", async () => {
  const people = ["Anna", "Boris", "Chen", "Dara", "Emil", "Farah"];
  const news = people.flatMap((name) =>
    nouns.flatMap((noun) => [
      { id: 1, text: `${name} deplored the ${noun}.`, opinionated: true, opinions: [{ holder: [0, name.length] }] },
      { id: 2, text: `${name} carried the ${noun}.`, opinionated: false },
    ]),
  );
  await train(news, { out: file("postech"), method: "postech" });
  const model = file("postech");
  expect(extract("Greta deplored the plan.", { model }).opinions).toMatchObject([
    { expressionText: "deplored", holderText: "Greta" },
  ]);
  expect([
    extract("Greta carried the plan.", { model }).opinionated,
    extract("Greta deplored the plan.", { model, minWords: 2 }).opinionated,
  ]).toEqual([false, false]);
});

test.each([
  [[records[0], { text: "Short.", opinions: [{ target: [2, 40] }] }], /bad\.jsonl, line 2: the target \[2, 40\]/],
  [[{ text: "No labels." }], /bad\.jsonl has no labels/],
])("bad training data is refused by file and line", (bad, message) => {
  expect(doxa(["train", file("bad.jsonl", toJsonLines(bad)), "--out", file("never")])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
});

test("a damaged model, or one of an unknown version, is refused by name", () => {
  cpSync(`${ROOT}/models`, file("damaged"), { recursive: true });
  file("damaged/en/tagger.bin", "junk");
  expect(() => extract("Fine.", { model: file("damaged") })).toThrow(/tagger\.bin is damaged/);
  file("future/manifest.json", '{"format": 99}');
  expect(() => extract("Fine.", { model: file("future") })).toThrow(/manifest\.json has model format 99/);
});

test("evaluate scores exactly and by overlap, and lists the errors", async () => {
  const text = "big screen 很好";
  const gold = [
    { id: 1, text, opinionated: true, opinions: [{ target: [0, 10], expression: [11, 13], polarity: "positive" }] },
    { id: 2, text, opinionated: false },
  ];
  const predicted = [
    { id: 2, text, opinions: [{ target: [0, 3] }] },
    { id: 1, text, opinionated: true, opinions: [{ target: [4, 10], expression: [12, 13], polarity: "positive" }] },
  ];
  const { exact, overlap, opinionated, errors } = await evaluate(gold, { predicted, errors: true });
  expect([exact.target.f1, exact.expression.f1, overlap.target, opinionated.macroF1]).toEqual([
    0,
    100,
    { gold: 1, predicted: 2, p: 50, r: 100, f1: 66.7 },
    100,
  ]);
  expect(errors[0]).toMatchObject({ measure: "target", kind: "missed", words: ["big screen"] });
});

test("evaluate scores a ranked list on distinct terms", () => {
  const gold = [
    { id: 1, text: "", opinions: [{ targetText: "Batteries" }, { targetText: "wi-fi" }, { targetText: "lens cap" }] },
  ];
  expect(evaluateTargets(gold, ["battery", "time", "wi fi"])).toMatchObject({
    p: 66.7,
    r: 66.7,
    averagePrecision: 55.6,
    top20: 10,
  });
  const args = [
    "evaluate",
    file("gold.jsonl", toJsonLines(records)),
    "--predicted",
    file("targets.csv", "rank,target\n1,cakes\n"),
    "--json",
  ];
  expect(JSON.parse(doxa(args).stdout)).toMatchObject({ gold: 12, p: 100 });
});
