import { groupTargets, impliedAspects } from "../../corpus/aspects.ts";
import type { Evidence, Ranking } from "../../corpus/evidence.ts";
import { Phrases } from "../../corpus/phrases.ts";
import { parsePhrase, TARGET } from "../../corpus/shard.ts";
import { termKey } from "../../corpus/terms.ts";
import type { AspectRule } from "../../io/edited-tables.ts";
import type { Pipeline } from "../../syntax/pipeline.ts";
import type { Engine } from "../engine.ts";

export interface Aspect {
  name: string;
  /** Term ids, best first. */
  members: number[];
  /** Its targets, as `aspects.csv` lists them. */
  names: string[];
  rule?: AspectRule;
}

export interface Selection {
  /** Term ids, best first. */
  targets: number[];
  aspects: Aspect[];
  /** Names in the user's rules that the text does not have. */
  unmatched: string[];
}

export interface SelectionOptions {
  top?: number;
  threshold?: number;
  rules?: AspectRule[];
  /** Who each lower-case name counts as. */
  speakers: Map<string, string>;
}

/** Finds the terms that a user's words name, in any inflection or script. "wifi" may be a term in both languages. */
function termFinder({ terms }: Evidence, engine: Engine): (words: string) => number[] {
  const ids = new Map<string, number[]>();
  for (const [id, { key, name }] of terms.list.slice(0, terms.targetCount).entries())
    for (const form of [key, name]) ids.getOrInsert(form, []).push(id);
  return (words) => {
    const pipeline = engine.pipeline(engine.languageOf(words));
    const count = pipeline?.read(words.normalize()).count;
    const key =
      pipeline && count
        ? termKey(TARGET, pipeline.language, parsePhrase(new Phrases(pipeline).name(TARGET, 0, count)).lemmas)
        : "";
    return ids.get(words) ?? ids.get(key) ?? [];
  };
}

/** The targets that pass, and their aspects: the user's first, then the rest grouped among themselves. */
export function chooseTargets(
  evidence: Evidence,
  ranking: Ranking,
  engine: Engine,
  { top, threshold, rules = [], speakers }: SelectionOptions,
): Selection {
  const { scores } = ranking;
  const { list } = evidence.terms;
  const byScore = (a: number, b: number): number => scores[b] - scores[a] || a - b;
  const claimed = new Set<number>();
  const find = rules.length > 0 ? termFinder(evidence, engine) : () => [];
  const unmatched = rules.flatMap((rule) => rule.targets).filter((words) => find(words).length === 0);
  const aspects: Aspect[] = rules.map((rule) => {
    const members = [...new Set(rule.targets.flatMap(find))].filter((id) => !claimed.has(id)).sort(byScore);
    for (const id of members) claimed.add(id);
    return { name: rule.name, members, names: [...rule.targets], rule };
  });
  const ignored = new Set(aspects.flatMap(({ rule, members }) => (rule?.isIgnored ? members : [])));
  const least = threshold ?? (top === undefined ? ranking.threshold : 0);
  const passes = (id: number): boolean =>
    claimed.has(id) ? !ignored.has(id) && scores[id] >= (threshold ?? 0) : scores[id] > 0 && scores[id] >= least;
  const targets = [...scores.keys()].filter(passes).sort(byScore).slice(0, top);
  const byName = new Map(
    aspects.filter(({ rule }) => !rule?.isIgnored).map((aspect) => [aspect.name.toLowerCase(), aspect]),
  );
  for (const lang of new Set(targets.map((id) => list[id].lang))) {
    const free = targets.filter((id) => list[id].lang === lang && !claimed.has(id));
    for (const members of groupTargets(free, list, evidence.graph, engine.pipeline(lang) as Pipeline, speakers)) {
      // A name may stand in one row only, or the table could not be read back.
      const names = members.map((id) => list[id].name.toLowerCase());
      const twin = names.map((name) => byName.get(name)).find(Boolean);
      const aspect: Aspect = twin ?? { name: list[members[0]].name, members: [], names: [] };
      if (!twin) aspects.push(aspect);
      for (const [i, id] of members.entries()) {
        const home = byName.get(names[i]) ?? aspect;
        home.members.push(id);
        if (!home.names.includes(list[id].name)) home.names.push(list[id].name);
        byName.set(names[i], home);
      }
    }
  }
  const weights = new Map(
    aspects.map((aspect) => [
      aspect,
      aspect.rule?.isIgnored ? -1 : aspect.members.reduce((sum, id) => sum + scores[id], 0),
    ]),
  );
  return {
    targets,
    unmatched,
    aspects: aspects.sort((a, b) => (weights.get(b) as number) - (weights.get(a) as number)),
  };
}

/** [terms]: a target's aspect, or the aspect that an opinion word implies; -1 for none. */
export function aspectsOfTerms({ terms, graph }: Evidence, { targets, aspects }: Selection): Int32Array {
  const aspectOf = new Int32Array(terms.list.length).fill(-1);
  const accepted = new Set(targets);
  for (const [aspect, { members }] of aspects.entries())
    for (const id of members) if (accepted.has(id)) aspectOf[id] = aspect;
  aspectOf.set(impliedAspects(graph, aspectOf).subarray(terms.targetCount), terms.targetCount);
  return aspectOf;
}
