import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import type Tinypool from "tinypool";
import { InputError, UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { packagePath } from "../paths.ts";
import type { TaskInput, TaskName, TaskResult } from "./tasks.ts";
import type { Outcome } from "./worker.ts";

export function threadCount(threads: number = Math.min(LIMITS.threads, availableParallelism())): number {
  if (!Number.isInteger(threads) || threads < 1 || threads > LIMITS.threads)
    throw new UsageError(`--threads takes a whole number from 1 to ${LIMITS.threads}.`);
  return threads;
}

export function resultOf(outcome: Outcome): unknown {
  if ("result" in outcome) return outcome.result;
  const { name, message, code } = outcome.failure;
  throw Object.assign(new (name === "InputError" ? InputError : name === "UsageError" ? UsageError : Error)(message), {
    code,
  });
}

/** Worker threads, started when first needed. */
export class Threads {
  private pool?: Promise<Tinypool>;

  constructor(readonly count: number) {}

  async run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskResult<Name>> {
    const starting: Promise<Tinypool> =
      this.pool ??
      import("tinypool").then(({ default: Pool }) => {
        const filename = pathToFileURL(packagePath("dist/worker.js")).href;
        // Idle threads are kept, with their models warm. The host's flags, such as --input-type, are not theirs.
        const pool = new Pool({
          filename,
          minThreads: this.count,
          maxThreads: this.count,
          execArgv: [],
          // With a ceiling under 2 GB, V8 lets garbage pile up to twice the live data rather than four times.
          resourceLimits: { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 2000 },
        });
        // The pool does not notice a thread that exits without an error. Closing it fails the tasks that would wait for ever.
        for (const thread of pool.threads)
          thread.once("exit", () => this.pool === starting && this.close().catch(() => {}));
        return pool;
      });
    this.pool = starting;
    const outcome: Outcome = await (await starting).run({ name, input }).catch((error: Error) => {
      throw new Error(`A worker thread stopped (${error.message}). If memory ran out, try fewer --threads.`);
    });
    return resultOf(outcome) as TaskResult<Name>;
  }

  /** A later `run` starts new threads. */
  async close(): Promise<void> {
    const pool = this.pool;
    this.pool = undefined;
    await (await pool)?.destroy();
  }
}

/** Maps with up to `limit` calls under way. Results come in order, each as soon as it is ready, even if the input stalls. */
export async function* mapInOrder<T, R>(
  items: AsyncIterable<T>,
  limit: number,
  map: (item: T) => Promise<R>,
): AsyncGenerator<R> {
  const iterator = items[Symbol.asyncIterator]();
  const running: Promise<R>[] = [];
  // A failure to read is raised in its turn, after the results of all that came before it.
  const readNext = (): Promise<IteratorResult<T>> =>
    iterator.next().catch((error: unknown) => {
      running.push(Promise.reject(error));
      running[running.length - 1].catch(() => {});
      return { done: true, value: undefined };
    });
  let next: Promise<IteratorResult<T>> | undefined = readNext();
  try {
    while (next || running.length > 0) {
      const oldest = running[0]?.then(
        () => undefined,
        () => undefined,
      );
      const arrival: IteratorResult<T> | undefined =
        next && running.length < limit ? await Promise.race(oldest ? [oldest, next] : [next]) : undefined;
      if (!arrival) yield await (running.shift() as Promise<R>);
      else if (arrival.done) next = undefined;
      else {
        running.push(map(arrival.value));
        running[running.length - 1].catch(() => {});
        next = readNext();
      }
    }
  } finally {
    // Not awaited: a read from a stalled source may never return.
    iterator.return?.().catch(() => {});
  }
}
