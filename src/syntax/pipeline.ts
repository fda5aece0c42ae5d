import { unpackModel } from "../learn/model-file.ts";
import type { ModelFolder } from "../learn/model-folder.ts";
import { type Language, tokenise } from "../text/language.ts";
import { Tokens } from "../text/tokens.ts";
import { WordTypes } from "../text/word-types.ts";
import { WordNet } from "../text/wordnet.ts";
import { type Parse, Parser } from "./parser.ts";
import type { Reading } from "./sentence-encoder.ts";
import { Tagger } from "./tagger.ts";
import { WordVectors } from "./word-vectors.ts";

/** Tokens, tags and parses for one language. Each model is loaded when first needed. */
export class Pipeline implements Reading {
  readonly words: WordTypes;
  readonly tokens: Tokens;
  private tagger?: Tagger;
  private senses?: WordNet;
  private parser?: Parser;
  private wordVectors?: WordVectors;

  constructor(
    readonly language: Language,
    readonly models: ModelFolder,
  ) {
    this.words = new WordTypes(language);
    this.tokens = new Tokens(this.words);
  }

  get vectors(): WordVectors {
    this.wordVectors ??= new WordVectors(this.model("vectors.bin"));
    return this.wordVectors;
  }

  get wordNet(): WordNet {
    this.senses ??= new WordNet(
      this.model("senses.tsv").toString(),
      unpackModel<unknown, { parents: Int32Array }>(this.models.bytes("wordnet.bin")).arrays.parents,
    );
    return this.senses;
  }

  /** One of this language's model files. */
  model(name: string): Buffer {
    return this.models.bytes(`${this.language.code}/${name}`);
  }

  /** Tokenises and tags a text into `tokens`, which the next call overwrites. */
  read(text: string): Tokens {
    tokenise(this.language, text, this.tokens);
    return this.tag();
  }

  tag(): Tokens {
    this.tagger ??= new Tagger(this.language, this.words, this.model("tagger.bin"));
    this.tagger.tag(this.tokens);
    return this.tokens;
  }

  /** Parses a sentence of the text last read. */
  parse(sentence: number): Parse {
    this.parser ??= new Parser(this, this.model("parser.bin"));
    return this.parser.parse(this.tokens, this.tokens.bounds[sentence], this.tokens.bounds[sentence + 1]);
  }
}
