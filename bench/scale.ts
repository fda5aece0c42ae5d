/** The hotel corpus once and ten times over, with a vocabulary that keeps growing: `npx tsx bench/scale.ts [METHOD]`. */
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readCorpus } from "../recipes/data.ts";
import { markdown, SCRATCH } from "./common.ts";
import { doxa, OUT } from "./timing.ts";

const records = [1, 2, 3].flatMap((n) => readCorpus(`reviews-en/unlabelled/hotels-${n}`));
const path = join(SCRATCH, "scale.jsonl");
mkdirSync(SCRATCH, { recursive: true });
rmSync(path, { force: true });
const rows = [];
for (let copy = 0; copy < 10; copy++) {
  // In each copy, every long word of one review in five gets a new spelling.
  const vary = (text: string, i: number): string =>
    copy > 0 && i % 5 === copy % 5 ? text.replace(/\b(?=[a-z]{6})/g, "bdfgjklmnp"[copy]) : text;
  appendFileSync(
    path,
    records.map((record, i) => `${JSON.stringify({ ...record, text: vary(record.text, i) })}\n`).join(""),
  );
  if (copy !== 0 && copy !== 9) continue;
  const { wall, cpu, megabytes } = doxa("mine", path, "--method", process.argv[2] ?? "hybrid");
  rows.push([copy + 1, wall.toFixed(0), cpu.toFixed(0), megabytes]);
}
for (const large of [path, OUT]) rmSync(large, { recursive: true });
console.log(markdown(["Copies", "Seconds", "CPU-seconds", "Peak MB"], rows));
