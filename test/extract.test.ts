import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { extract, extractAll, mine } from "../src/index.ts";
import { CLI, doxa, fromJsonLines, largeCorpus, ROOT, scratch, toJsonLines } from "./helpers.ts";

const file = scratch();
const triplets = (text) => extract(text).opinions.map((o) => [o.targetText, o.expressionText, o.polarity].join("|"));
const all = (input, options) => Array.fromAsync(extractAll(input, options));

test.each([
  ["The keyboard is not comfortable.", ["keyboard|not comfortable|negative"]],
  ["The pasta was delicious but the waiter was rude.", ["pasta|delicious|positive", "waiter|rude|negative"]],
  ["The lobby and the garden are beautiful.", ["lobby|beautiful|positive", "garden|beautiful|positive"]],
  ["The [pasta](https://example.com/a) wasnâ€™t good.", ["pasta|wasnâ€™t good|negative"]],
  ["The price is high but the quality is high.", ["price|high|negative", "quality|high|positive"]],
  ["The refresh rate is high.", ["refresh rate|high|positive"]],
  ["The screen is nice and small.", ["screen|nice|positive", "screen|small|positive"]],
  ["Did I mention the screen is gorgeous?", ["screen|gorgeous|positive"]],
  ["The room is too large.", ["room|large|negative"]],
  ["运费很高，性价比很低。", ["运费|高|negative", "性价比|低|negative"]],
  ["Way too expensive.", ["|expensive|negative"]],
  ["We arrived on Tuesday by train.", []],
  ["", []],
  ["房间很干净，但是早餐不好吃。", ["房间|干净|positive", "早餐|不好吃|negative"]],
  ["房間很乾淨，但是早餐不好吃。", ["房間|乾淨|positive", "早餐|不好吃|negative"]],
])("%s", (text, expected) => expect(triplets(text)).toEqual(expected));

test("an opinion in a statement takes its holder, whose name may stand in another record", async () => {
  const texts = [
    "Lena Okafor visited the plant on Monday.",
    "She said the design is excellent.",
    "Okafor said the roof was ugly.",
  ];
  const records = await all(texts.map((text) => ({ doc: "a", text })));
  expect(records[1].opinions).toMatchObject([{ targetText: "design", holderText: "She", speaker: "Lena Okafor" }]);
  expect(records[2].statements).toMatchObject([{ holderText: "Okafor", speaker: "Lena Okafor" }]);
  expect(extract(texts[1]).opinions[0].speaker).toBeNull();
});

test("a surname that two people share is not resolved", () => {
  expect(
    extract("Lena Okafor met Sam Okafor on Monday. Okafor said the roof was ugly.").statements.map((s) => s.speaker),
  ).toEqual([null]);
});

test("a quotation of several sentences is one statement", () => {
  const { opinions, statements, text } = extract('"The roof is terrible. The design is beautiful," Lena Okafor said.');
  expect(opinions.map((o) => o.speaker)).toEqual(["Lena Okafor", "Lena Okafor"]);
  expect(statements.map((s) => text.slice(...s.content))).toEqual([expect.stringMatching(/roof.*beautiful/)]);
});

test.each([
  'Lena Okafor said "the vote is on Monday.',
  'Lena Okafor said the 15" model ships today.',
  'Lena "Lenny" Okafor said it ships today.',
])("%s does not swallow what follows", (opening) => {
  expect(
    extract(`${opening} The food is great. A 13" model exists.`).opinions.find((o) => o.targetText === "food"),
  ).toMatchObject({ holder: null, speaker: null });
});

const speakers = (text) => extract(text).opinions.map(({ speaker }) => speaker);

test.each([
  ['"The plan is awful!" Ana Ruiz said.', ["Ana Ruiz"]],
  ["“这项政策很糟糕。”王小明表示。", ["王小明"]],
  ['Ana Ruiz said: "The roof is ugly.\n\n"The garden is lovely." The food is great.', ["Ana Ruiz", "Ana Ruiz", null]],
  ['Ana Ruiz said "it opens today. The food is great.\n\n"The roof is ugly," Tom Webb said.', [null, "Tom Webb"]],
  ["'The roof is ugly. The girls' room is lovely,' Ana Ruiz said. The food is great.", ["Ana Ruiz", "Ana Ruiz", null]],
  ['"The plan is awful," Ana Ruiz said. "It is terrible." Bob Lee disagreed.', ["Ana Ruiz", "Ana Ruiz"]],
  ["Ana Ruiz said 'no refunds'. The room was dirty. 'We left.'", [null]],
  ['Ana Ruiz said, "It opens today.\n\nThe park is beautiful.\n\n"We left."', [null]],
  ["John Smith met Mary Jones. She said the plan is awful.", ["Mary Jones"]],
  ["Mary Jones met John Smith. She said the plan is awful.", ["Mary Jones"]],
])("who speaks in %j", (text, expected) => expect(speakers(text)).toEqual(expected));

