import { InputError } from "../../errors.ts";
import { Files, type ReadReport } from "../../io/records.ts";
import { plainValue, type Values } from "../../io/rows.ts";
import { documentsOf } from "../../text/record.ts";
import type { Engine } from "../engine.ts";
import { batchesOf, type Input } from "../input.ts";
import { mentionTest } from "./about.ts";
import type { MineOptions } from "./options.ts";
import type { Runner } from "./runner.ts";
import { type InputSummary, InputSurvey } from "./survey.ts";

export interface SpooledInput extends InputSummary {
  /** Records before `about` chose among them. */
  read: number;
  reading?: ReadReport;
}

const SHARD_CHARACTERS = 500_000;

/** Writes the input to the workspace as `records-N`, yielding each number, and at the end its summary as `input`. */
export async function* spool(
  input: Input,
  options: MineOptions,
  engine: Engine,
  runner: Runner,
): AsyncGenerator<number> {
  const survey = new InputSurvey(options, (record) => input instanceof Files && input.firstRecords.has(record));
  const isAbout = options.about === undefined ? undefined : mentionTest(options.about, engine);
  let read = 0;
  runner.shardCount = 0;
  for await (const batch of batchesOf(input, SHARD_CHARACTERS, false)) {
    read += batch.length;
    const records = isAbout ? [...documentsOf(batch)].filter((document) => document.some(isAbout)).flat() : batch;
    if (records.length === 0) continue;
    // A program's own records may hold dates and big integers.
    if (!(input instanceof Files)) for (const record of records) record.fields = plainValue(record.fields) as Values;
    survey.add(records);
    runner.work.save(`records-${runner.shardCount}`, records);
    // Each shard is handed on one late, so that a lone shard is known to be alone and starts no threads.
    if (runner.shardCount++ > 0) yield runner.shardCount - 2;
  }
  const summary = survey.finish(runner.shardCount);
  const name = input instanceof Files ? input.names.join(", ") || "The folder" : "The input";
  if (read > 0 && summary.records === 0)
    throw new InputError(`No document mentions "${options.about}". Try another --about.`);
  if (summary.records === summary.empty)
    throw new InputError(`${name} is empty: it holds no text to mine. Check that it is the right file.`);
  runner.work.save("input", { ...summary, read, reading: input instanceof Files ? input.report : undefined });
  yield runner.shardCount - 1;
}
