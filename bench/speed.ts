/** Doxa beside spaCy, through each door: `npx tsx bench/speed.ts [throughput] [hotels] [start] [formats] [doors] [methods]`. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import writeWorkbook from "write-excel-file/node";
import { corpusPath, readCorpus } from "../recipes/data.ts";
import { Sentences } from "../recipes/sentences.ts";
import { METHODS } from "../src/corpus/methods.ts";
import type { LabelledRecord, Run } from "../src/index.ts";
import { csvFile } from "../src/io/csv-writer.ts";
import { formatCount } from "../src/limits.ts";
import { markdown, SCRATCH } from "./common.ts";
import { CLI, doxa, OUT, PEER_PYTHON, PEERS, saved, type Timing, timed } from "./timing.ts";

const library: typeof import("../src/index.ts") = await import(join(CLI, "../index.js"));
const wanted = (part: string): boolean => process.argv.length === 2 || process.argv.includes(part);
const lastRun = (): Run => JSON.parse(readFileSync(join(OUT, "run.json"), "utf8"));
const characters = (records: LabelledRecord[]): number => records.reduce((sum, { text }) => sum + text.length, 0);
const every = (records: LabelledRecord[], count: number): LabelledRecord[] =>
  records.filter((_, i) => i % Math.ceil(records.length / count) === 0);
const reviews = (name: string): string => `reviews-en/unlabelled/${name}`;

const SPACY_CHINESE = `import json, spacy, sys, time
nlp = spacy.load("zh_core_web_sm", exclude=["ner"])
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
began = time.process_time()
for _ in nlp.pipe(texts): pass
print(json.dumps({"cpuSeconds": time.process_time() - began}), file=sys.stderr)`;

/** spaCy's characters per CPU-second on an even sample of the same text, its start-up left out. */
function peerRate(records: LabelledRecord[], isChinese: boolean): number {
  const sample = every(records, (400_000 / (isChinese ? 6 : 1)) * (records.length / characters(records)));
  const path = saved("peer.jsonl", sample);
  const { messages } = timed(
    PEER_PYTHON,
    isChinese ? ["-c", SPACY_CHINESE, path] : [join(PEERS, "spacy_pairs.py"), path, "/dev/null"],
  );
  return characters(sample) / Number(/"cpuSeconds": ([\d.]+)/.exec(messages)?.[1]);
}

/** Each run's throughput over spaCy's, which is measured before, between and after them, as a machine's pace drifts. */
function besidePeer(records: LabelledRecord[], isChinese: boolean, runs: (() => Timing)[]): [Timing, ratio: string][] {
  let before = peerRate(records, isChinese);
  return runs.map((run) => {
    const timing = run();
    const after = peerRate(records, isChinese);
    const rate = (before + after) / 2;
    before = after;
    return [timing, (characters(records) / timing.cpu / rate).toFixed(1)];
  });
}

if (wanted("throughput")) {
  const sets = {
    "English reviews": [reviews("restaurants")],
    "English news": ["news/polnear.train"],
    "Chinese reviews": ["shopping", "hotel", "meituan-hotpot"].map((name) => `reviews-zh/${name}`),
    "Chinese news": ["news/tw_president_zh_hant"],
  };
  const rows = Object.entries(sets).map(([name, corpora]) => {
    const records = corpora.flatMap(readCorpus);
    const runs = [["extract"], ["mine"], ["mine", "--method", "wtm"]].map(
      (args) => () => doxa(...args, ...corpora.map(corpusPath), "--threads", "1"),
    );
    const ratios = besidePeer(records, name.startsWith("Chinese"), runs).map(([, ratio]) => ratio);
    return [name, formatCount(characters(records)), ...ratios];
  });
  console.log(markdown(["Text", "Characters", "`extract`", "`mine`", "`mine --method wtm`"], rows));
}

if (wanted("hotels")) {
  const corpora = [1, 2, 3].map((n) => reviews(`hotels-${n}`));
  const records = corpora.flatMap(readCorpus);
  const settings = [
    ["wtm", "1"],
    ["wtm", "2"],
    ["hybrid", "2"],
  ];
  const shares: string[] = [];
  const runs = settings.map(([method, threads]) => () => {
    const timing = doxa("mine", ...corpora.map(corpusPath), "--method", method, "--threads", threads);
    const { timings } = lastRun();
    shares.push(`${Math.round((100 * (timings.expectation + timings.countLinks + timings.ranking)) / timings.total)}%`);
    return timing;
  });
  const rows = besidePeer(records, false, runs).map(([{ wall, cpu, megabytes }, ratio], i) => [
    ...settings[i],
    wall.toFixed(1),
    cpu.toFixed(1),
    ratio,
    shares[i],
    megabytes,
  ]);
  console.log(
    markdown(["Method", "Threads", "Seconds", "CPU-seconds", "Times spaCy", "Alignment and ranking", "Peak MB"], rows),
  );
}

