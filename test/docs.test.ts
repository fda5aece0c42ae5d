import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, ROOT, scratch } from "./helpers.ts";

const file = scratch();
cpSync(join(ROOT, "examples"), file("examples"), { recursive: true });
mkdirSync(file("node_modules/.bin"), { recursive: true });
symlinkSync(ROOT, file("node_modules/doxa"));
symlinkSync(CLI, file("node_modules/.bin/doxa"));
const options = {
  cwd: file(""),
  encoding: "utf8",
  env: { ...process.env, PATH: file("node_modules/.bin") + delimiter + process.env.PATH },
};
const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

test.each(pages)("the examples of %s run, and its links lead somewhere", (page) => {
  const text = readFileSync(join(ROOT, page), "utf8");
  for (const [, language, code] of text.matchAll(/```(sh|js)\n(.*?)```/gs)) {
    const { status, stderr } =
      language === "sh"
        ? spawnSync("sh", ["-ec", code], options)
        : spawnSync(process.execPath, [file("example.mjs", code)], options);
    expect(status, stderr).toBe(0);
  }
  for (const [, link] of text.matchAll(/\]\((?!http)([^)#]+)/g))
    expect(existsSync(join(ROOT, dirname(page), link)), link).toBe(true);
});
