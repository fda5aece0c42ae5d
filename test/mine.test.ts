import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import readWorkbook from "read-excel-file/node";
import { describe, expect, test } from "vitest";
import { Files, mine } from "../src/index.ts";
import {
  CLI,
  checksums,
  doxa,
  EXAMPLE,
  fromJsonLines,
  largeCorpus,
  ROOT,
  readCsv,
  scratch,
  toJsonLines,
} from "./helpers.ts";

const file = scratch();
const large = file("large.jsonl", toJsonLines(largeCorpus(9000)));
const targetsOf = async (texts, options) => (await mine(texts, options)).targets.map(({ target }) => target);

test("the example gives a folder whose counts are those of its sentences", () => {
  const { status, stdout } = doxa(["mine", EXAMPLE, "--out", file("example"), "--format", "xlsx"]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/\n +1 +(?:sound|app) /)]);
  const opinions = fromJsonLines(readFileSync(file("example/opinions.jsonl"), "utf8")).flatMap(
    (record) => record.opinions,
  );
  expect(readCsv(file("example/opinions.csv"))).toHaveLength(opinions.length);
  for (const { aspect, mentions, negative } of readCsv(file("example/aspects.csv"))) {
    const own = opinions.filter((opinion) => opinion.aspect === aspect);
    expect([+mentions, +negative]).toEqual([own.length, own.filter(({ polarity }) => polarity === "negative").length]);
  }
  expect(Object.keys(readCsv(file("example/targets.csv"))[0]).join()).toMatch(
    /^rank,target,score,mentions,positive,negative,neutral,aspect,lang/,
  );
  expect(readCsv(file("example/comparison.csv")).filter(({ aspect }) => aspect === "app")).toHaveLength(3);
  expect(readCsv(file("example/trend.csv"))[0].period).toBe("2026-01");
});

test("ratings out of five and out of ten are not averaged", async () => {
  const rated = (rating) =>
    file(`rated-${rating}.csv`, `rating,review\n${`${rating},The screen is great.\n`.repeat(10)}`);
  const columnOf = async (...ratings) => (await mine(new Files(ratings.map(rated)))).run.columns.rating;
  expect([await columnOf(4, 5), await columnOf(4, 9)]).toEqual(["rating", undefined]);
});

test("the workbook holds the same tables", async () => {
  await mine([{ text: "=The screen is great.", fields: { code: "007" } }], { out: file("book"), format: "xlsx" });
  const sheets = await readWorkbook(file("book/results.xlsx"));
  expect(sheets.find(({ sheet }) => sheet === "opinions").data[1]).toEqual(
    expect.arrayContaining(["screen", "=The screen is great.", "007"]),
  );
});

test.each(["hybrid", "wtm"])("%s gives the same files on one thread and on three", (method) => {
  const [one, three] = ["1", "3"].map((threads) => {
    expect(
      doxa(["mine", large, "--method", method, "--threads", threads, "--out", file(method + threads)]).status,
    ).toBe(0);
    return checksums(file(method + threads));
  });
  expect(three).toEqual(one);
});

describe("each method follows its description", () => {
  const texts = [
    "The screen is great.",
    "It has a great screen.",
    "The screen is bright.",
    "It has a bright keypad.",
    "I put it on the table.",
  ];
  test.each(["wtm", "wtm-hits", "wtm-dp", "adjacent", "syntax", "zhang", "frequency", "tf-idf"])(
    "%s puts the often-judged noun first",
    async (method) => {
      expect((await targetsOf([...texts, "The screen is sharp.", "The new screen is large."], { method }))[0]).toBe(
        "screen",
      );
    },
  );
  test("frequency ranks by count, and tf-idf prefers the rarer word", async () => {
    const nouns = ["The time, the time, the time, the time.", "The viewfinder, the viewfinder, the viewfinder."];
    expect([
      await targetsOf(nouns, { method: "frequency", top: 1 }),
      await targetsOf(nouns, { method: "tf-idf", top: 1 }),
    ]).toEqual([["time"], ["viewfinder"]]);
  });
  test("hu reaches an infrequent noun through a frequent one's adjective, and no other", async () => {
    expect(await targetsOf([...texts, "It has a green strap."], { method: "hu" })).toEqual(["screen", "keypad"]);
  });
  test("dp spreads from a seed to a target, its conjunct, a new word and that word's target", async () => {
    const chain = [
      "It has a great screen.",
      "I saw the screen and the keypad.",
      "It has a red keypad.",
      "It has a red lid.",
      "It has a wooden handle.",
    ];
    expect((await targetsOf([...chain, ...chain], { method: "dp" })).sort()).toEqual(["keypad", "lid", "screen"]);
  });
  test("zhang adds the part-whole and no patterns", async () => {
    expect(await targetsOf(["It makes no noise."], { method: "zhang" })).toEqual(["noise"]);
    expect(await targetsOf(["I cleaned the lens of the camera."], { method: "zhang" })).toEqual(["lens"]);
  });
  test("adjacent takes the nearest adjective, and syntax the related one", async () => {
    const wordsOf = async (method) =>
      (await mine(["The screen on the old phone is great."], { method, threshold: 0 })).targets.find(
        ({ target }) => target === "screen",
      ).opinionWords;
    expect([await wordsOf("adjacent"), await wordsOf("syntax")]).toEqual([["old"], ["great"]]);
  });
});

