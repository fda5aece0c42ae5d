import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";

/** The intermediate files of one run, on storage that all its workers see. Each appears whole or not at all. */
export class Workspace {
  constructor(readonly path: string) {}

  pathOf(name: string): string {
    return join(this.path, name);
  }

  has(name: string): boolean {
    return existsSync(this.pathOf(name));
  }

  load<T>(name: string): T {
    return deserialize(readFileSync(this.pathOf(name)));
  }

  save(name: string, value: unknown): void {
    this.saveBytes(name, serialize(value));
  }

  /** Two attempts at one task may write the same file at once; each writes its own copy and renames it. */
  saveBytes(name: string, bytes: Uint8Array | string): void {
    const attempt = this.pathOf(`${name}.${randomUUID()}`);
    writeFileSync(attempt, bytes);
    renameSync(attempt, this.pathOf(name));
  }
}

/** A pure function of some shards and the current parameters, and a merge. It is safe to run twice. */
export interface Pass<Parameters, Result> {
  run(work: Workspace, shards: number[], parameters: Parameters): Result;
  /** Must not depend on the order or grouping of the shards. It may change `a`. */
  merge(a: Result, b: Result): Result;
}
