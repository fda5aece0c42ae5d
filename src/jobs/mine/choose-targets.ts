import { groupTargets } from "../../corpus/aspects.ts";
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
  rule?: AspectRule;
}

export interface Selection {
  /** Term ids, best first. */
  targets: number[];
  aspects: Aspect[];
}

export interface SelectionOptions {
  top?: number;
  threshold?: number;
  rules?: AspectRule[];
}

/** Finds the term that a user's words name, in any inflection or script. */
function termFinder({ terms }: Evidence, engine: Engine): (words: string) => number | undefined {
  const byKey = new Map(terms.list.slice(0, terms.targetCount).map(({ key }, id) => [key, id]));
  const byName = new Map(terms.list.slice(0, terms.targetCount).map(({ name }, id) => [name, id]));
  return (words) => {
    const pipeline = engine.pipeline(engine.languageOf(words));
    const count = pipeline?.read(words).count;
    if (!pipeline || !count) return byName.get(words);
    return byName.get(words) ?? byKey.get(termKey(TARGET, pipeline.language, parsePhrase(new Phrases(pipeline).name(TARGET, 0, count)).lemmas));
  };
}

/** The targets that pass, and their aspects: the user's first, then the rest grouped among themselves. */
export function chooseTargets(evidence: Evidence, ranking: Ranking, engine: Engine, { top, threshold, rules = [] }: SelectionOptions): Selection {
  const { scores } = ranking;
  const { list } = evidence.terms;
  const byScore = (a: number, b: number): number => scores[b] - scores[a] || a - b;
  const claimed = new Set<number>();
  const find = rules.length > 0 ? termFinder(evidence, engine) : () => undefined;
  const aspects: Aspect[] = rules.map((rule) => {
    const members = [...new Set(rule.targets.flatMap((words) => find(words) ?? []))].filter((id) => !claimed.has(id)).sort(byScore);
    for (const id of members) claimed.add(id);
    return { name: rule.name, members, rule };
  });
  const ignored = new Set(aspects.flatMap(({ rule, members }) => (rule?.isIgnored ? members : [])));
  const least = threshold ?? (top === undefined ? ranking.threshold : 0);
  const passes = (id: number): boolean => (claimed.has(id) ? !ignored.has(id) : scores[id] > 0 && scores[id] >= least);
  const targets = [...scores.keys()].filter(passes).sort(byScore).slice(0, top);
  for (const lang of new Set(targets.map((id) => list[id].lang))) {
    const free = targets.filter((id) => list[id].lang === lang && !claimed.has(id));
    for (const members of groupTargets(free, list, evidence.graph, engine.pipeline(lang) as Pipeline)) {
      const { name } = list[members[0]];
      // Names must differ, or reading the table back would merge the rows.
      const isTaken = aspects.some((other) => other.name === name);
      aspects.push({ name: isTaken ? `${name} (${lang})` : name, members });
    }
  }
  const weights = new Map(aspects.map((aspect) => [aspect, aspect.rule?.isIgnored ? -1 : aspect.members.reduce((sum, id) => sum + scores[id], 0)]));
  return { targets, aspects: aspects.sort((a, b) => (weights.get(b) as number) - (weights.get(a) as number)) };
}
