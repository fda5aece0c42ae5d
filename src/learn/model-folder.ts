import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../errors.ts";

export const MODEL_FORMAT = 1;
export const MANIFEST = "manifest.json";

interface Manifest {
  format: number;
  /** The sentence-level method that this folder was trained for, if not the default. */
  method?: string;
  /** SHA-256 by path. */
  files: Record<string, string>;
}

function checksum(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

function readManifest(folder: string): Manifest {
  const path = join(folder, MANIFEST);
  if (!existsSync(path))
    throw new InputError(`${folder} is not a model folder: it has no ${MANIFEST}. Make one with "doxa train".`);
  let manifest: Manifest;
  try {
    manifest = JSON.parse(readFileSync(path, "utf8"));
  } catch {
    throw new InputError(`${path} is damaged: it is not JSON. Restore the model or train it again.`);
  }
  if (manifest?.format !== MODEL_FORMAT) {
    throw new InputError(
      `${path} has model format ${manifest?.format}, and this Doxa reads format ${MODEL_FORMAT}. Upgrade Doxa or train the model again.`,
    );
  }
  const isInside = (name: string): boolean => /^(?:[\w-]+\/)?[\w-]+\.\w+$/.test(name);
  if (typeof manifest.files !== "object" || !manifest.files || !Object.keys(manifest.files).every(isInside)) {
    throw new InputError(`${path} is damaged: its list of files is not valid. Restore the model or train it again.`);
  }
  return manifest;
}

/** Model files under a manifest of checksums. What the folder lacks comes from `fallback`. */
export class ModelFolder {
  private readonly manifest: Manifest;

  constructor(
    readonly path: string,
    private readonly fallback?: ModelFolder,
  ) {
    this.manifest = readManifest(path);
  }

  /** Adds or replaces files, creating the folder and its manifest if need be. */
  static write(path: string, files: Record<string, Uint8Array | string>, method?: string): void {
    const manifest = existsSync(join(path, MANIFEST))
      ? readManifest(path)
      : { format: MODEL_FORMAT, method, files: {} };
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), content);
      manifest.files[name] = checksum(Buffer.from(content));
    }
    manifest.files = Object.fromEntries(Object.entries(manifest.files).sort());
    writeFileSync(join(path, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
  }

  get method(): string | undefined {
    return this.manifest.method;
  }

  /** The folder's own files. */
  get ownNames(): string[] {
    return Object.keys(this.manifest.files);
  }

  get names(): string[] {
    return [...new Set([...this.ownNames, ...(this.fallback?.names ?? [])])];
  }

  /** Changes whenever any file does. */
  get fingerprint(): string {
    return checksum(Buffer.from(JSON.stringify([this.manifest, this.fallback?.fingerprint])));
  }

  bytes(name: string): Buffer {
    const expected = this.manifest.files[name];
    if (!expected && this.fallback) return this.fallback.bytes(name);
    const path = join(this.path, name);
    if (!expected || !existsSync(path))
      throw new InputError(`The model file ${path} is missing. Restore the model or train it again.`);
    const bytes = readFileSync(path);
    if (checksum(bytes) !== expected) {
      throw new InputError(
        `The model file ${path} is damaged: its checksum is wrong. Restore the model or train it again.`,
      );
    }
    return bytes;
  }

  text(name: string): string {
    return this.bytes(name).toString();
  }
}
