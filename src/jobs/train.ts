import { InputError } from "../errors.ts";
import { checkLabels } from "../io/labels.ts";
import { type FolderKind, OwnedFolder } from "../io/owned-folder.ts";
import { isPlainObject } from "../io/rows.ts";
import { MANIFEST, MODEL_FORMAT, ModelFolder } from "../learn/model-folder.ts";
import { formatCount } from "../limits.ts";
import { trainPostech } from "../opinions/postech/training.ts";
import { trainNetworks } from "../opinions/training.ts";
import type { LabelledRecord } from "../text/record.ts";
import { Engine, type EngineOptions } from "./engine.ts";

export interface TrainOptions extends EngineOptions {
  /** The model folder to write. */
  out: string;
  /** Starts from random weights instead of adapting `model` or the shipped one. */
  fromScratch?: boolean;
  /** With "postech": groups of features to leave out. */
  without?: string[];
  onMessage?: (message: string, isProblem: boolean) => void;
}

const MODEL_FOLDER: FolderKind = {
  noun: "model folder",
  index: MANIFEST,
  checksums: (manifest) =>
    isPlainObject(manifest) && manifest.format === MODEL_FORMAT && isPlainObject(manifest.files)
      ? (manifest.files as Record<string, string>)
      : undefined,
};

export function hasLabels({ opinions, statements, opinionated }: LabelledRecord): boolean {
  return (
    typeof opinionated === "boolean" ||
    Boolean(opinions?.some((o) => o.target || o.expression) || statements?.some((s) => s.cue))
  );
}

/**
 * Learns from labelled records and writes a model folder. Pass one list for each file, as a role counts as labelled
 * only where its file fills it. Returns the model files that were trained.
 */
export async function train(data: LabelledRecord[] | LabelledRecord[][], options: TrainOptions): Promise<string[]> {
  const files = (Array.isArray(data[0]) ? data : [data]) as LabelledRecord[][];
  for (const [f, file] of files.entries()) {
    for (const [i, record] of file.entries()) checkLabels(record, `Set ${f + 1}, record ${i + 1}`);
    if (!file.some(hasLabels))
      throw new InputError(`Set ${f + 1} has no labels to learn from: no opinions, statements or opinionated.`);
  }
  const engine = new Engine(options);
  const say = (message: string): void => options.onMessage?.(message, false);
  const folder = new OwnedFolder(options.out, MODEL_FOLDER);
  const tidy = (): void => folder.close();
  process.once("exit", tidy);
  try {
    const trained: Record<string, Buffer> = {};
    const langs = files.map((file) => file.map(({ text }) => engine.languageOf(text)));
    for (const lang of new Set(langs.flat())) {
      const pipeline = engine.pipeline(lang);
      const own = files
        .map((file, f) => file.filter((_, i) => langs[f][i] === lang))
        .filter((file) => file.some(hasLabels));
      if (!pipeline)
        options.onMessage?.(
          `${formatCount(langs.flat().filter((one) => one === lang).length)} records are neither English nor Chinese, and were left out.`,
          true,
        );
      if (!pipeline || own.length === 0) continue;
      say(`Training on ${formatCount(own.flat().length)} records (${lang}).`);
      const parts =
        engine.method === "postech"
          ? { "postech.bin": trainPostech(pipeline, own, options.without) }
          : trainNetworks(pipeline, own, options.fromScratch ?? false, say);
      for (const [name, bytes] of Object.entries(parts)) trained[`${lang}/${name}`] = bytes;
    }
    if (Object.keys(trained).length === 0)
      throw new InputError("The labels teach nothing that Doxa can learn. See docs/training.md for what is needed.");
    // Trained weights only make sense with the vectors and tagger that they saw, so the folder gets its own copies.
    const { models } = engine;
    const languages = new Set(Object.keys(trained).map((name) => name.split("/")[0]));
    const kept = models.names.filter(
      (name) =>
        !name.includes("/") ||
        languages.has(name.split("/")[0]) ||
        (options.model !== undefined && models.ownNames.includes(name)),
    );
    ModelFolder.write(
      folder.draft,
      { ...Object.fromEntries(kept.map((name) => [name, models.bytes(name)])), ...trained },
      engine.method,
    );
    folder.publish();
    return Object.keys(trained);
  } finally {
    process.off("exit", tidy);
    tidy();
  }
}