if (wanted("start")) {
  const fastest = (run: () => Timing): number => Math.min(...Array.from({ length: 7 }, () => run().wall));
  const node = fastest(() => timed(process.execPath, ["-e", "0"]));
  const [en, zh] = [readCorpus(reviews("electronics")), readCorpus("reviews-zh/waimai")];
  const calls: [string, unknown[], ...string[]][] = [
    ["`extract`, one sentence", [{ text: "The battery life is not good." }], "extract"],
    ["`extract`, one Chinese sentence", [{ text: "电池不耐用。" }], "extract"],
    ["`extract`, 100 reviews", every(en, 100), "extract"],
    ["`mine --method wtm`, 20 reviews", every(en, 20), "mine", "--method", "wtm"],
    ["`mine`, 20 reviews", every(en, 20), "mine"],
    ["`mine`, 100 reviews", every(en, 100), "mine"],
    ["`mine`, 100 Chinese reviews", every(zh, 100), "mine"],
    ["`evaluate`, 100 records", readCorpus("reviews-en/aste/14res.dev").slice(0, 100), "evaluate"],
    ["`train`, 100 records", readCorpus("reviews-en/aste/14res.dev").slice(0, 100), "train"],
  ];
  const rows = calls.map(([name, records, ...args]) => {
    const path = saved("small.jsonl", records);
    const seconds = fastest(() => doxa(...args, path));
    return [name, Math.round(1000 * seconds), (seconds / node).toFixed(1)];
  });
  console.log(markdown(["Cold call", "Milliseconds", `Times \`node -e 0\` (${Math.round(1000 * node)} ms)`], rows));
}

if (wanted("formats")) {
  const records = readCorpus(reviews("electronics")).slice(-20_000);
  const table = records.map(({ id, text }) => [String(id), text.replace(/\p{Cc}/gu, " ")]);
  const csv = csvFile(["id", "text"], table);
  const contents = {
    jsonl: records.map((record) => JSON.stringify(record)).join("\n"),
    json: JSON.stringify(records),
    csv,
    "csv.gz": gzipSync(csv),
    txt: table.map(([, text]) => text).join("\n"),
    parquet: Buffer.from(
      parquetWriteBuffer({ columnData: ["id", "text"].map((name, c) => ({ name, data: table.map((row) => row[c]) })) }),
    ),
    xlsx: await writeWorkbook([["id", "text"], ...table]).toBuffer(),
  };
  const rows = [];
  for (const [extension, content] of Object.entries(contents)) {
    const path = join(SCRATCH, `formats.${extension}`);
    writeFileSync(path, content);
    const began = performance.now();
    for await (const _ of new library.Files([path]).batches());
    rows.push([extension, `${Math.round((performance.now() - began) / 10 / doxa("mine", path).wall)}%`]);
  }
  console.log(markdown(["Format", "Reading's share of `mine`"], rows));
}

if (wanted("doors")) {
  const splitter = new Sentences("en");
  const texts = readCorpus(reviews("restaurants"))
    .slice(0, 6000)
    .flatMap((record) => splitter.split(record))
    .map(({ text }) => text);
  const rateOf = async (count: number, run: () => unknown): Promise<number> => {
    const began = performance.now();
    await run();
    return Math.round((1000 * count) / (performance.now() - began));
  };
  const batch = (threads: number, input: string[]): Promise<number> =>
    rateOf(input.length, async () => {
      for await (const _ of library.extractAll(input, { threads }));
    });
  await batch(1, texts);
  const rows = [
    ["Library, `extractAll`, one thread", await batch(1, texts)],
    [
      "Library, `extract`, one sentence a call",
      await rateOf(texts.length, () => texts.map((text) => library.extract(text).opinionated)),
    ],
    ["Library, `extractAll`, two threads", await batch(2, [...texts, ...texts, ...texts, ...texts])],
  ];
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0"]);
  const url = /http\S+/.exec(String(await once(server.stderr, "data")))?.[0];
  const bodies = Array.from({ length: 200 }, (_, i) =>
    JSON.stringify({ records: texts.slice(200 * i, 200 * i + 200) }),
  );
  const memory: number[] = [];
  const watch = setInterval(
    () =>
      memory.push(
        Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]) / 1024),
      ),
    14_000,
  );
  const end = performance.now() + 60_000;
  let [answered, errors] = [0, 0];
  const client = async (): Promise<void> => {
    while (performance.now() < end) {
      const response = await fetch(`${url}/extract/batch`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: bodies[answered++ % bodies.length],
      });
      await response.arrayBuffer();
      errors += Number(!response.ok);
    }
  };
  const perRequest = await rateOf(200_000, () => Promise.all(Array.from({ length: 50 }, client)));
  clearInterval(watch);
  server.kill();
  rows.push([
    `Server, 50 clients for a minute, 200 a batch (${errors} errors; ${memory.join(", ")} MB)`,
    Math.round((perRequest * answered) / 1000),
  ]);
  console.log(markdown(["Door", "Sentences a second"], rows));
}

if (wanted("methods")) {
  const seconds = Object.keys(METHODS).map((method): [string, number] => [
    method,
    method === "postech" ? 0 : doxa("mine", corpusPath(reviews("hotels-1")), "--method", method).wall,
  ]);
  console.log(
    markdown(
      ["Method", "Time on `hotels-1`, over the default's"],
      seconds.filter(([, wall]) => wall > 0).map(([method, wall]) => [method, (wall / seconds[0][1]).toFixed(2)]),
    ),
  );
}
