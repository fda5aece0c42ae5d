import type { AnalysedRecord } from "../text/record.ts";
import { type EngineOptions, engineFor } from "./engine.ts";
import { batchesOf, type Input, type Text, toRecord, weightOf } from "./input.ts";
import { runTask, type TaskResult } from "./tasks.ts";
import { mapInOrder, Threads, threadCount } from "./threads.ts";

export interface ExtractOptions extends EngineOptions {
  /** Adds `sentences` to each record: each one's span, and whether it is opinionated. */
  sentences?: boolean;
}

export interface StreamOptions extends ExtractOptions {
  /** By default, all cores. Small inputs are done without threads. */
  threads?: number;
}

const BATCH_CHARACTERS = 60_000;
/** Starting threads and warming their models costs about as much as analysing this much text. */
const THREADS_PAY_AFTER = 300_000;

/** Analyses one text, at once. */
export function extract(text: Text, options: ExtractOptions = {}): AnalysedRecord {
  return engineFor(options).extract([toRecord(text, 1)], options)[0];
}

export async function* extractBatches<Name extends "extract" | "extractLines">(
  name: Name,
  input: Input,
  options: StreamOptions,
): AsyncGenerator<TaskResult<Name>> {
  const { model, lang, method, minWords, sentences } = options;
  const threads = new Threads(threadCount(options.threads));
  engineFor(options);
  let seen = 0;
  try {
    yield* mapInOrder(batchesOf(input, BATCH_CHARACTERS, true), 3 * threads.count, (records) => {
      const task = { records, options: { model, lang, method, minWords, sentences } };
      const weight = records.reduce((sum, record) => sum + weightOf(record), 0);
      seen += weight;
      return threads.count > 1 && seen > THREADS_PAY_AFTER && weight > 2000
        ? threads.run(name, task)
        : runTask(name, task);
    });
  } finally {
    await threads.close();
  }
}

/** Analyses any number of texts, in order. It reads ahead only a little, so the input may be endless. */
export async function* extractAll(input: Input, options: StreamOptions = {}): AsyncGenerator<AnalysedRecord> {
  for await (const batch of extractBatches("extract", input, options)) yield* batch;
}
