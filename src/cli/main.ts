#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { UsageError } from "../errors.ts";
import { version } from "../paths.ts";
import { printable } from "./terminal.ts";

// npm only warns of an older Node, which would then fail in the middle of a run.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`doxa: Node 26 or later is needed, and this is ${process.version}.`);
  process.exit(1);
}

// V8's helper threads cost CPU time and memory, and on busy cores they save no waiting.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=300 --single-threaded-gc");

const toNumber = (value: string): number => (value.trim() === "" ? Number.NaN : Number(value));
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const program = new Command("doxa")
  .description("Says who thinks what about what, in English and Chinese reviews and news.")
  .version(version())
  .exitOverride()
  .configureOutput({
    outputError: (message, write) =>
      write(
        `doxa: ${message
          .replace(/^error: /, "")
          .trim()
          .replace(/\n/g, " ")}. See "doxa help ${commandName()}".\n`.replace(' "doxa help ".', ' "doxa help".'),
      ),
  });

function commandName(): string {
  return program.commands.map((one) => one.name()).find((name) => name === process.argv[2]) ?? "";
}

function command(usage: string, description: string, readsFiles = true): Command {
  const added = program.command(usage).description(description);
  if (readsFiles) {
    added
      .option("--text <column>", "the column of text; repeat it to join several (default: found)", collect)
      .option("--id <column>", 'the column of ids (default: "id", else the row number)')
      .option("--encoding <name>", "such as utf-8, utf-16le, gb18030, big5 or windows-1252 (default: detected)");
  }
  return added
    .option(
      "--method <name>",
      usage.startsWith("mine")
        ? "hybrid (default), wtm, or another from docs/methods.md"
        : "hybrid (default) or postech",
    )
    .option(
      "--min-words <n>",
      "with postech: the words to be tagged for a sentence to be opinionated, 1 to 3",
      toNumber,
    )
    .option("--lang <code>", "en or zh (default: detected for each record)")
    .option("--model <folder>", 'a model written by "doxa train"')
    .option("--threads <n>", "(default: all cores)", toNumber)
    .option("--quiet", "print only results and problems");
}

// Each command's code is loaded when it is called.
command("mine <files...>", "rank what people talk about, and write tables and a report")
  .option("--out <folder>", "the result folder", "doxa-results")
  .option("--by <column>", "the column of products to compare (default: found)")
  .option("--date <column>", "the column of dates (default: found)")
  .option("--date-order <order>", "dmy, mdy or ymd, for dates such as 01/02/2024")
  .option("--rating <column>", "the column of ratings (default: found)")
  .option("--about <term>", "keep only the documents that mention this")
  .option("--aspects <file>", "an edited aspects.csv")
  .option("--speakers <file>", "an edited speakers.csv")
  .option("--format <name>", "xlsx also gathers the tables in one workbook")
  .option("--top <n>", "keep this many targets", toNumber)
  .option("--threshold <score>", "keep the targets with at least this score", toNumber)
  .option("--ibm <n>", "the last alignment model to train: 1, 2 or 3", toNumber)
  .option("--lambda <x>", "from 0 to 1: a target's own importance against the graph", toNumber)
  .option("--spark <master>", "run on Apache Spark")
  .action(async (files, options) => (await import("./mine.ts")).run(files, options));

command("extract [files...]", "print each record with its opinions and statements, as JSON Lines")
  .option("--sentences", "also list each sentence, and whether it is opinionated")
  .action(async (files, options) => (await import("./extract.ts")).run(files, options));

command("evaluate <gold...>", "score against gold data")
  .option("--predicted <file>", "records, or a targets.csv, to score (default: Doxa's own)")
  .option("--targets", "score the ranked targets of mine instead of spans")
  .option("--errors", "list each error")
  .option("--json", "print JSON")
  .action(async (files, options) => (await import("./evaluate.ts")).run(files, options));

command("train <files...>", "learn from labelled records")
  .requiredOption("--out <folder>", "the model folder to write")
  .option("--from-scratch", "start afresh instead of adapting the shipped model")
  .action(async (files, options) => (await import("./train.ts")).run(files, options));

command("serve", "start the HTTP API, with a page to try a text", false)
  .option("--port <n>", "0 takes a free one", toNumber, 8080)
  .option("--host <address>", "where to listen", "127.0.0.1")
  .action(async (options) => (await import("./serve.ts")).run(options));

const SYSTEM_ERRORS: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space, or give --out a folder on another disk",
  EDQUOT: "The disk quota is used up. Free some space",
  EACCES: "Permission denied. Choose a place that you may read and write",
  EROFS: "The disk is read-only. Give --out a folder elsewhere",
  EBUSY: "A file is in use. Close it in the program that has it open",
};

function fail(error: NodeJS.ErrnoException): never {
  // The reader has all that it wants, as after "| head".
  if (error.code === "EPIPE") process.exit(0);
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  const advice = SYSTEM_ERRORS[error.code ?? ""];
  process.stderr.write(`doxa: ${printable(advice ? `${advice} (${error.message}).` : error.message)}\n`);
  if (process.env.DOXA_DEBUG) console.error(error);
  process.exit(error instanceof UsageError ? 2 : 1);
}

process.stdout.on("error", fail);
process.stderr.on("error", () => {});
process.on("uncaughtException", fail);
await program.parseAsync().catch(fail);
