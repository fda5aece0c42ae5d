import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { interruptAfterTimeLimit } from "fast-check";
import Papa from "papaparse";
import { afterAll } from "vitest";
import { Random } from "../src/learn/random.ts";

export const ROOT = resolve(import.meta.dirname, "..");
export const CLI = join(ROOT, "dist/cli.js");
export const EXAMPLE = join(ROOT, "examples/reviews.csv");

/** A folder for one test file, and a function that names, or writes, a file in it. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "doxa-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name, content?) => {
    const path = join(folder, name);
    if (content !== undefined) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
    return path;
  };
}

export function doxa(args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: 1 << 28, ...options });
}

export function readCsv(path) {
  return Papa.parse(readFileSync(path, "utf8"), { header: true, skipEmptyLines: true }).data;
}

export const toJsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const fromJsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Reviews in both languages, long enough to fill several shards. */
export function largeCorpus(count) {
  const random = new Random(1);
  const examples = readCsv(EXAMPLE);
  const chinese = ["屏幕很清晰，电池不耐用。", "螢幕很漂亮，服務態度很差。", "他说价格太贵了。"];
  return Array.from({ length: count }, (_, i) => {
    const [a, b] = [0, 1].map(() => examples[random.below(examples.length)]);
    return {
      product: a.product,
      date: a.date,
      rating: a.rating,
      text: i % 10 === 0 ? chinese[random.below(3)] : `${a.review} ${b.review} The part${random.below(300)} is fine.`,
    };
  });
}

export function checksums(folder) {
  return JSON.parse(readFileSync(join(folder, "run.json"), "utf8")).files;
}

/** Every way to give each of `length` places one of `choices` values. */
export function allSequences(length, choices) {
  return Array.from({ length: choices ** length }, (_, n) =>
    Array.from({ length }, (_, i) => Math.floor(n / choices ** i) % choices),
  );
}

export const sum = (values) => [...values].reduce((a, b) => a + b, 0);

/** Seeded and quick; with FUZZ_SECONDS set, fresh cases for that long. */
export const FUZZ = process.env.FUZZ_SECONDS
  ? { numRuns: 1e9, plugins: [interruptAfterTimeLimit(1000 * process.env.FUZZ_SECONDS)] }
  : { seed: 1, numRuns: 400 };
