import { Heap, type Kernels } from "../kernels/heap.ts";
import type { Pipeline } from "../syntax/pipeline.ts";
import type { Language } from "../text/language.ts";
import { NOUN } from "../text/tags.ts";
import { type Graph, totalsOf } from "./graph.ts";
import type { Term } from "./terms.ts";

/** Only this many of the best targets can gather others; the cost is this times the number of targets. */
const MAX_LEADERS = 250;
const PROFILE_WORDS = 25;

interface Described {
  id: number;
  term: Term;
  plain: string;
  synonyms: string[] | undefined;
  /** Who it names, if the corpus has them as a speaker. */
  speaker: string | undefined;
  /** Singular, and without spaces and hyphens. */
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
  return (
    restsAgree(1, 1) ||
    restsAgree(1, 0) ||
    restsAgree(0, 1) ||
    (a[start] === b[start + 1] && a[start + 1] === b[start] && restsAgree(2, 2))
  );
}

/** Fills `meaning` with a unit vector: the term's own, else the sum of its words'. */
function fillMeaning(meaning: Float32Array, { lemmas }: Term, { vectors, language }: Pipeline): Float32Array {
  const whole = vectors.lookUp([lemmas.join(language.separator)]);
  meaning.fill(0);
  for (const part of whole.some(Boolean) ? [whole] : lemmas.map((lemma) => vectors.lookUp([lemma])))
    for (let i = 0; i < meaning.length; i++) meaning[i] += part[i];
  const length = Math.sqrt(meaning.reduce((sum, value) => sum + value * value, 0)) || 1;
  for (let i = 0; i < meaning.length; i++) meaning[i] /= length;
  return meaning;
}

/** Each target's opinion words, weighted by the root of their count. */
function profilesOf(graph: Graph, ids: number[]): Map<number, [word: number, weight: number][]> {
  const profiles = new Map(ids.map((id): [number, [number, number][]] => [id, []]));
  for (let e = 0; e < graph.words.length; e++)
    profiles.get(graph.targets[e])?.push([graph.words[e], Math.sqrt(graph.counts[e])]);
  return profiles;
}

/** Least likenesses for a merge, set by reading the pairs that they decide in unlabelled reviews. */
const LEAST = { headUsage: 0.55, attributeUsage: 0.75, synonymMeaning: 0.65, synonymSum: 1.1, sum: 1.62 };
/** Fewer opinions than this say little about usage, either way. */
const ENOUGH_LINKS = 12;

/** How sure it is that `other` names the same thing as the better-ranked `leader`; 0 for not at all. */
function kinship(leader: Described, other: Described, { attributes, separator }: Language, kernels: Kernels): number {
  if (leader.speaker && other.speaker) return leader.speaker === other.speaker ? 3 : 0;
  if (leader.letters === other.letters || (leader.synonyms && leader.synonyms === other.synonyms)) return 3;
  if (
    !other.isListed &&
    leader.isListed &&
    isOneEditApart(leader.letters, other.letters) &&
    /^[a-z]{6,}$/.test(other.letters)
  )
    return 2;
  const meaning = kernels.dot(leader.meaning.byteOffset, other.meaning.byteOffset, other.meaning.length);
  if (meaning < 0.5) return 0;
  let usage = 0;
  for (const [word, weight] of other.profile) usage += weight * (leader.profile.get(word) ?? 0);
  const isThin = Math.min(leader.links, other.links) < ENOUGH_LINKS;
  const [short, long] = [leader.plain, other.plain].sort((a, b) => a.length - b.length);
  // "Hotel room" is a room, but "battery life" is not a life.
  if (long.endsWith(separator + short))
    return short === leader.plain && !attributes.has(short) && usage >= LEAST.headUsage ? usage : 0;
  // "Sound quality" is the sound.
  if (long.startsWith(short + separator))
    return !isThin && attributes.has(long.slice((short + separator).length)) && usage >= LEAST.attributeUsage
      ? usage
      : 0;
  // "Battery life" and "battery charger" have like vectors only because they share a word.
  if (leader.term.lemmas.some((lemma) => other.term.lemmas.includes(lemma))) return 0;
  if (leader.senses.some((sense) => other.senses.includes(sense)))
    return (isThin ? meaning >= LEAST.synonymMeaning : meaning + usage >= LEAST.synonymSum) ? 1 + usage : 0;
  return !isThin && meaning + usage >= LEAST.sum ? usage : 0;
}

/**
 * Groups the names of one thing. `ids` are targets of one language, best first. A target joins a better one directly
 * or not at all, so that no chain of likenesses ends somewhere else. `speakers` has who each lower-case name counts as.
 */
export function groupTargets(
  ids: number[],
  terms: Term[],
  graph: Graph,
  pipeline: Pipeline,
  speakers: Map<string, string>,
): number[][] {
  const { language } = pipeline;
  const profiles = profilesOf(graph, ids);
  const links = totalsOf(graph);
  const heap = new Heap(1);
  const width = pipeline.vectors.unitWidth;
  /** One for each leader, and one for all other targets in turn. */
  const meanings = Array.from({ length: MAX_LEADERS + 1 }, () => heap.floats(heap.allocateFloats(width), width));
  const names = ids.map((id) => terms[id].name.toLowerCase());
  const titled = names.map(language.names.bare).filter((bare, i) => bare !== names[i]);
  const speakerOf = (name: string): string | undefined => {
    const bare = language.names.bare(name);
    // "Mr. Clinton" and "Mrs. Clinton" are two people, so each stands for itself.
    return bare !== name && titled.indexOf(bare) !== titled.lastIndexOf(bare) ? name : speakers.get(bare);
  };
  const groups: { leader: Described; members: number[] }[] = [];
  for (const id of ids) {
    const term = terms[id];
    const plain = term.lemmas.join(language.separator);
    const top = (profiles.get(id) ?? []).sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, PROFILE_WORDS);
    const length = Math.hypot(...top.map(([, weight]) => weight));
    const target: Described = {
      id,
      term,
      plain,
      synonyms: language.synonyms.find((names) => names.includes(plain)),
      speaker: speakerOf(term.name.toLowerCase()),
      letters: term.lemmas
        .map((lemma) => language.lemma(lemma, NOUN))
        .join("")
        .replace(/[\s-]/g, ""),
      isListed: language.lexicon.get(plain) !== undefined,
      senses: pipeline.wordNet.senses(plain),
      meaning: fillMeaning(meanings[Math.min(groups.length, MAX_LEADERS)], term, pipeline),
      profile: new Map(top.map(([word, weight]) => [word, weight / length])),
      links: links[id],
    };
    const kinships = groups.slice(0, MAX_LEADERS).map(({ leader }) => kinship(leader, target, language, heap.kernels));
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
  const totals = totalsOf(graph);
  const byAspect = new Map<number, number>();
  for (let e = 0; e < graph.words.length; e++) {
    const key = aspectOf[graph.targets[e]] * graph.size + graph.words[e];
    if (key >= 0) byAspect.set(key, (byAspect.get(key) ?? 0) + graph.counts[e]);
  }
  for (const [key, count] of byAspect) {
    if (count >= LEAST_LINKS && count > LEAST_SHARE * totals[key % graph.size])
      implied[key % graph.size] = Math.floor(key / graph.size);
  }
  return implied;
}