test("scripts are counted together under the user's spelling, and a third language is set aside", async () => {
  const { targets, run } = await mine([
    "螢幕很清晰。",
    "螢幕很漂亮。",
    "屏幕太暗了。",
    "The screen is great.",
    "La habitación es muy bonita",
  ]);
  expect(targets).toMatchObject([
    { target: "螢幕", positive: 2, negative: 1, lang: "zh" },
    { target: "screen", lang: "en" },
  ]);
  expect(run.records).toMatchObject({ read: 5, mined: 4, otherLanguage: 1 });
});

test("names of one thing are grouped, others are not, and an unnamed target is inferred", async () => {
  const texts = [
    "The screen is bright.",
    "The display is bright.",
    "The battery life is great.",
    "The battery charger is great.",
    "The price is expensive.",
  ];
  const { aspects } = await mine([...texts, ...texts, ...texts, ...texts, "Way too expensive."]);
  expect(aspects.map(({ targets }) => targets.toSorted().join()).sort()).toEqual([
    "battery charger",
    "battery life",
    "display,screen",
    "price",
  ]);
  expect(aspects.find(({ aspect }) => aspect === "price")).toMatchObject({ mentions: 5, inferred: 1, reviews: 5 });
});

test("the names of one speaker are one aspect, and a name is not made singular", async () => {
  const { aspects } = await mine([
    "Bernie Sanders said the vote is on Monday.",
    "Sanders said the vote is on Monday.",
    ...["Bernie Sanders", "Mr. Sanders"].map((name) => `Unions condemned ${name}.`),
  ]);
  expect(aspects.map(({ targets }) => targets.toSorted())).toEqual([["bernie sanders", "mr. sanders"]]);
});

test("holders are counted by speaker, corrected by the user, and narrowed by --about", async () => {
  const news = new Files([`${ROOT}/examples/news.jsonl`]);
  expect((await mine(news, { out: file("news") })).holders).toContainEqual(
    expect.objectContaining({ holder: "Tomas Brandt", target: "schedule", negative: 1 }),
  );
  expect(readCsv(file("news/statements.csv"))).toContainEqual(
    expect.objectContaining({ id: "harbour-1", holder: "she", speaker: "Lena Okafor" }),
  );
  file("news/speakers.csv", "name,speaker\nTomas Brandt,The engineer\n");
  const { holders, run } = await mine(news, { out: file("news"), about: "budget" });
  expect([[...new Set(holders.map(({ holder }) => holder))], run.records.mined]).toEqual([["The engineer"], 1]);
  expect((await mine(["I think the screen is great."])).holders).toEqual([]);
});

test("day-or-month dates are settled by the column, or refused", async () => {
  const dated = (...dates) => dates.map((date) => ({ text: "The screen is great.", fields: { date } }));
  expect((await mine(dated("01/02/2024", "25/12/2024"))).trend[0].period).toBe("2024-02");
  expect((await mine(dated("01/02/2024", "12/25/2024"))).trend[0].period).toBe("2024-01");
  await expect(mine(dated("01/02/2024"), { date: "date" })).rejects.toThrow(/day first or month first.*--date-order/);
});

