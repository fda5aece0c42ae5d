import { createHash } from "node:crypto";
import {
  chmodSync,
  closeSync,
  cpSync,
  existsSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, extname, join, resolve, sep } from "node:path";
import { InputError, UsageError } from "../errors.ts";

/** Reads a file in pieces that share one buffer. */
export function forEachPiece(path: string, visit: (piece: Buffer) => void): void {
  const file = openSync(path, "r");
  const buffer = Buffer.allocUnsafe(1 << 20);
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) visit(buffer.subarray(0, size));
  } finally {
    closeSync(file);
  }
}

export function fileChecksum(path: string): string {
  const hash = createHash("sha256");
  forEachPiece(path, (piece) => hash.update(piece));
  return hash.digest("hex");
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A killed process whose parent has not yet collected it still answers.
    return !(existsSync(`/proc/${pid}/stat`) && /\) Z/.test(readFileSync(`/proc/${pid}/stat`, "latin1")));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

const held = new Set<string>();

/** How to tell a folder of one kind: its index file, and from that the checksum of each file that Doxa wrote. */
export interface FolderKind {
  noun: string;
  index: string;
  /** Undefined if the index is not Doxa's. */
  checksums(index: unknown): Record<string, string> | undefined;
  isIndexEdited?(index: unknown): boolean;
}

/**
 * A folder that appears whole or not at all. It is built in a hidden neighbour and renamed into place. Doxa replaces
 * only a folder that it wrote, and carries over whatever the user added or edited there.
 */
export class OwnedFolder {
  readonly path: string;
  /** For intermediate files. It outlives a killed run, so that the next can carry on. */
  readonly scratch: string;
  /** Where the new contents are written. */
  readonly draft: string;
  private readonly retired: string;

  constructor(
    private readonly name: string,
    private readonly kind: FolderKind,
  ) {
    this.path = existsSync(name) ? realpathSync(name) : resolve(name);
    if (`${process.cwd()}${sep}`.startsWith(this.path.replace(/[\\/]?$/, sep)))
      throw new UsageError(`--out ${name} is or holds the working folder. Name a folder of its own.`);
    this.scratch = join(dirname(this.path), `.${basename(this.path)}.doxa-work`);
    [this.draft, this.retired] = ["draft", "retired"].map((part) => join(this.scratch, part));
    const lock = join(this.scratch, "lock");
    const owner = existsSync(lock) ? Number(readFileSync(lock, "utf8")) : 0;
    if (held.has(this.path) || (owner > 0 && owner !== process.pid && isRunning(owner))) {
      throw new InputError(`Another run (process ${owner}) is writing ${name}. Wait for it, or choose another --out.`);
    }
    this.restore();
    this.written();
    mkdirSync(this.scratch, { recursive: true });
    writeFileSync(lock, String(process.pid));
    for (const stale of [this.draft, this.retired]) rmSync(stale, { recursive: true, force: true });
    mkdirSync(this.draft);
    held.add(this.path);
  }

  /** The present folder's index, if there is one. */
  readIndex(): unknown {
    try {
      return JSON.parse(readFileSync(join(this.path, this.kind.index), "utf8"));
    } catch {
      return undefined;
    }
  }

  isEdited(file: string): boolean {
    const path = join(this.path, file);
    return existsSync(path) && (!statSync(path).isFile() || fileChecksum(path) !== this.written()[file]);
  }

  /** Puts the draft in place. Returns the new names of the edited files that had to make way; those `absorbed`, by checksum, live on in the draft. */
  publish(absorbed: Record<string, string> = {}): string[] {
    const written = { ...this.written(), ...absorbed };
    const renamed = existsSync(this.path) ? this.carryOver("", written) : [];
    for (const file of readdirSync(this.draft, { withFileTypes: true }).filter((entry) => entry.isFile())) {
      const handle = openSync(join(this.draft, file.name), "r");
      if (process.platform !== "win32") fsyncSync(handle);
      closeSync(handle);
    }
    if (existsSync(this.path)) {
      chmodSync(this.draft, statSync(this.path).mode);
      renameSync(this.path, this.retired);
    }
    renameSync(this.draft, this.path);
    return renamed;
  }

  /** Removes the intermediate files. Call it whether or not the run succeeded. */
  close(): void {
    this.restore();
    held.delete(this.path);
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Undoes a swap that was cut short between its two renames. */
  private restore(): void {
    if (existsSync(this.retired) && existsSync(this.draft) && !existsSync(this.path))
      renameSync(this.retired, this.path);
  }

  private written(): Record<string, string> {
    if (!existsSync(this.path)) return {};
    if (!statSync(this.path).isDirectory())
      throw new UsageError(`${this.name} is a file. Give --out the name of a folder.`);
    const checksums = readdirSync(this.path).length === 0 ? {} : this.kind.checksums(this.readIndex());
    if (!checksums)
      throw new InputError(
        `${this.name} holds files and is not a Doxa ${this.kind.noun}, so it is left alone. Choose another --out.`,
      );
    return checksums;
  }

  private carryOver(folder: string, written: Record<string, string>): string[] {
    return readdirSync(join(this.path, folder)).flatMap((entry) => {
      const file = folder ? `${folder}/${entry}` : entry;
      const from = join(this.path, file);
      const stats = lstatSync(from);
      if (stats.isDirectory() && Object.keys(written).some((own) => own.startsWith(`${file}/`)))
        return this.carryOver(file, written);
      if (
        (file === this.kind.index && !this.kind.isIndexEdited?.(this.readIndex())) ||
        (stats.isFile() && Object.hasOwn(written, file) && fileChecksum(from) === written[file])
      )
        return [];
      const extension = extname(file);
      let name = file;
      // Names that the old folder holds are taken too, as those files are on their way.
      for (let n = 1; existsSync(join(this.draft, name)) || (name !== file && existsSync(join(this.path, name))); n++) {
        name = `${file.slice(0, file.length - extension.length)}.edited${n > 1 ? `-${n}` : ""}${extension}`;
      }
      cpSync(from, join(this.draft, name), { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
      return name === file ? [] : [name];
    });
  }
}
