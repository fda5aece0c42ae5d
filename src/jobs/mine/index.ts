import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { feedbackOf } from "../../corpus/hybrid.ts";
import { METHODS } from "../../corpus/methods.ts";
import { InputError, UsageError } from "../../errors.ts";
import { listNames } from "../../io/columns.ts";
import { OwnedFolder } from "../../io/owned-folder.ts";
import { Files } from "../../io/records.ts";
import { RESULT_FOLDER, RESULT_FORMAT, ResultWriter } from "../../io/result-writer.ts";
import { formatCount } from "../../limits.ts";
import { version } from "../../paths.ts";
import { REPORT_HOLDERS, WHOLE_SAMPLE } from "../../report/sampler.ts";
import type { Language } from "../../text/language.ts";
import { engineFor } from "../engine.ts";
import type { Input } from "../input.ts";
import { threadCount } from "../threads.ts";
import { Workspace } from "../workspace.ts";
import { aspectsOfTerms, chooseTargets } from "./choose-targets.ts";
import { readEdits, speakerRows, unmatchedSpeakers } from "./edits.ts";
import { learnCorpus } from "./learn-corpus.ts";
import { type MineOptions, settle } from "./options.ts";
import { reportData } from "./report-data.ts";
import { describeInput, type Run } from "./run-summary.ts";
import { localExecutor, Runner } from "./runner.ts";
import { type SpooledInput, spool } from "./spool.ts";
import { buildTables, type Tables } from "./tables.ts";
import { addWorkbook, writeResults } from "./write-results.ts";

export interface MineResult extends Tables {
  run: Run;
}

/** The workspace that a killed run left for this same job, else an empty one. */
function openWorkspace(scratch: string, job: string | undefined): Workspace {
  const work = new Workspace(join(scratch, "passes"));
  if (job === undefined || !work.has("job") || work.load("job") !== job)
    rmSync(work.path, { recursive: true, force: true });
  mkdirSync(work.path, { recursive: true });
  work.save("job", job);
  return work;
}

