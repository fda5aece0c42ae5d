import { joinsWords } from "../syntax/chunks.ts";
import type { Pipeline } from "../syntax/pipeline.ts";
import type { Span } from "../text/record.ts";
import { isNominal, NOUN, VERB } from "../text/tags.ts";
import { WordCache } from "../text/word-types.ts";
import { BETWEEN_WORDS, TARGET, WORD } from "./shard.ts";

/** All that depends on a word type alone. */
interface WordFacts {
  isWordLike: boolean;
  polarity: number;
  /** As a noun, a verb, and anything else. */
  lemmas: string[];
  /** The word's own phrase: as a target, then as an opinion word for each of `lemmas`. */
  phrases: string[];
}

function lemmaColumn(tag: number): number {
  return isNominal(tag) ? 0 : tag === VERB ? 1 : 2;
}

/** Names runs of the tokens that a pipeline holds; see `parsePhrase` for the form. */
export class Phrases {
  private facts: WordFacts[] = [];
  private readonly cache: WordCache;

  constructor(private readonly pipeline: Pipeline) {
    this.cache = new WordCache(
      pipeline.words,
      (word) => this.facts.push(this.describe(word)) - 1,
      () => {
        this.facts = [];
      },
    );
  }

  of(token: number): WordFacts {
    const index = this.cache.get(this.pipeline.tokens.word[token]);
    return this.facts[index];
  }

  /** Tokens `from` up to `to`, cut to `span` if that ends inside a word. Of a target, the last word is made singular. */
  name(kind: string, from: number, to: number, span?: Span): string {
    const { tokens, language } = this.pipeline;
    const isCut = span !== undefined && (span[0] > tokens.start[from] || span[1] < tokens.end[to - 1]);
    if (to - from === 1 && !isCut && !language.keepsSpelling)
      return this.of(from).phrases[kind === TARGET ? 0 : 1 + lemmaColumn(tokens.tag[from])];
    let lemmas = "";
    let spelling = "";
    for (let i = from; i < to; i++) {
      const isWhole = !span || (span[0] <= tokens.start[i] && span[1] >= tokens.end[i]);
      const text = isWhole
        ? tokens.text.slice(tokens.start[i], tokens.end[i])
        : tokens.text.slice(Math.max(span[0], tokens.start[i]), Math.min(span[1], tokens.end[i]));
      let lemma = isWhole ? tokens.norm(i) : language.normalise(language.prepare({ text, origin: null }).text);
      if (isWhole && (kind === WORD || i === to - 1 || language.keepsSpelling))
        lemma = this.of(i).lemmas[kind === TARGET ? 0 : lemmaColumn(tokens.tag[i])];
      const gap =
        i === from || joinsWords(tokens, i, to) || (i > from + 1 && joinsWords(tokens, i - 1, to)) ? "" : BETWEEN_WORDS;
      lemmas += gap + lemma;
      spelling += gap + (language.keepsSpelling && lemma !== "," ? text.replace(/\s/g, " ") : lemma);
    }
    return this.join(kind, lemmas, spelling);
  }

  private join(kind: string, lemmas: string, spelling: string): string {
    return `${kind}${this.pipeline.language.code}:${lemmas}${spelling === lemmas ? "" : `\t${spelling}`}`;
  }

  private describe(word: number): WordFacts {
    const { language, words } = this.pipeline;
    const norm = words.norms[word];
    const lemmas = [language.lemma(norm, NOUN), language.lemma(norm, VERB), norm];
    const phrases = [this.join(TARGET, lemmas[0], lemmas[0]), ...lemmas.map((lemma) => this.join(WORD, lemma, lemma))];
    return {
      isWordLike: /\p{L}/u.test(norm) && !/^\p{sc=Latin}$/u.test(norm),
      polarity: language.lexicon.get(norm)?.polarity ?? 0,
      lemmas,
      phrases,
    };
  }
}
