import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { mergeSpeakers } from "../../corpus/speaker-names.ts";
import { type AspectRule, readAspectRules, readSpeakerRules, type SpeakerRule } from "../../io/edited-tables.ts";
import { groupKey } from "../../io/facet-columns.ts";
import { fileChecksum, type OwnedFolder } from "../../io/owned-folder.ts";
import type { Language } from "../../text/language.ts";
import type { MineOptions } from "./options.ts";
import type { Run } from "./run-summary.ts";

/** The user's corrections to aspects and speakers. */
export interface Edits {
  /** By file of the result folder, where its corrections were read. */
  sources: Record<string, string>;
  /** By file of the result folder, the checksum of the contents that the new folder replaces without loss. */
  absorbed: Record<string, string>;
  aspects: AspectRule[];
  speakers: Map<string, SpeakerRule>;
}

/** Reads the files that the options name, else those of the result folder if they hold any corrections. */
export async function readEdits(options: MineOptions, folder: OwnedFolder | undefined): Promise<Edits> {
  const earlier = folder?.readIndex() as Run | undefined;
  const sources: Edits["sources"] = {};
  const absorbed: Edits["absorbed"] = {};
  for (const table of ["aspects", "speakers"] as const) {
    const name = `${table}.csv`;
    const own = folder && earlier && existsSync(join(folder.path, name)) ? join(folder.path, name) : undefined;
    const wasApplied = earlier?.edited?.includes(name);
    const source = options[table] ?? (wasApplied || (own && folder?.isEdited(name)) ? own : undefined);
    if (source === undefined) continue;
    sources[name] = source;
    // Taken before reading, so that an edit made during the run is not mistaken for one that was applied.
    if (resolve(source) === own) absorbed[name] = fileChecksum(own);
    // Corrections that live only in the folder are kept when another file takes their place.
    else if (wasApplied && earlier?.options[table] !== source) absorbed[name] = "";
  }
  const doubting = (name: string) => (): void => {
    // The user's own bytes are kept, in case the guess is wrong.
    delete absorbed[name];
    options.onMessage?.(
      `${sources[name]} is not in Unicode, so its encoding was guessed. If its names come out garbled, save it as "CSV UTF-8".`,
      true,
    );
  };
  return {
    sources,
    absorbed,
    aspects: "aspects.csv" in sources ? await readAspectRules(sources["aspects.csv"], doubting("aspects.csv")) : [],
    speakers:
      "speakers.csv" in sources ? await readSpeakerRules(sources["speakers.csv"], doubting("speakers.csv")) : new Map(),
  };
}

export interface SpeakerRow extends Partial<SpeakerRule> {
  name: string;
  speaker: string;
  count: number;
}

/** Who each name counts as, the commonest first: as the user says, else as merged across articles. */
export function speakerRows(
  counts: Map<string, number>,
  languages: Language[],
  { speakers: rules }: Edits,
): SpeakerRow[] {
  const merged = mergeSpeakers(counts, languages);
  const rulesByKey = new Map([...rules].map(([name, rule]) => [groupKey(name), rule]));
  const ruleFor = (name: string): SpeakerRule | undefined => rules.get(name) ?? rulesByKey.get(groupKey(name));
  return [...new Set([...merged.keys(), ...rules.keys()])].map((name) => {
    const automatic = merged.get(name) ?? name;
    const speaker = (ruleFor(name) ?? ruleFor(automatic))?.speaker ?? automatic;
    return { name, speaker, count: counts.get(name) ?? 0, notes: rules.get(name)?.notes };
  });
}

/** The names that the user corrected and the text does not have. */
export function unmatchedSpeakers(rows: SpeakerRow[]): string[] {
  const found = new Set(rows.filter(({ count }) => count > 0).map(({ name }) => groupKey(name)));
  return rows.filter(({ name, speaker }) => name !== speaker && !found.has(groupKey(name))).map(({ name }) => name);
}
