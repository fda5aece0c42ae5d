import { hashString } from "../learn/hashing.ts";
import { type ModelFile, packModel, unpackModel } from "../learn/model-file.ts";
import { Embedding, type Item } from "../learn/neural/embedding.ts";
import { Encoder } from "../learn/neural/encoder.ts";
import { MAX_ROWS, Network } from "../learn/neural/network.ts";
import type { Language } from "../text/language.ts";
import { TAGS } from "../text/tags.ts";
import { MAX_SENTENCE_TOKENS, type Tokens } from "../text/tokens.ts";
import { WordCache, type WordTypes } from "../text/word-types.ts";
import type { WordVectors } from "./word-vectors.ts";

export interface Architecture {
  /** A multiple of 8. */
  width: number;
  /** See `Encoder`. */
  layers: string;
  /** Rows of the hashed feature table; a power of two. */
  rows: number;
}

/** What a network needs in order to read a language. */
export interface Reading {
  language: Language;
  words: WordTypes;
  vectors: WordVectors;
}

export type StoredNetwork<Settings> = ModelFile<
  Settings & Architecture & { scale: number },
  { dense: Float32Array; table: Int8Array }
>;

export function unpackNetwork<Settings>(model: Buffer): StoredNetwork<Settings> {
  return unpackModel(model);
}

interface UnitItem extends Item {
  offset: number;
}

/** A sentence kept for training: an item and a tag for each unit. */
export interface SentenceInput {
  items: UnitItem[];
  tags: Uint8Array;
}

const CACHED_UNITS = 1 << 17;
const FEATURE_DROPOUT = 0.15;
const TABLE_RATE = 0.12;

/** Turns a tagged sentence into a row of context for each of its units. */
export class SentenceEncoder {
  readonly network: Network;
  readonly encoder: Encoder;
  /** Token i of the last sentence has units `firstUnit[i]` up to `firstUnit[i + 1]`. */
  readonly firstUnit = new Int32Array(MAX_SENTENCE_TOKENS + 1);
  private readonly embedding: Embedding;
  /** [TAGS][width] */
  private readonly tagRows: number;
  /** [CACHED_UNITS][width]: embeddings, which depend on the word alone. The cache gives a word's first row. */
  private readonly unitRows: number;
  private readonly cache: WordCache;
  private readonly unitCounts = new Uint8Array(CACHED_UNITS);
  private readonly unitOffsets = new Uint8Array(CACHED_UNITS);
  private cached = 0;
  private cachedAt = 0;
  private readonly items = new Map<string, UnitItem[]>();

  constructor(
    private readonly reading: Reading,
    private readonly architecture: Architecture,
    stored?: StoredNetwork<unknown>,
  ) {
    const { width, layers, rows } = architecture;
    this.network = new Network(stored?.arrays.dense);
    const table = stored && { values: stored.arrays.table, scale: stored.settings.scale };
    this.embedding = new Embedding(this.network, width, rows, reading.vectors.unitWidth, table);
    this.tagRows = this.network.allocateWeights(TAGS.length * width, 0.2);
    this.encoder = new Encoder(this.network, width, layers);
    this.unitRows = this.network.heap.allocateFloats((CACHED_UNITS + 1) * width);
    this.cache = new WordCache(
      reading.words,
      (word) => this.embedWord(word),
      () => {
        this.cached = 0;
      },
    );
  }

  /** Fills `encoder.output` for tokens `from` up to `to`, and returns the number of units. */
  read(tokens: Tokens, from: number, to: number): number {
    const { encoder, network, unitRows, tagRows } = this;
    const width = encoder.width;
    if (this.cached + MAX_ROWS > CACHED_UNITS || this.cachedAt !== network.version) this.cache.reset();
    this.cachedAt = network.version;
    let units = 0;
    for (let i = from; i < to; i++) {
      const first = this.cache.get(tokens.word[i]);
      this.firstUnit[i - from] = units;
      for (let row = first, end = first + this.unitCounts[first]; row < end; row++) {
        network.kernels.add(
          encoder.input + 4 * width * units++,
          unitRows + 4 * width * row,
          tagRows + 4 * width * tokens.tag[i],
          width,
        );
      }
    }
    this.firstUnit[to - from] = units;
    encoder.forward(units);
    return units;
  }

  /** Where the n-th unit of a word begins in it. */
  offsetOf(word: number, n: number): number {
    return this.unitOffsets[this.cache.get(word) + n];
  }

  /** The sentence in a form that outlives `tokens`. Sets `firstUnit`. */
  keep(tokens: Tokens, from: number, to: number): SentenceInput {
    const items: UnitItem[] = [];
    const tags: number[] = [];
    for (let i = from; i < to; i++) {
      const text = tokens.words.texts[tokens.word[i]];
      this.firstUnit[i - from] = items.length;
      for (const item of this.items.getOrInsertComputed(text, () => this.describe(tokens.word[i]))) {
        items.push(item);
        tags.push(tokens.tag[i]);
      }
    }
    this.firstUnit[to - from] = items.length;
    return { items, tags: Uint8Array.from(tags) };
  }

  forward({ items, tags }: SentenceInput): void {
    const { input, width } = this.encoder;
    this.embedding.forward(input, items, FEATURE_DROPOUT);
    for (let t = 0; t < tags.length; t++)
      this.network.kernels.addScaled(input + 4 * width * t, this.tagRows + 4 * width * tags[t], 1, width);
    this.encoder.forward(tags.length);
  }

  /** Learns from `encoder.dOutput`. */
  backward({ tags }: SentenceInput, pace: number): void {
    const { dInput, width } = this.encoder;
    const dTagRows = this.network.gradientOf(this.tagRows);
    this.encoder.backward(tags.length);
    for (let t = 0; t < tags.length; t++)
      this.network.kernels.addScaled(dTagRows + 4 * width * tags[t], dInput + 4 * width * t, 1, width);
    this.embedding.backward(dInput, TABLE_RATE * pace);
  }

  /** The whole network as a model file. */
  pack<Settings>(settings: Settings): Buffer {
    const { values, scale } = this.embedding.store();
    return packModel(
      { ...settings, ...this.architecture, scale },
      { dense: this.network.denseWeights(), table: values },
    );
  }

  private describe(word: number): UnitItem[] {
    const { language, words, vectors } = this.reading;
    return language.units(words.texts[word], words.norms[word]).map(({ offset, features, vectorKeys }) => ({
      offset,
      features: features.map(hashString),
      vector: vectors.lookUp(vectorKeys),
    }));
  }

  private embedWord(word: number): number {
    const items = this.describe(word);
    const first = this.cached;
    this.embedding.forward(this.unitRows + 4 * this.encoder.width * first, items);
    this.unitCounts[first] = items.length;
    for (const { offset } of items) this.unitOffsets[this.cached++] = offset;
    return first;
  }
}