test("two-digit years that could come first are refused, and read on request", async () => {
  const records = ["24/01/15", "24/02/16", "24/03/28"].map((date) => ({ text: "The screen is great.", date }));
  await expect(mine(records, { date: "date" })).rejects.toThrow(/could be year first/);
  const quarters = ["31/12/23", "31/03/24", "30/06/24"].map((date) => ({ text: "The screen is great.", date }));
  expect((await mine(quarters)).trend[0].period).toBe("2023-12");
  expect((await mine(records, { dateOrder: "ymd" })).trend[0].period).toBe("2024-01-15");
});

test("products are pooled across letter case, and ratings are found below empty rows", async () => {
  const messages = [];
  const records = Array.from({ length: 700 }, (_, i) => ({
    text: "The screen is great.",
    product: ["Lark", "LARK ", "Wren"][i % 3],
    rating: i < 600 ? "" : i % 2 ? "N/A" : "★★★★☆",
  }));
  const aspects = file("typo.csv", "aspect,targets\nPower,batery\n");
  const { comparison } = await mine(records, { aspects, onMessage: (message) => messages.push(message) });
  expect(comparison).toMatchObject([{ group: "Lark", meanRating: 4 }, { group: "Wren" }]);
  expect(messages.join()).toMatch(/not numbers.*: 50.*match nothing.*batery/);
});

test("a placeholder date is reported and does not coarsen the trend", async () => {
  const messages = [];
  const dates = [new Date(0), ...Array.from({ length: 12 }, (_, month) => new Date(Date.UTC(2024, month)))];
  const records = dates.map((date) => ({ text: "The screen is great.", date, serial: 2n ** 60n }));
  const { trend } = await mine(records, { out: file("dated"), onMessage: (message) => messages.push(message) });
  expect([trend.length, trend[0].period, messages]).toEqual([12, "2024-01", [expect.stringMatching(/left out.*1/)]]);
});

test.each([
  ["battery", "Batteries are great.", "The batter is great."],
  ["cars", "The car is great.", "Nobody cares."],
  ["iPhone", "这个iPhone很好。", "The phone is great."],
  ["AT&T", "AT&amp;T is great.", "AT&Tx is great."],
  ["屏幕", "螢幕很清晰。", "电池很好。"],
])("--about %s", async (about, hit, miss) => {
  expect((await mine([hit, hit, miss], { about })).run.records.mined).toBe(2);
});

