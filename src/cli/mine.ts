import { join } from "node:path";
import { Files } from "../io/records.ts";
import { mine } from "../jobs/mine/index.ts";
import type { MineOptions } from "../jobs/mine/options.ts";
import { counted, formatCount } from "../limits.ts";
import { formatTable, messenger, readOptions, type SharedOptions } from "./terminal.ts";

const PRINTED_TARGETS = 20;
const STAGES: Record<string, string> = { analyse: "reading", expectation: "aligning", output: "writing" };

async function progressBar(): Promise<{ update: MineOptions["onProgress"]; stop: () => void }> {
  const { SingleBar } = (await import("cli-progress")).default;
  const bar = new SingleBar({
    format: "{stage} [{bar}] {value}/{total}  {duration_formatted}",
    clearOnComplete: true,
    linewrap: true,
  });
  bar.start(1, 0, { stage: STAGES.analyse });
  const update = (pass: string, done: number, total: number): void => {
    bar.setTotal(total);
    bar.update(done, { stage: STAGES[pass] ?? "counting" });
  };
  return { update, stop: () => bar.stop() };
}

export async function run(paths: string[], options: SharedOptions & MineOptions & { out: string }): Promise<void> {
  // Exiting removes the intermediate files. Any other kill leaves them, for the next run to carry on from.
  process.once("SIGINT", () => process.exit(130));
  const say = messenger(options);
  const files = new Files(paths, readOptions(options));
  const bar = process.stderr.isTTY && !options.quiet ? await progressBar() : undefined;
  const { targets, run: summary } = await mine(files, { ...options, onMessage: say, onProgress: bar?.update }).finally(
    bar?.stop,
  );
  const rows = targets
    .slice(0, PRINTED_TARGETS)
    .map((row) => [
      row.rank,
      row.target,
      row.mentions,
      row.positive,
      row.negative,
      row.opinionWords.slice(0, 4).join(", "),
    ]);
  if (rows.length > 0)
    process.stdout.write(formatTable(["rank", "target", "mentions", "positive", "negative", "opinion words"], rows));
  const { records, columns } = summary;
  const notes = [
    records.empty > 0 && `${formatCount(records.empty)} empty`,
    records.repeated > 0 && `${formatCount(records.repeated)} repeating an earlier text`,
  ].filter(Boolean);
  const facets = [
    ["products", columns.by],
    ["dates", columns.date],
    ["ratings", columns.rating],
  ].flatMap(([what, column]) => (column === undefined ? [] : `${what} from "${column}"`));
  if (facets.length > 0) say(`Took ${facets.join(", ")}.`, false);
  say(
    `Mined ${counted(records.mined, "record")}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}: ${counted(summary.opinions, "opinion")}, ${counted(targets.length, "target")}.`,
    false,
  );
  say(`Open ${join(options.out, "report.html")}; the tables are beside it.`, false);
}
