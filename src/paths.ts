import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** This file stands one level below the package root, in `src/` and bundled in `dist/` alike. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}

export function version(): string {
  return JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;
}
