import type { Pipeline } from "../syntax/pipeline.ts";
import type { Graph } from "./graph.ts";
import type { Term } from "./terms.ts";

/** Only this many of the best targets can gather others; the cost is this times the number of targets. */
const MAX_LEADERS = 400;
const PROFILE_WORDS = 60;

interface Described {
  id: number;
  term: Term;
  /** Without spaces and hyphens. */
  letters: string;
  isListed: boolean;
  senses: number[];
  /** Unit vectors: its meaning in general, and the opinion words that it goes with here. */
  meaning: Float32Array;
  profile: Map<number, number>;
  links: number;
}

function isOneEditApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const restsAgree = (skipA: number, skipB: number): boolean => a.slice(start + skipA) === b.slice(start + skipB);
  return restsAgree(1, 1) || restsAgree(1, 0) || restsAgree(0, 1) || (a[start] === b[start + 1] && a[start + 1] === b[start] && restsAgree(2, 2));
}

function meaningOf({ lemmas }: Term, { vectors, language }: Pipeline): Float32Array {
  const whole = vectors.lookUp([lemmas.join(language.separator)]);
  const parts = whole.some(Boolean) ? [whole] : lemmas.map((lemma) => vectors.lookUp([lemma]));
  const sum = Float32Array.from(whole, (_, i) => parts.reduce((total, part) => total + part[i], 0));
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

/** Each target's opinion words, weighted by the root of their count and against how many targets share them. */
function profilesOf(graph: Graph, ids: number[]): Map<number, [word: number, weight: number][]> {
  const profiles = new Map(ids.map((id): [number, [number, number][]] => [id, []]));
  const spread = new Float64Array(graph.size);
  for (let e = 0; e < graph.words.length; e++) if (profiles.has(graph.targets[e])) spread[graph.words[e]]++;
  for (let e = 0; e < graph.words.length; e++) {
    profiles.get(graph.targets[e])?.push([graph.words[e], Math.sqrt(graph.counts[e]) * Math.log(1 + ids.length / spread[graph.words[e]])]);
  }
  return profiles;
}

/** How sure it is that `other` names the same thing as the better-ranked `leader`; 0 for not at all. */
function kinship(leader: Described, other: Described, { language }: Pipeline): number {
  if (leader.letters === other.letters) return 3;
  if (!other.isListed && leader.isListed && /^[a-z]{6,}$/.test(other.letters) && isOneEditApart(leader.letters, other.letters)) return 2;
  let meaning = 0;
  for (let i = 0; i < leader.meaning.length; i++) meaning += leader.meaning[i] * other.meaning[i];
  if (meaning < 0.4) return 0;
  let usage = 0;
  for (const [word, weight] of other.profile) usage += weight * (leader.profile.get(word) ?? 0);
  // A handful of opinions says little about usage, either way.
  const isThin = Math.min(leader.links, other.links) < 12;
  const [short, long] = [leader.term.lemmas, other.term.lemmas].sort((a, b) => a.length - b.length);
  if (short.length < long.length && long.slice(-short.length).join() === short.join()) {
    return leader.term.lemmas === short && !language.attributes.has(short.join(language.separator)) && usage >= T("HU", 0.6) ? usage : 0;
  }
  // "Battery life" and "battery charger" share words and no meaning.
  if (long.length > 1 && long.some((lemma) => short.includes(lemma))) return 0;
  const areSynonyms = leader.senses.some((sense) => other.senses.includes(sense));
  if (areSynonyms) return (isThin ? meaning >= T("SM", 0.65) : meaning + usage >= T("SU", 1.05) && usage >= 0.35) ? 1 + usage : 0;
  return !isThin && meaning >= T("VM", 0.75) && usage >= T("VU", 0.7) ? usage : 0;
}
const T = (name: string, value: number): number => Number(process.env[name] ?? value);

/**
 * Groups the names of one thing. `ids` are targets of one language, best first. A target joins a better one directly
 * or not at all, so that no chain of likenesses ends somewhere else.
 */
export function groupTargets(ids: number[], terms: Term[], graph: Graph, pipeline: Pipeline): number[][] {
  const { language } = pipeline;
  const profiles = profilesOf(graph, ids);
  const links = new Float64Array(graph.size);
  for (let e = 0; e < graph.targets.length; e++) links[graph.targets[e]] += graph.counts[e];
  const groups: { leader: Described; members: number[] }[] = [];
  for (const id of ids) {
    const term = terms[id];
    const plain = term.lemmas.join(language.separator);
    const top = (profiles.get(id) ?? []).sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, PROFILE_WORDS);
    const length = Math.hypot(...top.map(([, weight]) => weight));
    const target: Described = {
      id,
      term,
      letters: plain.replace(/[\s-]/g, ""),
      isListed: language.lexicon.get(plain) !== undefined,
      senses: pipeline.wordNet.senses(plain),
      meaning: meaningOf(term, pipeline),
      profile: new Map(top.map(([word, weight]) => [word, weight / length])),
      links: links[id],
    };
    const kinships = groups.slice(0, MAX_LEADERS).map(({ leader }) => kinship(leader, target, pipeline));
    const best = Math.max(0, ...kinships);
    if (best > 0) groups[kinships.indexOf(best)].members.push(id);
    else groups.push({ leader: target, members: [id] });
  }
  return groups.map(({ members }) => members);
}

const LEAST_SHARE = 0.5;
const LEAST_LINKS = 3;

/** [terms]: for each opinion word, the aspect that has most of its links, or -1. "Expensive" points to price. */
export function impliedAspects(graph: Graph, aspectOf: Int32Array): Int32Array {
  const implied = new Int32Array(graph.size).fill(-1);
  const totals = new Float64Array(graph.size);
  const byAspect = new Map<number, number>();
  for (let e = 0; e < graph.words.length; e++) {
    totals[graph.words[e]] += graph.counts[e];
    const key = aspectOf[graph.targets[e]] * graph.size + graph.words[e];
    if (key >= 0) byAspect.set(key, (byAspect.get(key) ?? 0) + graph.counts[e]);
  }
  for (const [key, count] of byAspect) {
    if (count >= LEAST_LINKS && count > LEAST_SHARE * totals[key % graph.size]) implied[key % graph.size] = Math.floor(key / graph.size);
  }
  return implied;
}