describe("the result folder", () => {
  const run = (name) => doxa(["mine", EXAMPLE, "--out", file(name)]);

  test("keeps what the user added or edited, and applies aspects.csv run after run", () => {
    run("kept");
    file("kept/notes/mine.txt", "my notes");
    file("kept/targets.csv", "my edit");
    file(
      "kept/aspects.csv",
      "Aspect,Targets,ignore,owner\nPower,batteries; battery life,,Kim\napp,app,yes\nUnseen,warp drive\n",
    );
    for (const _ of [1, 2]) expect(run("kept").status).toBe(0);
    expect(["notes/mine.txt", "targets.edited.csv"].map((name) => readFileSync(file(`kept/${name}`), "utf8"))).toEqual([
      "my notes",
      "my edit",
    ]);
    const targets = readCsv(file("kept/targets.csv"));
    expect(
      targets
        .filter(({ aspect }) => aspect === "Power")
        .map(({ target }) => target)
        .sort(),
    ).toEqual(["battery", "battery life"]);
    expect(targets.map(({ target }) => target)).not.toContain("app");
    expect(readCsv(file("kept/aspects.csv"))).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ aspect: "Power", owner: "Kim" }),
        expect.objectContaining({ aspect: "Unseen" }),
      ]),
    );
  });

  test("keeps the user's bytes when their encoding is a guess", async () => {
    const again = () => mine(["The price is high."], { out: file("guessed") });
    await again();
    const edited = Buffer.from("aspect,targets\n\xbc\xdb\xb8\xf1,price\n", "latin1");
    file("guessed/aspects.csv", edited);
    await again();
    expect(readFileSync(file("guessed/aspects.edited.csv"))).toEqual(edited);
  });

  test("keeps a row that is only a note, and a key added to run.json; a name stands in one row", async () => {
    const again = () => mine(["The screen is great.", "The battery is great."], { out: file("notes") });
    await again();
    file("notes/aspects.csv", "aspect,targets,note\nbattery,screen,\n,,ask Kim\n");
    file("notes/run.json", readFileSync(file("notes/run.json"), "utf8").replace("{", '{"owner": "Kim",'));
    await again();
    expect(readCsv(file("notes/aspects.csv"))).toMatchObject([
      { aspect: "battery", targets: "screen; battery", mentions: "2" },
      { note: "ask Kim" },
    ]);
    await again();
    expect(readdirSync(file("notes")).filter((name) => name.includes("edited"))).toEqual(["run.edited.json"]);
  });

  test("is left as it was by Ctrl-C on one thread", async () => {
    run("stopped");
    const before = checksums(file("stopped"));
    const child = spawn(process.execPath, [CLI, "mine", large, "--threads", "1", "--out", file("stopped")]);
    while (!existsSync(file(".stopped.doxa-work/passes/result-1"))) await setTimeout(2);
    child.kill("SIGINT");
    expect([(await once(child, "exit"))[0], checksums(file("stopped"))]).toEqual([130, before]);
  });

  test("keeps an edit that is saved while a run is under way", async () => {
    const options = { out: file("busy") };
    await mine(["The wifi is great.", "wifi很好用。"], options);
    file("busy/aspects.csv", `${readFileSync(file("busy/aspects.csv"))}First,first\n`);
    await mine(["The wifi is great.", "wifi很好用。"], {
      ...options,
      onProgress: () => file("busy/aspects.csv", "later edit"),
    });
    expect(readFileSync(file("busy/aspects.edited.csv"), "utf8")).toBe("later edit");
  });

  test("keeps earlier corrections when --aspects names another file", async () => {
    const again = (aspects?) => mine(["The screen is great."], { out: file("other"), aspects });
    await again();
    file("other/aspects.csv", "aspect,targets\nMine,screen\n");
    await again();
    await again(file("theirs.csv", "aspect,targets\nTheirs,screen\n"));
    expect(["aspects", "aspects.edited"].map((name) => readCsv(file(`other/${name}.csv`))[0].aspect)).toEqual([
      "Theirs",
      "Mine",
    ]);
  });

  test("refuses a row of edits that has more cells than its header", async () => {
    const aspects = file("semicolons.csv", "aspect;targets\nAudio;sound; bass\n");
    await expect(mine(["The sound is great."], { aspects })).rejects.toThrow(/line 2/);
  });

  test("is never someone else's", () => {
    file("theirs/run.json", "{}");
    expect([run("theirs").status, readdirSync(file("theirs"))]).toEqual([1, ["run.json"]]);
  });

  test("comes back after a swap that was cut short, even if the next run fails", () => {
    run("swap");
    const before = checksums(file("swap"));
    mkdirSync(file(".swap.doxa-work/draft"), { recursive: true });
    renameSync(file("swap"), file(".swap.doxa-work/retired"));
    expect(doxa(["mine", file("nothing.csv", ""), "--out", file("swap")]).status).toBe(1);
    expect(checksums(file("swap"))).toEqual(before);
  });

  test("survives kill -9, and the next run carries on to the same result", async () => {
    run("killed");
    const before = checksums(file("killed"));
    const args = ["mine", large, "--threads", "1", "--out"];
    const child = spawn(process.execPath, [CLI, ...args, file("killed")]);
    while (!existsSync(file(".killed.doxa-work/passes/result-2"))) await setTimeout(2);
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(checksums(file("killed"))).toEqual(before);
    for (const name of ["killed", "unbroken"]) doxa([...args, file(name)]);
    expect(JSON.parse(readFileSync(file("killed/run.json"), "utf8")).resumedPasses).toBeGreaterThan(1);
    expect([checksums(file("killed")), existsSync(file(".killed.doxa-work"))]).toEqual([
      checksums(file("unbroken")),
      false,
    ]);
  });
});

test.each([
  [["--nonsense"], 2, /unknown option/],
  [["--method", "magic"], 2, /hybrid.*wtm.*zhang/],
  [["--method", "hu", "--ibm", "2"], 2, /does not take --ibm.*wtm/],
  [["--lambda", "2"], 2, /0 to 1/],
  [["--by", "colour"], 1, /no column "colour".*"product"/],
  [["--spark", "local"], 1, /pip install/],
])("%j is refused in one line", (args, code, message) => {
  const { status, stderr } = doxa(["mine", EXAMPLE, "--quiet", "--out", file("refused"), ...args], { env: {} });
  expect([status, stderr.split("\n").length, existsSync(file("refused"))]).toEqual([code, 2, false]);
  expect(stderr).toMatch(message);
});