test("what is only asked or denied is no opinion", () => {
  expect(["Is the battery good?", "He denied that the plan was bad."].flatMap(triplets)).toEqual([]);
});

test("a holder does not reach into the writer's own clause", () => {
  const { opinions } = extract("My wife loves the colour but I hate the size.");
  expect(opinions.map(({ holderText }) => holderText)).toEqual(["My wife", null]);
});

test("a record's other keys come through as fields, and an empty doc is none", () => {
  expect(extract({ text: "Fine.", doc: "", sku: "007", fields: { a: 1 } })).toMatchObject({
    doc: undefined,
    fields: { sku: "007", a: 1 },
  });
  const input = toJsonLines([{ text: "Fine.", fields: { a: 1 } }]);
  expect(fromJsonLines(doxa(["extract"], { input }).stdout)[0].fields).toEqual({ a: 1 });
});

test("the writer is no holder, and an apposition does not hide one", () => {
  expect(extract("I think the screen is great.").opinions).toMatchObject([{ holder: null, speaker: null }]);
  expect(extract("Tomas Brandt, a local engineer, said the design is terrible.").opinions).toMatchObject([
    { holderText: "Tomas Brandt", speaker: "Tomas Brandt" },
  ]);
});

test("sentences are judged one by one on request", () => {
  expect(
    extract("We arrived on Tuesday. The room was lovely.", { sentences: true }).sentences.map((s) => s.opinionated),
  ).toEqual([false, true]);
});

test("a record's answer depends neither on its neighbours nor on the threads", async () => {
  const records = largeCorpus(3000).map(({ text }, id) => ({ id, text }));
  const threaded = await all(records, { threads: 2 });
  expect(threaded.slice(-200)).toEqual(
    records
      .slice(-200)
      .reverse()
      .map((record) => extract(record))
      .reverse(),
  );
  expect(threaded.map(({ id }) => id)).toEqual(records.map(({ id }) => id));
});

test("an endless input is read only a little ahead", async () => {
  let read = 0;
  function* endless() {
    for (;;) yield `Room ${read++} is clean.`;
  }
  for await (const { id } of extractAll(endless(), { threads: 1 })) if (id === "10") break;
  expect(read).toBeLessThan(20_000);
});

test("output that is read again is replaced, not nested", () => {
  const first = doxa(["extract"], {
    input: toJsonLines([{ id: 7, sku: "007", fields: { id: "9" }, text: "The lens is sharp." }]),
  }).stdout;
  expect(fromJsonLines(first)).toMatchObject([
    { id: 7, lang: "en", fields: { sku: "007", id: "9" }, opinionated: true },
  ]);
  expect(doxa(["extract"], { input: first }).stdout).toBe(first);
});

test("the command answers a line before the next arrives, and ends quietly when its reader goes", async () => {
  const child = spawn(process.execPath, [CLI, "extract"]);
  child.stdin.on("error", () => {}).write("The lens is sharp.\n");
  expect(String(await once(child.stdout, "data"))).toContain('"targetText":"lens"');
  child.stdout.destroy();
  child.stdin.write("The strap is flimsy.\n");
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a worker that dies mid-task stops the command with a message", () => {
  cpSync(join(ROOT, "dist"), file("dist"), { recursive: true });
  for (const name of ["models", "node_modules", "package.json"]) symlinkSync(join(ROOT, name), file(name));
  file("dist/worker.js", "export default () => process.exit(3);");
  const args = [file("dist/cli.js"), "extract", file("in.jsonl", toJsonLines(largeCorpus(3000))), "--threads", "2"];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 28 });
  expect([status, stderr]).toEqual([1, expect.stringContaining("A worker thread stopped")]);
});

test("the shipped postech model finds holders", () => {
  const { statements } = extract("The senator said on Monday that the bill would pass.", { method: "postech" });
  expect(statements.map((s) => s.holderText)).toEqual(["The senator"]);
});

test("bodies keep their whole names, and markup stays out of a name", async () => {
  const { holders } = await mine([
    "The Labour Party said the plan is reckless. The Republican Party said the plan is excellent.",
    "The Finance Ministry said the budget is poor. The Federal Reserve said the economy is strong.",
    "<p><b>Ana</b> Mu&ntilde;oz said the toll is unfair.</p>",
  ]);
  expect(holders.map(({ holder }) => holder).sort()).toEqual([
    "Ana Muñoz",
    "Federal Reserve",
    "Finance Ministry",
    "Labour Party",
    "Republican Party",
  ]);
});

test("across articles a rare surname joins its full name, and a country does not", async () => {
  const names = ["Lena Okafor", "Okafor", "Steve Israel", "Israel"];
  const { holders } = await mine(names.map((name) => `${name} said the plan is reckless.`));
  expect(holders.map(({ holder }) => holder).sort()).toEqual(["Israel", "Lena Okafor", "Steve Israel"]);
});
