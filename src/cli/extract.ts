import { once } from "node:events";
import { UsageError } from "../errors.ts";
import { STANDARD_INPUT } from "../io/bytes.ts";
import { Files } from "../io/records.ts";
import { extractBatches } from "../jobs/extract.ts";
import { formatCount } from "../limits.ts";
import { messenger, readOptions, type SharedOptions } from "./terminal.ts";

export async function run(paths: string[], options: SharedOptions): Promise<void> {
  if (paths.length === 0 && process.stdin.isTTY) messenger(options)("Type a text and press Enter; Ctrl-D ends.", false);
  if (paths.filter((path) => path === STANDARD_INPUT).length > 1)
    throw new UsageError("Standard input can be read only once.");
  let unread = 0;
  for await (const batch of extractBatches(
    "extractLines",
    new Files(paths.length > 0 ? paths : [STANDARD_INPUT], readOptions(options)),
    options,
  )) {
    unread += batch.unread;
    if (!process.stdout.write(batch.lines)) await once(process.stdout, "drain");
  }
  if (unread > 0)
    messenger(options)(
      `Records that are neither English nor Chinese, and have "lang": "und": ${formatCount(unread)}.`,
      true,
    );
}
