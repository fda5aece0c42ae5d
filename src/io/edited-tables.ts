import { InputError } from "../errors.ts";
import { readTable } from "./tables.ts";

/** A row of an `aspects.csv` that the user edited. */
export interface AspectRule {
  name: string;
  targets: string[];
  isIgnored: boolean;
  /** Cells of columns that the user added. */
  notes: Record<string, string>;
}

export const ASPECT_COLUMNS =
  "aspect targets ignore mentions positive negative neutral positive_share positive_low positive_high inferred reviews mean_rating".split(
    " ",
  );
export const TARGET_SEPARATOR = "; ";
const NO = /^(?:|no?|false|0|否)$/i;

/** Rows that share a name are one aspect. A row without targets stands for its own name. */
export async function readAspectRules(path: string, onDoubt: () => void): Promise<AspectRule[]> {
  const rules = new Map<string, AspectRule>();
  const owners = new Map<string, number>();
  for (const { line, cells } of await readTable(path, ["aspect", "targets"], ASPECT_COLUMNS, onDoubt)) {
    const targets = (cells.targets || cells.aspect)
      .split(/[;；\n]|, /)
      .map((target) => target.trim())
      .filter(Boolean);
    const notes = Object.entries(cells).filter(([column]) => !ASPECT_COLUMNS.includes(column));
    if (targets.length === 0 && notes.every(([, cell]) => !cell)) continue;
    const name = cells.aspect || (targets[0] ?? "");
    const isIgnored = !NO.test(cells.ignore ?? "");
    const key = `${isIgnored} ${name.toLowerCase()} ${name ? "" : line}`;
    const rule = rules.get(key) ?? { name, targets: [], isIgnored, notes: {} };
    for (const target of targets.filter((one) => !rule.targets.includes(one))) {
      const owner = owners.get(target.toLowerCase());
      if (
        owner !== undefined &&
        owner !== line &&
        rule.targets.every((own) => own.toLowerCase() !== target.toLowerCase())
      ) {
        throw new InputError(
          `${path}, lines ${owner} and ${line}: "${target}" is in two aspects. Keep it in one; to merge two rows, give them the same name.`,
        );
      }
      owners.set(target.toLowerCase(), line);
      rule.targets.push(target);
    }
    for (const [column, cell] of notes)
      rule.notes[column] = [...new Set([rule.notes[column], cell])].filter(Boolean).join(TARGET_SEPARATOR);
    rules.set(key, rule);
  }
  return [...rules.values()];
}

export const SPEAKER_COLUMNS = ["name", "speaker", "count"];

/** A row of a `speakers.csv` that the user edited: a name as found, and who it is. */
export interface SpeakerRule {
  speaker: string;
  notes: Record<string, string>;
}

export async function readSpeakerRules(path: string, onDoubt: () => void): Promise<Map<string, SpeakerRule>> {
  const rows = await readTable(path, ["name", "speaker"], SPEAKER_COLUMNS, onDoubt);
  return new Map(
    rows.map(({ cells: { name, speaker, count: _count, ...notes } }) => [name, { speaker: speaker || name, notes }]),
  );
}
