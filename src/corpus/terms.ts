import type { Language } from "../text/language.ts";
import { byString } from "../text/vocabulary.ts";
import { BETWEEN_WORDS, parsePhrase, TARGET } from "./shard.ts";
import { addCount } from "./sketch.ts";

/** A candidate target or an opinion word, with its spellings counted together. */
export interface Term {
  /** Kind, language and lemmas: what it is counted under. */
  key: string;
  lang: string;
  lemmas: string[];
  name: string;
  /** Occurrences as an item of its own, not inside a longer term. */
  count: number;
}

/** Targets have the ids below `targetCount`, and opinion words the rest; each in string order. */
export interface Terms {
  list: Term[];
  targetCount: number;
}

/** For each phrase: its term's id times 4, plus how many of its last words make the term (0 for all). */
export type PhraseTerms = Map<string, number>;

/** How runs of nouns become terms: the longest ending with a high C-value, or with 1% support; or always whole. */
export type PhraseRule = "c-value" | "support" | "whole";

const LEAST_C_VALUE = 3;
export const LEAST_SUPPORT = 0.01;

/** C(a) = log2|a| (f(a) - mean f(b) over the longer candidates b that hold a)   (Frantzi, Ananiadou and Mima 2000, Eq. 3) */
export function cValues(frequencies: Map<string, number>): Map<string, number> {
  const nested = new Map<string, [sum: number, longer: number]>();
  for (const [phrase, frequency] of frequencies) {
    for (const part of partsOf(phrase)) {
      const [sum, longer] = nested.get(part) ?? [0, 0];
      if (part !== phrase) nested.set(part, [sum + frequency, longer + 1]);
    }
  }
  const values = new Map<string, number>();
  for (const [phrase, frequency] of frequencies) {
    const [sum, longer] = nested.get(phrase) ?? [0, 1];
    values.set(phrase, Math.log2(phrase.split(BETWEEN_WORDS).length) * (frequency - sum / longer));
  }
  return values;
}

/** A phrase's runs of two words or more, itself included. */
function partsOf(phrase: string): string[] {
  const words = phrase.split(BETWEEN_WORDS);
  const parts: string[] = [];
  for (let from = 0; from < words.length; from++)
    for (let to = from + 2; to <= words.length; to++) parts.push(words.slice(from, to).join(BETWEEN_WORDS));
  return parts;
}

function acceptedPhrases(
  counts: Map<string, number>,
  rule: PhraseRule,
  sentences: number,
): (words: string[]) => boolean {
  if (rule === "whole") return () => true;
  const frequencies = new Map<string, number>();
  for (const [phrase, count] of counts) {
    if (phrase[0] !== TARGET || !phrase.includes(BETWEEN_WORDS)) continue;
    for (const part of partsOf(parsePhrase(phrase).lemmas.join(BETWEEN_WORDS))) addCount(frequencies, part, count);
  }
  const scores = rule === "c-value" ? cValues(frequencies) : frequencies;
  // A pair seen three times is a term in a small corpus, and chance in a large one.
  const least =
    rule === "c-value" ? Math.max(LEAST_C_VALUE, sentences / 50_000) : Math.max(2, LEAST_SUPPORT * sentences);
  return (words) => (scores.get(words.join(BETWEEN_WORDS)) ?? 0) >= least;
}

export function termKey(kind: string, language: Language, lemmas: string[]): string {
  return `${kind}${language.code}:${lemmas.join(language.separator)}`;
}

/** Settles the corpus's terms from its phrase counts. */
export function buildTerms(
  counts: Map<string, number>,
  rule: PhraseRule,
  sentences: number,
  languageOf: (code: string) => Language,
): [Terms, PhraseTerms] {
  const isAccepted = acceptedPhrases(counts, rule, sentences);
  const byKey = new Map<string, Term & { id: number; lemmaCount: number; spellings: Map<string, number> }>();
  const uses = [...counts].map(([phrase, count]) => {
    const { kind, lang, lemmas: all, spelling } = parsePhrase(phrase);
    const language = languageOf(lang);
    let kept = all.length;
    while (kind === TARGET && kept > 1 && !isAccepted(all.slice(-kept))) kept--;
    const lemmas = all.slice(-kept);
    const key = termKey(kind, language, lemmas);
    const term = byKey.get(key) ?? {
      key,
      lang,
      lemmas,
      name: "",
      count: 0,
      id: 0,
      lemmaCount: 0,
      spellings: new Map(),
    };
    byKey.set(key, term);
    term.count += count;
    // Chinese may be cut into words in several ways; the commonest is kept.
    if (count > term.lemmaCount || (count === term.lemmaCount && lemmas.join() < term.lemmas.join()))
      [term.lemmas, term.lemmaCount] = [lemmas, count];
    addCount(term.spellings, spelling.slice(-kept).join(language.separator), count);
    return { phrase, term, kept: kept === all.length ? 0 : kept };
  });
  const list = [...byKey.keys()].sort().map((key, id): Term => {
    const term = byKey.get(key) as NonNullable<ReturnType<typeof byKey.get>>;
    term.id = id;
    const [[name]] = [...term.spellings].sort((a, b) => b[1] - a[1] || byString(a[0], b[0]));
    return { key, lang: term.lang, lemmas: term.lemmas, name, count: term.count };
  });
  const targetCount = list.findLastIndex((term) => term.key[0] === TARGET) + 1;
  return [{ list, targetCount }, new Map(uses.map(({ phrase, term, kept }) => [phrase, 4 * term.id + kept]))];
}
