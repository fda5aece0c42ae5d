import { joinsWords } from "../syntax/chunks.ts";
import type { Pipeline } from "../syntax/pipeline.ts";
import { grown } from "../text/arrays.ts";
import type { Span } from "../text/record.ts";
import { isNominal, NOUN, PROPN, VERB } from "../text/tags.ts";
import type { Vocabulary } from "../text/vocabulary.ts";
import { detached, WordCache } from "../text/word-types.ts";
import { BETWEEN_WORDS, TARGET, WORD } from "./shard.ts";

/** A word alone makes this many phrases: a target; an opinion word as a noun or a verb; any other opinion word; and a name. */
const FORMS = 5;

function formOf(kind: string, tag: number, isName: boolean): number {
  return kind === TARGET ? (isName ? 4 : 0) : isNominal(tag) ? 1 : tag === VERB ? 2 : 3;
}

/** Names runs of the tokens that a pipeline holds; see `parsePhrase` for the form. */
export class Phrases {
  /** By word: 2 (polarity + 1), plus 1 if it is word-like. */
  private readonly facts: WordCache;
  /** [words][FORMS], filled on demand: the lemma, the phrase, and its id in `vocabulary` plus one. */
  private lemmas: (string | undefined)[] = [];
  private names: (string | undefined)[] = [];
  private ids: Int32Array = new Int32Array(0);
  private vocabulary?: Vocabulary;

  constructor(private readonly pipeline: Pipeline) {
    this.facts = new WordCache(
      pipeline.words,
      (word) => this.describe(word),
      () => {
        [this.lemmas, this.names, this.vocabulary] = [[], [], undefined];
      },
    );
  }

  isWordLike(token: number): boolean {
    return (this.facts.get(this.pipeline.tokens.word[token]) & 1) === 1;
  }

  /** By the opinion lexicon. */
  polarity(token: number): number {
    return (this.facts.get(this.pipeline.tokens.word[token]) >> 1) - 1;
  }

  /** Adds `name` of the same arguments to a vocabulary. For one whole word, that builds and hashes no string. */
  addTo(vocabulary: Vocabulary, kind: string, from: number, to: number, span?: Span): number {
    const { tokens, language } = this.pipeline;
    if (to - from > 1 || !this.isWhole(from, span) || (language.keepsSpelling && !tokens.isAsGiven(from)))
      return vocabulary.add(this.name(kind, from, to, span));
    const at = this.placeOf(from, kind);
    if (this.vocabulary !== vocabulary) this.ids.fill(0);
    this.vocabulary = vocabulary;
    if (this.ids[at] === 0) {
      this.names[at] ??= detached(this.name(kind, from, to));
      this.ids[at] = vocabulary.add(this.names[at]) + 1;
    }
    return this.ids[at] - 1;
  }

  /** Tokens `from` up to `to`, cut to `span` if that ends inside a word. Of a target, the last word is made singular. */
  name(kind: string, from: number, to: number, span?: Span): string {
    const { tokens, language } = this.pipeline;
    let lemmas = "";
    let spelling = "";
    for (let i = from; i < to; i++) {
      const isWhole = this.isWhole(i, span);
      const text =
        isWhole && !language.keepsSpelling
          ? ""
          : tokens.text.slice(
              Math.max(span?.[0] ?? 0, tokens.start[i]),
              Math.min(span?.[1] ?? Infinity, tokens.end[i]),
            );
      let lemma = isWhole ? tokens.norm(i) : language.normalise(language.prepare({ text, origin: null }).text);
      if (isWhole && (kind === WORD || i === to - 1 || language.keepsSpelling)) lemma = this.lemma(i, kind);
      const gap =
        i === from || joinsWords(tokens, i, to) || (i > from + 1 && joinsWords(tokens, i - 1, to)) ? "" : BETWEEN_WORDS;
      lemmas += gap + lemma;
      if (language.keepsSpelling)
        spelling += gap + (lemma === "," || text === lemma ? lemma : text.replace(/\s/g, " "));
    }
    return `${kind}${language.code}:${lemmas}${spelling && spelling !== lemmas ? `\t${spelling}` : ""}`;
  }

  private isWhole(token: number, span: Span | undefined): boolean {
    const { tokens } = this.pipeline;
    return !span || (span[0] <= tokens.start[token] && span[1] >= tokens.end[token]);
  }

  private placeOf(token: number, kind: string): number {
    const { word, tag } = this.pipeline.tokens;
    // Makes room for the word, and empties the arrays if the words have been numbered anew.
    this.facts.get(word[token]);
    // "Sanders" is no plural.
    const isName = tag[token] === PROPN && /^[A-Z][a-z]/.test(this.pipeline.words.texts[word[token]]);
    return FORMS * word[token] + formOf(kind, tag[token], isName);
  }

  private lemma(token: number, kind: string): string {
    const { language, tokens } = this.pipeline;
    const at = this.placeOf(token, kind);
    const form = at % FORMS;
    this.lemmas[at] ??= form >= 3 ? tokens.norm(token) : language.lemma(tokens.norm(token), form === 2 ? VERB : NOUN);
    return this.lemmas[at];
  }

  private describe(word: number): number {
    const { language, words } = this.pipeline;
    this.ids = grown(this.ids, FORMS * (word + 1));
    while (this.names.length < FORMS * (word + 1)) {
      this.names.push(undefined);
      this.lemmas.push(undefined);
    }
    const norm = words.norms[word];
    const isWordLike = /\p{L}/u.test(norm) && !/^\p{sc=Latin}$/u.test(norm);
    return 2 * ((language.lexicon.get(norm)?.polarity ?? 0) + 1) + Number(isWordLike);
  }
}
