import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { CLI, checksums, doxa, largeCorpus, scratch, toJsonLines } from "../helpers.ts";

const file = scratch();
const input = file(
  "it's; a $file.jsonl",
  toJsonLines(largeCorpus(12_000).map(({ product, ...rest }) => ({ "a'); DROP TABLE x; --": product, ...rest }))),
);
const args = ["mine", input, "--by", "a'); DROP TABLE x; --", "--quiet", "--out"];

/** The executor under `root` that is now running a task of ours. */
function busyExecutor(root) {
  const rows = execFileSync("ps", ["-eww", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => /(\d+) +(\d+) (.*)/.exec(line) ?? []);
  const ancestors = (row) =>
    row ? [row, ...ancestors(rows.find((other) => other[1] === row[2] && other !== row))] : [];
  const chain = rows
    .filter((row) => /^node doxa-task/.test(row[3]))
    .map(ancestors)
    .find((line) => line.some((row) => +row[1] === root));
  return chain?.find((row) => row[3].includes("CoarseGrainedExecutorBackend"))?.[1];
}

test("two executors give the same files as one machine, although one is killed mid-task", async () => {
  expect(doxa([...args, file("local")]).status).toBe(0);
  const out = file("on 'spark', too/out");
  const child = spawn(process.execPath, [CLI, ...args, out, "--spark", "local-cluster[2,1,1024]"], {
    env: { ...process.env, SPARK_LOCAL_IP: "127.0.0.1" },
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exit = once(child, "exit");
  let executor = "";
  while (!executor && child.exitCode === null) {
    await setTimeout(100);
    executor = busyExecutor(child.pid);
  }
  process.kill(+executor, "SIGKILL");
  expect(await exit).toEqual([0, null]);
  expect(checksums(out)).toEqual(checksums(file("local")));
});
