import { UNKNOWN_LANGUAGE } from "../lang/index.ts";
import { Utf8List } from "../text/arrays.ts";
import { type AnalysedRecord, documentsOf, type InputRecord } from "../text/record.ts";
import { type EngineOptions, engineFor } from "./engine.ts";
import type { PassName } from "./mine/passes.ts";
import { Workspace } from "./workspace.ts";

export interface ExtractTask {
  records: InputRecord[];
  options: EngineOptions & { sentences?: boolean };
}

export interface PassTask {
  workspace: string;
  pass: PassName;
  /** The workspace file that holds the parameters. */
  parameters: string;
  shards: number[];
}

export interface ExtractedLines {
  /** A record a line, as UTF-8. */
  lines: Uint8Array;
  /** Records in a language that Doxa does not read. */
  unread: number;
}

/** All that a worker can be asked to do. The main thread runs the same functions when it works alone. */
export const TASKS = {
  extract({ records, options }: ExtractTask): AnalysedRecord[] {
    return engineFor(options).extract(records, options);
  },

  /** Serialised where the work was done, as bytes cross between threads far more cheaply than objects. */
  extractLines(task: ExtractTask): ExtractedLines {
    const engine = engineFor(task.options);
    const lines = new Utf8List();
    let unread = 0;
    for (const records of documentsOf(task.records)) {
      for (const record of engine.extract(records, task.options)) {
        lines.push(`${JSON.stringify(record)}\n`);
        unread += Number(record.lang === UNKNOWN_LANGUAGE);
      }
    }
    return { lines: new Uint8Array(lines.take()), unread };
  },

  async pass({ workspace, pass, parameters, shards }: PassTask): Promise<unknown> {
    const { PASSES } = await import("./mine/passes.ts");
    const work = new Workspace(workspace);
    return PASSES[pass].run(work, shards, work.load<never>(parameters));
  },
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export async function runTask<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskResult<Name>> {
  return (await TASKS[name](input as never)) as TaskResult<Name>;
}
