import type { Lexicon } from "./lexicon.ts";
import { stripMarkup } from "./markup.ts";
import type { Rewritten } from "./rewrite.ts";
import type { Scales } from "./scales.ts";
import type { Tokens } from "./tokens.ts";
import type { WordForms } from "./word-types.ts";

/** The smallest piece that a span can start or end on: an English word, a Chinese character. */
export interface Unit {
  /** UTF-16 offset inside the word. */
  offset: number;
  /** Keys in the word vectors; every unit of a language has as many. */
  vectorKeys: string[];
  features: string[];
}

/** No word has more units; tokenisers cut longer ones. */
export const MAX_WORD_UNITS = 8;

/** A holder's words, as far as they identify someone. */
export type Mention =
  | { kind: "writer" }
  /** "She"; `gender` is absent for pronouns that cannot be traced, such as "they". */
  | { kind: "pronoun"; gender?: Gender }
  | Name
  /** "The minister"; `definite` if it points back to someone already named. */
  | { kind: "role"; role: string; definite: boolean; isPerson: boolean };

/** "Dr Ana Ruiz" */
export interface Name {
  kind: "name";
  /** Without titles. */
  name: string;
  /** Where `name` starts. */
  token: number;
  /** Whether it looks like a person's name. */
  isPerson: boolean;
  gender?: Gender;
  role?: string;
}

/** What stands between the parts of a name. */
export const NAME_BREAK = /[\s·•‧・]+/;

export type Gender = "female" | "male" | "thing";

/** How a language refers to people and bodies. */
export interface Names {
  /** Reads tokens `from` up to `to` as a holder. */
  mention(tokens: Tokens, from: number, to: number): Mention;
  /** Every name in tokens `from` up to `to`. */
  find(tokens: Tokens, from: number, to: number): Name[];
  /** Where a holder ends once its apposition is left out. */
  holderEnd(tokens: Tokens, from: number, to: number): number;
  /** Whether `short` can stand for `full`, as a surname does. */
  shortens(short: string, full: string): boolean;
  /** Lower-case words without their article or honorific: "the unions" gives "unions". */
  bare(words: string): string;
  /** Words whose vectors lie near women's and near men's first names; none where names do not tell. */
  readonly genderWords: [female: string[], male: string[]];
}

/** All that is particular to a language. Nothing outside `src/lang/` asks which one it has. */
export interface Language extends WordForms {
  readonly code: string;
  readonly lexicon: Lexicon;
  readonly names: Names;
  /** What stands between the words of a phrase. */
  readonly separator: string;
  /** Folds script variants before tokenising. */
  prepare(text: Rewritten): Rewritten;
  /** Appends the tokens and sentences of a prepared text. */
  segment(text: string, tokens: Tokens): void;
  lemma(norm: string, tag: number): string;
  /** Properties of a word for the tagger. The first `CONTEXT_FEATURES` also describe it to its neighbours. */
  tagFeatures(word: string, norm: string): string[];
  units(word: string, norm: string): Unit[];
  /** -ln of the general frequency of a word or phrase, given as lemmas. */
  idf(words: string[]): number;
  /** Whether a term is printed in its commonest spelling rather than as its lemma, which may be in another script. */
  readonly keepsSpelling: boolean;
  /** Nouns for a side or a container of something else ("quality", "area"), which never name a group of targets. */
  readonly attributes: Set<string>;
  /** Everyday names of one aspect that WordNet keeps apart. */
  readonly synonyms: string[][];
  readonly scales: Scales;
  /** Words of the part-whole and "no" patterns of Zhang et al. 2010. */
  readonly patterns: { partOf: Set<string>; owns: Set<string>; has: Set<string>; none: Set<string> };
}

export const CONTEXT_FEATURES = 4;

/** Fills `tokens` with the words and sentences of a text, at offsets into the text as given. */
export function tokenise(language: Language, text: string, tokens: Tokens): void {
  const { text: clean, origin } = language.prepare(stripMarkup(text));
  tokens.clear(text);
  language.segment(clean, tokens);
  tokens.endSentence();
  if (origin) tokens.restore(origin);
}

/** Builds `classesOf` from space-separated members of each class. */
export function wordClasses(members: [wordClass: number, words: string][]): (norm: string) => number {
  const classes = new Map<string, number>();
  for (const [wordClass, words] of members) {
    for (const word of words.split(/\s+/)) classes.set(word, (classes.get(word) ?? 0) | wordClass);
  }
  return (norm) => classes.get(norm) ?? 0;
}

/** "iPod4" gives "xXxd". */
export function shapeOf(word: string): string {
  let shape = "";
  let last = "";
  for (const c of word) {
    const kind =
      c >= "0" && c <= "9" ? "d" : c !== c.toLowerCase() ? "X" : c !== c.toUpperCase() ? "x" : c > "\u2e7f" ? "c" : c;
    if (kind !== last) shape += kind;
    last = kind;
  }
  return shape;
}
