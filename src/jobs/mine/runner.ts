import { rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { type PassTask, runTask } from "../tasks.ts";
import { mapInOrder, Threads } from "../threads.ts";
import type { Workspace } from "../workspace.ts";
import { PASSES, type PassName, type PassParameters, type PassResult } from "./passes.ts";

/** Where tasks run. */
export interface Executor {
  /** How many tasks a pass is best cut into. */
  readonly slots: number;
  /** The tasks' results, in order. Tasks may still be arriving while the first ones run. */
  run(tasks: AsyncIterable<PassTask>): AsyncIterable<unknown>;
  /** Frees the workers' memory: after the pass that needs the language models, and after the last. */
  release?(): Promise<void>;
  close(): Promise<void>;
}

/** Worker threads; or, for an input of one shard, the calling thread. */
export function localExecutor(slots: number, isSmall: () => boolean): Executor {
  const threads = new Threads(slots);
  return {
    slots,
    run: (tasks) =>
      mapInOrder(tasks, slots > 1 ? 3 * slots : 1, (task) =>
        // A turn of the event loop before each task lets Ctrl-C be heard.
        slots > 1 && !isSmall() ? threads.run("pass", task) : setImmediate().then(() => runTask("pass", task)),
      ),
    release: () => threads.close(),
    close: () => threads.close(),
  };
}

/** Runs passes, and keeps each one's result so that a killed run can carry on after it. */
export class Runner {
  shardCount = 0;
  /** Seconds, by pass. */
  readonly timings: Record<string, number> = {};
  resumed = 0;
  private step = 0;

  constructor(
    readonly work: Workspace,
    private readonly executor: Executor,
    private readonly onProgress: (pass: string, done: number, total: number) => void,
  ) {}

  /** Work of the driver's own, timed like a pass. */
  timed<T>(name: string, work: () => T): T {
    const began = performance.now();
    const result = work();
    this.timings[name] = (performance.now() - began) / 1000;
    return result;
  }

  /** `arriving` yields shards as they are written; by default all shards are dealt out among the slots. */
  async run<Name extends PassName>(
    pass: Name,
    parameters: PassParameters<Name>,
    arriving?: AsyncIterable<number>,
  ): Promise<PassResult<Name>> {
    const began = performance.now();
    const { work } = this;
    const step = ++this.step;
    if (work.has(`result-${step}`)) {
      this.resumed++;
      return work.load(`result-${step}`);
    }
    work.save(`parameters-${step}`, parameters);
    const groups = Array.from({ length: Math.min(this.executor.slots, this.shardCount) }, (): number[] => []);
    for (let shard = 0; shard < this.shardCount; shard++) groups[shard % groups.length].push(shard);
    async function* tasks(): AsyncGenerator<PassTask> {
      for await (const shards of arriving ?? groups)
        yield { workspace: work.path, pass, parameters: `parameters-${step}`, shards: [shards].flat() };
    }
    let result: PassResult<Name> | undefined;
    let done = 0;
    for await (const part of this.executor.run(tasks())) {
      result = (result === undefined ? part : PASSES[pass].merge(result as never, part as never)) as PassResult<Name>;
      this.onProgress(pass, ++done, arriving ? this.shardCount : groups.length);
    }
    if (pass === "analyse" || pass === "output") await this.executor.release?.();
    // The last pass also depends on the aspect file, which may be edited between two attempts.
    if (pass !== "output") work.save(`result-${step}`, result);
    rmSync(work.pathOf(`parameters-${step}`));
    this.timings[pass] = (this.timings[pass] ?? 0) + (performance.now() - began) / 1000;
    return result as PassResult<Name>;
  }
}
