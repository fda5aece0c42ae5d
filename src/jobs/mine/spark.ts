import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { InputError } from "../../errors.ts";
import { packagePath } from "../../paths.ts";
import type { PassTask } from "../tasks.ts";
import { resultOf } from "../threads.ts";
import type { Outcome } from "../worker.ts";
import type { Workspace } from "../workspace.ts";
import type { Executor } from "./runner.ts";

const LAUNCHER = "doxa-task.mjs";
/** All that the passes load from outside the package; a scope is copied whole. */
const RUNTIME_PACKAGES = ["@node-rs", "opencc-js", "entities"];

function findSparkSql(): string {
  const folders = [
    process.env.SPARK_HOME && join(process.env.SPARK_HOME, "bin"),
    ...(process.env.PATH ?? "").split(delimiter),
  ];
  const found = folders
    .filter(Boolean)
    .map((folder) => join(folder as string, "spark-sql"))
    .find(existsSync);
  if (!found)
    throw new InputError(
      '--spark needs spark-sql on PATH or under SPARK_HOME. Get it with "pip install pyspark", or from spark.apache.org.',
    );
  return found;
}

/** Copies Doxa and its models to the shared storage, so that executors need only Node. Returns the worker's URL. */
function shipRuntime(work: Workspace): string {
  const runtime = work.pathOf("runtime");
  for (const part of ["dist", "models", "package.json"])
    cpSync(packagePath(part), join(runtime, part), { recursive: true });
  const searched = createRequire(import.meta.url).resolve.paths("opencc-js") ?? [];
  for (const name of RUNTIME_PACKAGES) {
    const from = searched.map((folder) => join(folder, name)).find(existsSync) as string;
    cpSync(from, join(runtime, "node_modules", name), { recursive: true, dereference: true });
  }
  return pathToFileURL(join(runtime, "dist/worker.js")).href;
}

/** One `spark-sql` process for the whole run, as each start takes ten seconds. Only numbers of ours enter its SQL. */
class SparkSession {
  /** Spark leaves logs and a metastore in its working folder. */
  private readonly folder = mkdtempSync(join(tmpdir(), "doxa-spark-"));
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string>;
  private readonly ended: Promise<unknown>;
  private complaint = "";

  constructor(program: string, master: string, work: Workspace) {
    writeFileSync(
      join(this.folder, LAUNCHER),
      `await (await import(${JSON.stringify(shipRuntime(work))})).serveSpark(${JSON.stringify(work.path)});\n`,
    );
    this.child = spawn(
      program,
      [
        `--master=${master}`,
        "--name",
        "doxa",
        "--files",
        LAUNCHER,
        "--conf",
        "spark.sql.catalogImplementation=in-memory",
      ],
      { cwd: this.folder },
    );
    this.ended = new Promise((resolve) => this.child.on("close", resolve).on("error", resolve));
    this.child.stdin.on("error", () => {});
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    createInterface({ input: this.child.stderr }).on("line", (line) => {
      if (/Exception|Error\b/.test(line) && !/^\s+at /.test(line)) this.complaint = line.trim().slice(0, 400);
    });
  }

  /** Runs a statement and returns its rows. After an error, `spark-sql` carries on with the next statement. */
  async query(sql: string): Promise<string[]> {
    const rows: string[] = [];
    this.child.stdin.write(`${sql};\nSELECT concat('end', '-of-rows');\n`);
    for (let line = await this.lines.next(); !line.done; line = await this.lines.next()) {
      if (line.value.endsWith("end-of-rows")) return rows;
      rows.push(line.value);
    }
    await this.ended;
    throw this.failure();
  }

  failure(): InputError {
    const advice = this.complaint.includes("getSubject")
      ? "This Spark is too old for this Java: upgrade Spark, or set JAVA_HOME to Java 21"
      : "Check the master, and that executors have Node 26 and see the folder around --out";
    return new InputError(`Spark did not finish: ${this.complaint || "it gave no reason"}. ${advice}.`);
  }

  async close(): Promise<void> {
    this.child.stdin.end("quit;\n");
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 20_000);
    await this.ended;
    clearTimeout(timer);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Runs the passes through Spark SQL's `TRANSFORM`. `slots` is by default the cluster's parallelism. */
export async function sparkExecutor(master: string, work: Workspace, slots?: number): Promise<Executor> {
  const session = new SparkSession(findSparkSql(), master, work);
  const rows = await session
    .query("SELECT concat('cores-', count(DISTINCT spark_partition_id())) FROM range(100000)")
    .catch(async (error: unknown) => {
      await session.close();
      throw error;
    });
  const cores = Number(/cores-(\d+)/.exec(rows.join())?.[1] ?? 2);
  let next = 0;
  return {
    slots: slots ?? cores,
    async *run(tasks: AsyncIterable<PassTask>): AsyncGenerator<unknown> {
      // A task starts Node and loads the models, so each is given many shards.
      const dealt: PassTask[] = [];
      let count = 0;
      for await (const task of tasks) {
        if (count < 2 * (slots ?? cores)) dealt.push(task);
        else dealt[count % dealt.length].shards.push(...task.shards);
        count++;
      }
      const first = next;
      for (const task of dealt) {
        rmSync(work.pathOf(`task-${next}-outcome`), { force: true });
        work.save(`task-${next++}`, task);
      }
      // One task a partition. Spark runs again any whose executor dies.
      await session.query(
        `SELECT TRANSFORM(id) USING 'node ${LAUNCHER}' AS task FROM range(${first}, ${next}, 1, ${next - first})`,
      );
      for (let task = first; task < next; task++) {
        if (!work.has(`task-${task}-outcome`)) throw session.failure();
        yield resultOf(work.load<Outcome>(`task-${task}-outcome`));
        rmSync(work.pathOf(`task-${task}-outcome`));
      }
    },
    close: () => session.close(),
  };
}
