import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import iconv from "iconv-lite";
import Papa from "papaparse";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { extract, Files, mine, readLabelled } from "../src/index.ts";
import { csvCell } from "../src/io/csv-writer.ts";
import { parseDate } from "../src/io/dates.ts";
import { doxa, EXAMPLE, readCsv, scratch, toJsonLines } from "./helpers.ts";

const file = scratch();
const rows = [
  ...readCsv(EXAMPLE),
  { product: "007", date: "2026-06-30", rating: "5", review: 'The café’s "best" sound,\nreally.' },
];
const columns = Object.keys(rows[0]);
const csv = Papa.unparse(rows);
const cleanRecords = rows.map(({ review, ...fields }, i) => ({ id: String(i + 1), text: review, fields }));
const cleanTargets = await targetsOf(cleanRecords);

async function targetsOf(input) {
  await mine(input, { out: file("result") });
  return readFileSync(file("result/targets.csv"), "utf8");
}

async function read(path, options) {
  const files = new Files([path], options);
  const records = await Array.fromAsync(files);
  return { records, texts: records.map(({ text }) => text), skipped: files.report.skippedRows.map(({ line }) => line) };
}

test.each([
  ["plain.csv", () => csv],
  ["semicolons.csv", () => Papa.unparse(rows, { delimiter: ";" })],
  ["tabs.txt", () => Papa.unparse(rows, { delimiter: "\t" })],
  ["titled.csv", () => `Review export,,,\r\nMade in June\r\n\r\n${csv}\r\n,,,\r\n`],
  ["zipped.csv.gz", () => gzipSync(`\ufeff${csv}`)],
  ["utf16.csv", () => iconv.encode(csv, "utf16le", { addBOM: true })],
  ["western.csv", () => iconv.encode(csv, "windows-1252")],
  ["lines.jsonl", () => toJsonLines(rows)],
  ["list.jsonl", () => JSON.stringify(rows, null, 1)],
  ["wrapped.json", () => JSON.stringify({ page: 1, feed: { entries: rows } }, null, 1)],
  ["book.xlsx", () => writeWorkbook([columns, ...rows.map(Object.values)]).toBuffer()],
  [
    "table.parquet",
    () =>
      Buffer.from(
        parquetWriteBuffer({
          columnData: columns.map((name) => ({ name, type: "STRING", data: rows.map((row) => row[name]) })),
        }),
      ),
  ],
])("%s gives the same records and targets", async (name, content) => {
  const path = file(name, await content());
  expect((await read(path)).records).toEqual(cleanRecords);
  expect(await targetsOf(new Files([path]))).toBe(cleanTargets);
});

test.each([
  ["gb18030", "房间很干净，服务态度也不错，下次还会再来。"],
  ["big5", "房間很乾淨，服務態度也不錯，下次還會再來。"],
])("%s is detected", async (encoding, text) => {
  expect(
    (await read(file(`${encoding}.csv`, iconv.encode(`n,content\n${`1,${text}\n`.repeat(5)}`, encoding)))).texts[4],
  ).toBe(text);
});

test.each([
  ['n,text\n1,"Great" phone\n2,Fine\n3,Poor\n', ['"Great" phone', "Fine", "Poor"], []],
  ['n,text\n1,"Open quote\n2,Fine\n3,A 5" screen\n', ['"Open quote', "Fine", 'A 5" screen'], []],
  ['n,text\n1,"Open quote\n2,Fine\n3,Ten inch"\n', ['"Open quote', "Fine", 'Ten inch"'], []],
  ["n,text\n1,Fine\n2,Too,many\n3\n4,Poor\n", ["Fine", "Poor"], [3, 4]],
  [
    "review\nGood, but slow\nCheap, and nasty\nLoud, yet clear\n",
    ["Good, but slow", "Cheap, and nasty", "Loud, yet clear"],
    [],
  ],
  ["Customer reviews\nid,review\n1,Fine.\n2,Poor.\n", ["Fine.", "Poor."], []],
  ["Good, but slow.\nCheap.\nLoud, yet clear.\n", ["Good, but slow.", "Cheap.", "Loud, yet clear."], []],
  ["质量很好\n物流太慢\n", ["质量很好", "物流太慢"], []],
  ['id, review, stars\n1, "Good, but slow", 5\n', ["Good, but slow"], []],
  ["5,The room was lovely.\n1,The bed was hard.\n", ["The room was lovely.", "The bed was hard."], []],
])("no row is lost in silence from %j", async (content, texts, skipped) => {
  expect(await read(file("rough.csv", content))).toMatchObject({ texts, skipped });
});

