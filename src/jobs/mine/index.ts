import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { impliedAspects } from "../../corpus/aspects.ts";
import { feedbackOf } from "../../corpus/hybrid.ts";
import { METHODS } from "../../corpus/methods.ts";
import { mergeSpeakers } from "../../corpus/speaker-names.ts";
import { InputError, UsageError } from "../../errors.ts";
import { readAspectRules, readSpeakerRules, type SpeakerRule } from "../../io/edited-tables.ts";
import { fileChecksum, OwnedFolder } from "../../io/owned-folder.ts";
import { Files, type ReadReport } from "../../io/records.ts";
import { RESULT_FOLDER, RESULT_FORMAT, ResultWriter, RUN_FILE } from "../../io/result-writer.ts";
import { UNKNOWN_LANGUAGE } from "../../lang/index.ts";
import { formatCount } from "../../limits.ts";
import { version } from "../../paths.ts";
import { REPORT_HOLDERS, WHOLE_SAMPLE } from "../../report/sampler.ts";
import type { Language } from "../../text/language.ts";
import { engineFor } from "../engine.ts";
import type { Input } from "../input.ts";
import { threadCount } from "../threads.ts";
import { Workspace } from "../workspace.ts";
import { chooseTargets } from "./choose-targets.ts";
import { learnCorpus } from "./learn-corpus.ts";
import { type MineOptions, settle } from "./options.ts";
import { reportData } from "./report-data.ts";
import { localExecutor, Runner } from "./runner.ts";
import { spool } from "./spool.ts";
import type { InputSummary } from "./survey.ts";
import { buildTables, type Tables } from "./tables.ts";
import { addWorkbook, type SpeakerRow, writeResults } from "./write-results.ts";

/** The contents of `run.json`. */
export interface Run {
  generator: "doxa";
  format: number;
  version: string;
  options: Record<string, unknown>;
  records: {
    read: number;
    mined: number;
    skipped: number;
    empty: number;
    repeated: number;
    otherLanguage: number;
    byLanguage: Record<string, number>;
  };
  skippedRows: ReadReport["skippedRows"];
  columns: { text?: Record<string, string[]>; by?: string; date?: string; rating?: string };
  sentences: number;
  opinions: number;
  threshold: number;
  /** The least count at which a phrase, and a pair, was kept; 1 unless the corpus is large. */
  floors: { phrases: number; pairs: number };
  /** Which of `aspects.csv` and `speakers.csv` hold the user's choices. */
  edited: string[];
  /** Passes taken over from a run that was killed. */
  resumedPasses: number;
  /** Seconds. */
  timings: Record<string, number>;
  /** SHA-256 of each file as written, by which edits are told. */
  files: Record<string, string>;
}

export interface MineResult extends Tables {
  run: Run;
}

