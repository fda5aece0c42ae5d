import { InputError } from "../errors.ts";
import { readLabelled } from "../io/labels.ts";
import { hasLabels, type TrainOptions, train } from "../jobs/train.ts";
import type { LabelledRecord } from "../text/record.ts";
import { messenger, readOptions, type SharedOptions } from "./terminal.ts";

export async function run(paths: string[], options: SharedOptions & TrainOptions): Promise<void> {
  const files: LabelledRecord[][] = [];
  for (const path of paths) {
    const records = await readLabelled(path, readOptions(options));
    if (!records.some(hasLabels))
      throw new InputError(
        `${path} has no labels, from line 1 to its end. Give its records opinions, statements or opinionated.`,
      );
    files.push(records);
  }
  const trained = await train(files, { ...options, onMessage: messenger(options) });
  messenger(options)(`Trained ${trained.join(", ")}. Use it with --model ${options.out}.`, false);
}
