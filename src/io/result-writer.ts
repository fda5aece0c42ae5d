import { createHash } from "node:crypto";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../errors.ts";
import { Utf8List } from "../text/arrays.ts";
import { csvFile, csvLine } from "./csv-writer.ts";
import { TARGET_SEPARATOR } from "./edited-tables.ts";
import { type FolderKind, fileChecksum, forEachPiece } from "./owned-folder.ts";
import { isPlainObject } from "./rows.ts";

export const RESULT_FORMAT = 1;
const RUN_FILE = "run.json";

function checksumOf(value: object): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

export const RESULT_FOLDER: FolderKind = {
  noun: "result folder",
  index: RUN_FILE,
  checksums(run) {
    if (!isPlainObject(run) || run.generator !== "doxa" || !isPlainObject(run.files)) return undefined;
    if (run.format !== RESULT_FORMAT)
      throw new InputError(
        `The result folder has format ${run.format}, and this Doxa writes format ${RESULT_FORMAT}. Upgrade Doxa or choose another --out.`,
      );
    return run.files as Record<string, string>;
  },
  isIndexEdited(index) {
    const { checksum, ...run } = index as Record<string, unknown>;
    return checksum !== checksumOf(run);
  },
};

/** Puts the input's own columns after ours; one that has a name of ours gets "input_" before it. */
export function withOwnColumns(ours: string[], own: string[]): string[] {
  const header = [...ours];
  for (let name of own) {
    while (header.some((taken) => taken.toLowerCase() === name.toLowerCase())) name = `input_${name}`;
    header.push(name);
  }
  return header;
}

/** Writes the files of a result folder, and notes their checksums. */
export class ResultWriter {
  readonly checksums: Record<string, string> = {};

  constructor(readonly folder: string) {}

  /** `parts` are files to append after `start`. Each is removed once copied, so the disk never holds both in full. */
  write(name: string, start: string | Buffer, parts: string[] = []): void {
    const hash = createHash("sha256");
    const file = openSync(join(this.folder, name), "w");
    const append = (bytes: Buffer): void => {
      hash.update(bytes);
      writeFileSync(file, bytes);
    };
    try {
      append(Buffer.from(start));
      for (const part of parts) {
        forEachPiece(part, append);
        rmSync(part);
      }
    } finally {
      closeSync(file);
    }
    this.checksums[name] = hash.digest("hex");
  }

  /** A column "mean_rating" takes each row's `meanRating`. `notes` are further cells, by row. */
  table(name: string, columns: string[], rows: object[], notes: (Record<string, string> | undefined)[] = []): void {
    const keys = columns.map((column) => column.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()));
    const added = [...new Set(notes.flatMap((cells) => Object.keys(cells ?? {})))];
    const cell = (value: unknown): unknown =>
      Array.isArray(value) ? value.join(TARGET_SEPARATOR) : typeof value === "boolean" ? (value ? "yes" : "") : value;
    const lines = new Utf8List();
    lines.push(csvFile([...columns, ...added], []));
    for (const [r, row] of rows.entries()) {
      lines.push(
        csvLine([
          ...keys.map((key) => cell((row as Record<string, unknown>)[key])),
          ...added.map((column) => notes[r]?.[column]),
        ]),
      );
    }
    this.write(name, lines.take());
  }

  /** Writes `run.json`, with a checksum of its own values. */
  finish(run: object): void {
    writeFileSync(join(this.folder, RUN_FILE), `${JSON.stringify({ ...run, checksum: checksumOf(run) }, null, 2)}\n`);
  }

  /** Notes a file that something else wrote into the folder. */
  adopt(name: string): void {
    this.checksums[name] = fileChecksum(join(this.folder, name));
  }
}
