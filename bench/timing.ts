import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { DATA, ROOT, writeJsonLines } from "../recipes/data.ts";
import { SCRATCH } from "./common.ts";

export const PEERS = resolve(DATA, "../peers");
/** The Python of the environment that the peers' `install.sh` makes. */
export const PEER_PYTHON = process.env.DOXA_PEER_PYTHON ?? "python3";
export const CLI = join(ROOT, "dist/cli.js");
export const OUT = join(SCRATCH, "result");

export interface Timing {
  wall: number;
  cpu: number;
  megabytes: number;
  messages: string;
}

/** Runs a program under GNU time, dropping its output. */
export function timed(program: string, args: string[]): Timing {
  const began = performance.now();
  const { status, stderr } = spawnSync("/usr/bin/time", ["-f", "%U %S %M", program, ...args], {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${stderr}`);
  const [user, system, kilobytes] = (stderr.trim().split("\n").at(-1) as string).split(" ").map(Number);
  return {
    wall: (performance.now() - began) / 1000,
    cpu: user + system,
    megabytes: Math.round(kilobytes / 1024),
    messages: stderr,
  };
}

export function doxa(...args: string[]): Timing {
  return timed(process.execPath, [
    CLI,
    ...args,
    ...(args[0] === "mine" || args[0] === "train" ? ["--out", args[0] === "mine" ? OUT : `${OUT}-model`] : []),
  ]);
}

export function saved(name: string, records: unknown[]): string {
  mkdirSync(SCRATCH, { recursive: true });
  writeJsonLines(join(SCRATCH, name), records);
  return join(SCRATCH, name);
}