test("a workbook gives its visible sheets of reviews, with merged cells filled in", async () => {
  const sheets = {
    Sales: [["SKU", "Item description"], ...Array(9).fill(["1", "A large red kettle"])],
    Q1: [
      ["Product", "Review"],
      [{ value: "Lark", rowSpan: 2 }, "It is fine."],
      [null, "Poor."],
    ],
    Quotes: [
      ["Theme", "Review"],
      ["Quality", "Fine."],
    ],
    Q2: [
      ["review", "Product"],
      ["Good.", "Wren"],
    ],
    Old: [
      ["Product", "Review"],
      ["Lark", "Stale."],
    ],
  };
  const parts = unzipSync(
    await writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer(),
  );
  parts["xl/workbook.xml"] = strToU8(strFromU8(parts["xl/workbook.xml"]).replace('name="Old"', '$& state="hidden"'));
  const { records } = await read(file("sheets.xlsx", zipSync(parts)));
  expect(records.map(({ text, fields }) => [text, fields.Product, fields.sheet].join())).toEqual([
    "It is fine.,Lark,Q1",
    "Poor.,Lark,Q1",
    "Good.,Wren,Q2",
  ]);
});

test("a file that is refused, or read in part, is closed", async () => {
  const [bad, good] = [file("refused.csv", "a,b\n1,2\n"), file("part.csv.gz", gzipSync(csv))];
  const before = readdirSync("/dev/fd").length;
  for (let i = 0; i < 20; i++) {
    await expect(read(bad)).rejects.toThrow(/no column/);
    for await (const _ of new Files(good)) break;
  }
  await expect.poll(() => readdirSync("/dev/fd").length).toBeLessThan(before + 5);
});

test("broken lines are skipped by number, and long ids keep their digits", async () => {
  const { records, skipped } = await read(
    file("broken.jsonl", '{"id":12345678901234567891,"text":"a"}\n{"text":\n\n{"other":1}\n{"text":"b"}\n'),
  );
  expect([records.map(({ id }) => id), skipped]).toEqual([
    ["12345678901234567891", "3"],
    [2, 4],
  ]);
});

test("nested fields go by path, several columns are joined, and a folder holds articles", async () => {
  const nested = file("nested.json", JSON.stringify([{ Title: { label: "Hi" }, content: { label: "A fine app" } }]));
  expect((await read(nested)).texts).toEqual(["A fine app"]);
  expect((await read(nested, { text: ["title.label", "content.label"] })).texts).toEqual(["Hi\n\nA fine app"]);
  file("articles/b.txt", "Two.\n");
  file("articles/a.txt", "One.\nMore.\n");
  expect((await read(file("articles"))).texts).toEqual(["One.\nMore.", "Two."]);
});

const [first, second] = ["The sound is clear and the case is sturdy.", "The app is slow and it crashes a lot."];

test.each([
  ["pages.json", [first, second].map((review, page) => ({ page, reviews: [{ review }] }))],
  ["products.json", [{ product: "Lark 2", reviews: [first, second] }]],
  ["stores.json", { ios: [{ review: first }], android: [{ review: second }], users: [{ id: 1 }], page: 1 }],
  [
    "shop.json",
    {
      reviews: [first, second].map((text) => ({ text })),
      featured: [{ text: first }],
      responses: [{ text: "Thanks" }],
    },
  ],
  ["by-id.json", { a: { review: first }, b: { review: second }, c: {} }],
])("every review of %s is found", async (name, content) => {
  expect((await read(file(name, JSON.stringify(content)))).texts).toEqual([first, second]);
});

test.each([
  ["lists.json", JSON.stringify({ ios: [{ review: first + first }], android: [{ body: second }] }), '"android"'],
  ["thread.json", JSON.stringify([{ body: first, replies: [{ body: second }] }]), '"replies.body" is not read'],
  ["titles.csv", `title,body\nPoor battery,${first}\n`, '"title" is not read'],
])("text that is left out of %s is named", async (name, content, message) => {
  const messages = [];
  await read(file(name, content), { onMessage: (one) => messages.push(one) });
  expect(messages.join()).toContain(message);
});

test("paragraphs are one text, and an item's own columns outrank its parent's", async () => {
  expect((await read(file("paragraphs.json", JSON.stringify([{ body: [first, second] }])))).texts).toEqual([
    `${first}\n\n${second}`,
  ]);
  const product = { id: "P", rating: 4.5, reviews: [{ id: "r", rating: 1, body: first }] };
  expect((await read(file("product.json", JSON.stringify([product])))).records).toMatchObject([
    { id: "r", fields: { rating: 1, "parent.rating": 4.5 } },
  ]);
});

test("files may spell a column differently, and a survey's extra header rows are no answers", async () => {
  const files = new Files([
    file("lower.csv", `product,review\nLark,${first}\n`),
    file("upper.csv", `Product,Review\nWren,${second}\n`),
  ]);
  const products = [];
  for await (const { fields } of files) products.push(fields.product);
  expect(products).toEqual(["Lark", "Wren"]);
  const survey = Papa.unparse([
    ["StartDate", "EndDate", "Q1"],
    ["Start Date", "End Date", "What did you think of it?"],
    ["startDate", "endDate", "QID1"].map((id) => JSON.stringify({ ImportId: id })),
    ["2026-01-08", "2026-01-08", first],
  ]);
  for (const text of [undefined, "Q1"])
    expect((await read(file("survey.csv", survey), { text })).texts).toEqual([first]);
});

