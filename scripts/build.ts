import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import asc from "assemblyscript/asc";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });

const flags = "-O3 --debug --enable simd --runtime stub --noAssert --importMemory --noExportMemory --use abort=";
const { error } = await asc.main(["src/kernels/assembly/index.ts", "-o", "dist/kernels.wasm", ...flags.split(" ")], {
  stderr: process.stderr,
});
if (error) throw error;

// Bundled, because loading a hundred small modules would double the start-up time.
await build({
  entryPoints: { index: "src/index.ts", cli: "src/cli/main.ts", worker: "src/jobs/worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node26",
  packages: "external",
  // Inlines constants, which hot loops would otherwise load from module variables.
  minifySyntax: true,
});
await build({
  entryPoints: ["report.ts", "playground.ts", "style.css"].map((name) => `src/report/page/${name}`),
  outdir: "dist/pages",
  bundle: true,
  minify: true,
  target: "es2022",
});
chmodSync("dist/cli.js", 0o755);
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