/** The user's file of choices: the one named, else the one in the result folder if it holds any. */
function editedTable(name: string, named: string | undefined, folder: OwnedFolder | undefined): string | undefined {
  const earlier = folder?.readIndex() as Run | undefined;
  if (named !== undefined || !folder || !earlier || !existsSync(join(folder.path, name))) return named;
  return earlier.edited?.includes(name) || folder.isEdited(name) ? join(folder.path, name) : undefined;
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

function speakerRows(
  counts: Map<string, number>,
  languages: Language[],
  rules: Map<string, SpeakerRule>,
): SpeakerRow[] {
  const merged = mergeSpeakers(
    counts,
    languages.map(({ names }) => names),
  );
  return [...new Set([...merged.keys(), ...rules.keys()])].map((name) => {
    const automatic = merged.get(name) ?? name;
    return {
      name,
      speaker: (rules.get(name) ?? rules.get(automatic))?.speaker ?? automatic,
      count: counts.get(name) ?? 0,
      notes: rules.get(name)?.notes,
    };
  });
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
  const method = METHODS[settings.method];
  const say = (message: string, isProblem = false): void => options.onMessage?.(message, isProblem);
  const edited = {
    "aspects.csv": editedTable("aspects.csv", options.aspects, folder),
    "speakers.csv": editedTable("speakers.csv", options.speakers, folder),
  };
  // Taken before reading, so that an edit made during the run is not mistaken for one that was applied.
  const inFolder = Object.entries(edited).filter(
    ([name, path]) => folder && path !== undefined && resolve(path) === join(folder.path, name) && existsSync(path),
  );
  const applied = Object.fromEntries(inFolder.map(([name, path]) => [name, fileChecksum(path as string)]));
  const rules = edited["aspects.csv"] === undefined ? undefined : await readAspectRules(edited["aspects.csv"]);
  const speakerRules =
    edited["speakers.csv"] === undefined ? new Map() : await readSpeakerRules(edited["speakers.csv"]);
  for (const path of Object.values(edited)) if (path !== undefined) say(`Applying your edits in ${path}.`);

  const counts = await runner.run(
    "analyse",
    { engine: engineOptions, source: method.source },
    spool(input, options, engine, runner),
  );
  const summary = runner.work.load<InputSummary & { read: number; reading?: ReadReport }>("input");
  const { facets } = summary;
  const otherLanguage = counts.records.get(UNKNOWN_LANGUAGE) ?? 0;
  runner.shardCount = summary.shards;
  if (runner.resumed > 0) say("Carrying on from a run that was cut short.");
  for (const message of summary.messages) say(message, true);
  if (otherLanguage > 0 && otherLanguage + summary.empty >= summary.records)
    throw new InputError("None of the text is English or Chinese. If it is, say which with --lang.");
  if (otherLanguage > 0)
    say(`${formatCount(otherLanguage)} of the records are neither English nor Chinese, and were not mined.`, true);

  const languageOf = (code: string): Language => engine.pipeline(code)?.language as Language;
  const sentences = [...counts.sentences.values()].reduce((sum, count) => sum + count, 0);
  const { evidence, floors } = await learnCorpus(runner, settings, sentences, languageOf);
  const rankingBegan = performance.now();
  const ranking = method.rank(evidence);
  runner.timings.ranking = (performance.now() - rankingBegan) / 1000;
  const selection = chooseTargets(evidence, ranking, engine, { ...options, rules });
  const { targetCount, list } = evidence.terms;
  const aspectOf = new Int32Array(list.length).fill(-1);
  const accepted = new Set(selection.targets);
  for (const [aspect, { members }] of selection.aspects.entries())
    for (const id of members) if (accepted.has(id)) aspectOf[id] = aspect;
  aspectOf.set(impliedAspects(evidence.graph, aspectOf).subarray(targetCount), targetCount);
  const speakers = speakerRows(counts.speakers, [...counts.sentences.keys()].map(languageOf), speakerRules);

  const tally = await runner.run("output", {
    engine: engineOptions,
    isAligned: settings.ibm > 0,
    feedback: method.source === "model" ? feedbackOf(evidence, ranking) : undefined,
    targetCount,
    aspectOf,
    aspects: selection.aspects.map(({ name }) => name),
    speakers: new Map(
      speakers.filter(({ name, speaker }) => name !== speaker).map(({ name, speaker }) => [name, speaker]),
    ),
    sampledSpeakers: new Set(speakers.slice(0, 10 * REPORT_HOLDERS).map(({ speaker }) => speaker)),
    facets,
    columns: summary.columns,
    hasEverySentence: Math.max(counts.opinions, sentences) <= WHOLE_SAMPLE,
  });
  const tables = buildTables(evidence, ranking.scores, selection, tally, facets);
  const writer = folder && new ResultWriter(folder.draft);
  if (writer) {
    const title =
      input instanceof Files
        ? input.names
            .slice(0, 3)
            .map((name) => basename(name))
            .join(", ") + (input.names.length > 3 ? " and more" : "")
        : "";
    const report = reportData(title, summary, tables, tally);
    writeResults(writer, runner.work, {
      input: summary,
      tables,
      aspects: selection.aspects,
      speakers,
      statements: tally.statements,
      report,
    });
    if (options.format === "xlsx")
      await addWorkbook(writer, summary.columns, tally.opinions, (reason) =>
        say(`No workbook was written, as ${reason}. The CSV files hold everything.`, true),
      );
  }

  const { read, records, empty, repeated, reading } = summary;
  const timings = { ...runner.timings, total: (performance.now() - began) / 1000 };
  const run: Run = {
    generator: "doxa",
    format: RESULT_FORMAT,
    version: version(),
    options: JSON.parse(JSON.stringify({ ...options, ...settings })),
    records: {
      read,
      mined: records - otherLanguage,
      skipped: reading?.skipped ?? 0,
      empty,
      repeated,
      otherLanguage,
      byLanguage: Object.fromEntries([...counts.records].sort()),
    },
    skippedRows: reading?.skippedRows ?? [],
    columns: { text: reading?.textColumns, by: facets.by, date: facets.date, rating: facets.rating },
    sentences,
    opinions: tally.opinions,
    threshold: options.threshold ?? ranking.threshold,
    floors,
    edited: Object.entries(edited).flatMap(([name, path]) => (path === undefined ? [] : name)),
    resumedPasses: runner.resumed,
    timings: Object.fromEntries(
      Object.entries(timings).map(([name, seconds]) => [name, Math.round(1000 * seconds) / 1000]),
    ),
    files: writer?.checksums ?? {},
  };
  if (folder) {
    writeFileSync(join(folder.draft, RUN_FILE), `${JSON.stringify(run, null, 2)}\n`);
    for (const name of folder.publish(applied))
      say(`Your edited copy is kept as ${join(options.out as string, name)}.`, true);
  }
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