const ENGLISH = [
  "The hotel was fine, but the bed was not",
  "good. The staff of the restaurant, said",
  "Ana Ruiz, were very friendly and quite",
  "helpful.",
];
const CHINESE = [
  "房间很大。服务员说酒店的早餐不",
  "好吃，但是酒店前台的服务态度很",
  "热情。晚上我们去楼下游泳，水不",
  "干净。",
];

test.each([
  ["wrapped.txt", ENGLISH.join("\r\n"), ENGLISH.join(" ")],
  ["wrapped-zh.txt", `${CHINESE.join("\n")}\n`, CHINESE.join("")],
  [
    "quote.md",
    `---\ntitle: Great trip\n---\n\`\`\`\n\`ls\` is awful\n\`\`\`\n> ${ENGLISH.join("\n> ").replace("not", "**not**")}`,
    ENGLISH.join(" "),
  ],
  [
    "page.html",
    `<html><script async>if (a<b) "awful code"</script><nav>Best deals</nav><p>${ENGLISH.join("\n")}</p></html>`,
    ENGLISH.join(" "),
  ],
])("%s says what its clean text says", async (name, content, clean) => {
  const said = (text) =>
    extract(text).opinions.map((o) => `${o.targetText} ${o.polarity} ${o.holderText}`.replace(/\s/g, ""));
  expect((await read(file(name, content))).texts.map(said)).toEqual([said(clean)]);
  expect(said(clean).length).toBeGreaterThan(1);
});

test.each([
  [
    [
      "the battery is good and it lasts long",
      "the screen is dim and it scratches too",
      "the case is flimsy but it looks nice.",
    ],
  ],
  [["房间很大，前台的服务也很热情", "早餐不好吃，而且品种也太少了", "位置很方便。"]],
])("remarks of like length stay a record a line", async (lines) => {
  expect((await read(file("remarks.txt", `${lines.join("\n")}\n`))).texts).toEqual(lines);
});

test.each([
  ["sides.json", JSON.stringify([{ pros: [first], cons: [second] }]), /several columns/],
  ["notes.csv", `Tell us more,Comments\n${first},Called back\n${second},\n${first} Yes.,\n`, /several columns/],
  ["missing.csv", undefined, /does not exist/],
  ["empty.csv", "", /is empty/],
  ["numbers.csv", "a,b\n1,2\n", /no column of text.*--text/],
  ["two.csv", "pros,cons\nthe bed is soft,the room is loud\n", /"pros", "cons".*--text/],
  ["sides.csv", "Positive_Review,Negative_Review\nThe room was large and very clean,Noisy room\n", /repeat it/],
  ["binary.csv", readFileSync(process.execPath).subarray(0, 5000), /binary file/],
  ["cut.csv.gz", gzipSync(csv).subarray(0, 99), /damaged gzip/],
  ["deep.json", `[{"text":"a","b":${"[".repeat(9999)}${"]".repeat(9999)}}]`, /limit of 64/],
  ["long.txt", "a".repeat(5_000_001), /limit of 5,000,000/],
  ["bomb.xlsx", zipSync({ "xl/sharedStrings.xml": new Uint8Array(501e6) }, { level: 1 }), /limit of 500,000,000/],
])("%s is refused in one line", (name, content, message) => {
  const { status, stderr } = doxa(["mine", file(name, content), "--out", file("out"), "--quiet"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^doxa: .*\n$/)]);
  expect(stderr).toMatch(message);
});

test.each([
  "2018-07-31",
  "2018/7/31 23:10",
  "2018年7月31日",
  "31-Jul-18",
  "July 31st, 2018",
  "Tue, 31 Jul 2018 10:00:00 +0200",
  "31.07.2018",
  "20180731",
  "43312",
  "1533031200000",
])("%s is a date", (text) => {
  expect(parseDate(text)[0]).toBe(Date.UTC(2018, 6, 31) / 86_400_000);
});

test("no cell runs as a formula, and numbers stay as they are", () => {
  expect(["=1+1", "@x", " -cmd", "-5", "007"].map(csvCell)).toEqual(['"\'=1+1"', '"\'@x"', '"\' -cmd"', '"-5"', "007"]);
});

test.each([
  [
    "semeval.xml",
    '<sentences><sentence id="1"><text>😀 the &lt;screen is great</text><aspectTerms><aspectTerm term="screen" polarity="positive" from="7" to="13"/></aspectTerms></sentence></sentences>',
  ],
  ["aste.txt", "The screen is great .####[([1], [3], 'POS')]\n"],
  ["hu-liu.txt", "* notes\n[t]title\nscreen{+3],size[-1][u]#the screen is great .\n##plain\n"],
])("%s is read as gold", async (name, content) => {
  const [{ text, opinions }] = await readLabelled(file(name, content));
  expect([text.slice(...opinions[0].target), opinions[0].polarity]).toEqual(["screen", "positive"]);
});
