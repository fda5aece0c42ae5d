import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./helpers.ts";

const LAYERS = [
  ["cli"],
  ["server"],
  ["index.ts"],
  ["jobs"],
  ["report"],
  ["io"],
  ["corpus"],
  ["opinions"],
  ["syntax"],
  ["lang"],
  ["text"],
  ["learn"],
  ["kernels"],
  ["errors.ts", "limits.ts", "paths.ts"],
];
const source = join(ROOT, "src");
const files = readdirSync(source, { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
const depthOf = (file) => LAYERS.findIndex((names) => names.includes(file.split(sep)[0]));

test.each(files)("%s imports only downwards, and asks for no language by name", (file) => {
  const code = readFileSync(join(source, file), "utf8");
  expect(depthOf(file)).toBeGreaterThanOrEqual(0);
  for (const [, path] of code.matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
    const target = relative(source, join(source, dirname(file), path));
    expect(depthOf(target), target).toBeGreaterThanOrEqual(depthOf(file));
    if (!file.startsWith("lang")) expect(target).not.toMatch(/^lang.(?:en|zh)/);
  }
  if (!file.startsWith("lang")) expect(code).not.toMatch(/[=!]== "(?:en|zh)"/);
});
