import { createInterface } from "node:readline";
import { type PassTask, runTask, type TaskInput, type TaskName } from "./tasks.ts";
import { Workspace } from "./workspace.ts";

/** An error loses its class between threads, so it travels as data. */
export type Outcome = { result: unknown } | { failure: { name: string; message: string; code?: string } };

export default async function work<Name extends TaskName>({
  name,
  input,
}: {
  name: Name;
  input: TaskInput<Name>;
}): Promise<Outcome> {
  try {
    return { result: await runTask(name, input) };
  } catch (error) {
    const { name: kind, message, code } = error as NodeJS.ErrnoException;
    return { failure: { name: kind, message, code } };
  }
}

/** The process behind Spark's `TRANSFORM`: each input line names a task in the workspace, whose outcome goes beside it. */
export async function serveSpark(workspace: string): Promise<void> {
  const files = new Workspace(workspace);
  for await (const line of createInterface({ input: process.stdin })) {
    const task = `task-${line.trim()}`;
    files.save(`${task}-outcome`, await work({ name: "pass", input: files.load<PassTask>(task) }));
    process.stdout.write(`${task}\n`);
  }
}