async function runPasses(
  input: Input,
  options: MineOptions,
  runner: Runner,
  folder: OwnedFolder | undefined,
): Promise<MineResult> {
  const began = performance.now();
  const { engine: engineOptions, settings } = settle(options);
  const engine = engineFor(engineOptions);
  const { source, rank } = METHODS[settings.method];
  const say = (message: string, isProblem = false): void => options.onMessage?.(message, isProblem);
  const edits = await readEdits(options, folder);
  for (const path of Object.values(edits.sources)) say(`Applying your edits in ${path}.`);

  const counts = await runner.run("analyse", { engine: engineOptions, source }, spool(input, options, engine, runner));
  const summary = runner.work.load<SpooledInput>("input");
  const described = describeInput(summary, counts);
  const { mined, empty, otherLanguage } = described.records;
  runner.shardCount = summary.shards;
  if (runner.resumed > 0) say("Carrying on from a run that was cut short.");
  for (const message of summary.messages) say(message, true);
  if (mined <= empty) throw new InputError("None of the text is English or Chinese. If it is, say which with --lang.");
  if (otherLanguage > 0)
    say(`Records that are neither English nor Chinese, and were not mined: ${formatCount(otherLanguage)}.`, true);

  const languageOf = (code: string): Language => engine.pipeline(code)?.language as Language;
  const { evidence, floors } = await learnCorpus(runner, settings, described.sentences, languageOf);
  const ranking = runner.timed("ranking", () => rank(evidence));
  const speakers = speakerRows(counts.speakers, [...counts.sentences.keys()].map(languageOf), edits);
  const selection = chooseTargets(evidence, ranking, engine, {
    ...options,
    rules: edits.aspects,
    speakers: new Map(speakers.map(({ name, speaker }) => [name.toLowerCase(), speaker])),
  });
  const unmatched = [...selection.unmatched, ...unmatchedSpeakers(speakers)];
  if (unmatched.length > 0) say(`These names in your edits match nothing in the text: ${listNames(unmatched)}.`, true);
  const renamed = speakers.filter(({ name, speaker }) => name !== speaker);

  const tally = await runner.run("output", {
    engine: engineOptions,
    isAligned: settings.ibm > 0,
    feedback: source === "model" ? feedbackOf(evidence, ranking) : undefined,
    targetCount: evidence.terms.targetCount,
    aspectOf: aspectsOfTerms(evidence, selection),
    aspects: selection.aspects.map(({ name }) => name),
    speakers: new Map(renamed.map(({ name, speaker }) => [name, speaker])),
    sampledSpeakers: new Set(speakers.slice(0, 10 * REPORT_HOLDERS).map(({ speaker }) => speaker)),
    facets: summary.facets,
    columns: summary.columns,
    hasEverySentence: Math.max(counts.opinions, described.sentences) <= WHOLE_SAMPLE,
    writesFiles: folder !== undefined,
  });
  const tables = buildTables(evidence, ranking.scores, selection, tally, summary.facets);
  const writer = folder && new ResultWriter(folder.draft);
  if (writer) {
    const report = reportData(input instanceof Files ? input.names : [], summary, tables, tally);
    writeResults(writer, runner.work, {
      input: summary,
      tables,
      aspects: selection.aspects,
      speakers,
      statements: tally.statements,
      report,
    });
    const onRefusal = (reason: string): void =>
      say(`No workbook was written, as ${reason}. The CSV files hold everything.`, true);
    if (options.format === "xlsx") await addWorkbook(writer, summary.columns, tally.opinions, onRefusal);
  }

  const timings = Object.entries({ ...runner.timings, total: (performance.now() - began) / 1000 });
  const run: Run = {
    generator: "doxa",
    format: RESULT_FORMAT,
    version: version(),
    options: JSON.parse(JSON.stringify({ ...options, ...settings })),
    ...described,
    opinions: tally.opinions,
    threshold: options.threshold ?? ranking.threshold,
    floors,
    edited: Object.keys(edits.sources),
    resumedPasses: runner.resumed,
    timings: Object.fromEntries(timings.map(([name, seconds]) => [name, Math.round(1000 * seconds) / 1000])),
    files: writer?.checksums ?? {},
  };
  writer?.finish(run);
  // A Ctrl-C pressed meanwhile is heard here, before the earlier result is replaced.
  await setImmediate();
  for (const name of folder?.publish(edits.absorbed) ?? [])
    say(`Your edited copy is kept as ${join(options.out as string, name)}.`, true);
  return { ...tables, run };
}

/** The main job: learns from the texts what is talked about, ranks it, and ties every count to its sentences. */
export async function mine(input: Input, options: MineOptions = {}): Promise<MineResult> {
  const { engine, settings } = settle(options);
  const threads = threadCount(options.threads);
  if (options.spark !== undefined && options.out === undefined)
    throw new UsageError("Spark needs `out`, on storage that the cluster shares.");
  const folder = options.out === undefined ? undefined : new OwnedFolder(options.out, RESULT_FOLDER);
  const scratch = folder?.scratch ?? mkdtempSync(join(tmpdir(), "doxa-"));
  const tidy = (): void => (folder ? folder.close() : rmSync(scratch, { recursive: true, force: true }));
  process.once("exit", tidy);
  try {
    const identity = input instanceof Files ? input.identity : undefined;
    const { about, by, date, rating, dateOrder } = options;
    const job =
      identity &&
      JSON.stringify([
        version(),
        process.versions.v8,
        identity,
        engine,
        engineFor(engine).models.fingerprint,
        settings,
        about,
        by,
        date,
        rating,
        dateOrder,
      ]);
    const work = openWorkspace(scratch, job);
    const executor =
      options.spark === undefined
        ? localExecutor(threads, () => runner.shardCount <= 1)
        : await (await import("./spark.ts")).sparkExecutor(options.spark, work, options.threads);
    const runner: Runner = new Runner(work, executor, options.onProgress ?? (() => {}));
    return await runPasses(input, options, runner, folder).finally(() => executor.close());
  } finally {
    process.off("exit", tidy);
    tidy();
  }
}
