import { packModel } from "../src/learn/model-file.ts";
import { ModelFolder } from "../src/learn/model-folder.ts";
import { Table } from "../src/text/table.ts";
import { MODELS } from "./data.ts";
import { chineseSenses } from "./lexicons.ts";
import { Sentences } from "./sentences.ts";
import { wordnetRows } from "./wordnet-source.ts";

const SENSES_KEPT: Record<string, number> = { noun: 6, verb: 2 };

export function buildWordNet(): void {
  const parts = Object.keys(SENSES_KEPT);
  const synsets = parts.flatMap((part) => wordnetRows(`data.${part}`).map((row) => ({ row, pos: part[0] })));
  const ids = new Map(synsets.map(({ row, pos }, id) => [`${row[0]}-${pos}`, id]));
  const parents = Int32Array.from(
    synsets,
    ({ row, pos }) => ids.get(`${row[row.findIndex((cell) => cell === "@" || cell === "@i") + 1 || -1]}-${pos}`) ?? -1,
  );
  const english = new Map<string, string[]>();
  for (const part of parts) {
    for (const row of wordnetRows(`index.${part}`)) {
      english.set(row[0], [
        ...(english.get(row[0]) ?? []),
        ...row
          .slice(-row[2])
          .slice(0, SENSES_KEPT[part])
          .map((offset) => `${offset}-${part[0]}`),
      ]);
    }
  }
  const table = (code: string, senses: Map<string, string[]>): string => {
    const { lexicon } = new Sentences(code).language;
    const rows = [...senses].map(([word, list]) => [
      word,
      ...list.flatMap((synset) => ids.get(synset)?.toString(36) ?? []).slice(0, 8),
    ]);
    return Table.serialise(rows.filter((row) => row.length > 1 && lexicon.get(row[0])));
  };
  ModelFolder.write(MODELS, {
    "wordnet.bin": packModel({}, { parents }),
    "en/senses.tsv": table("en", english),
    "zh/senses.tsv": table("zh", chineseSenses()),
  });
}
