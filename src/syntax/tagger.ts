import { Heap } from "../kernels/heap.ts";
import { hashString, mix } from "../learn/hashing.ts";
import { largestMagnitude, packModel, toBytes, unpackModel } from "../learn/model-file.ts";
import { Perceptron } from "../learn/perceptron.ts";
import { Random } from "../learn/random.ts";
import { CONTEXT_FEATURES, type Language } from "../text/language.ts";
import { TAGS } from "../text/tags.ts";
import { MAX_SENTENCE_TOKENS, type Tokens } from "../text/tokens.ts";
import { WordCache, type WordTypes } from "../text/word-types.ts";

const ROW_BITS = 17;
const LABELS = TAGS.length;
/** The word itself and two on each side. */
const WINDOW = 5;
const JOINT_FEATURES = 7;
/** The kernel's rows have 24 lanes of int16. */
const ROW_BYTES = 48;
/** A cached word: a summed row for each place in the window, then its form's and its class's hash. */
const ENTRY_BYTES = 256;
const MAX_ENTRIES = 1 << 17;
const EDGE: number[] = new Array(CONTEXT_FEATURES).fill(0);

function rowOf(hash: number): number {
  return hash >>> (32 - ROW_BITS);
}

/** How many of a word's features count when it stands at `place` in the window. */
function featuresAt(features: number[], place: number): number {
  return place === 2 ? features.length : CONTEXT_FEATURES;
}

function wordRow(feature: number, place: number): number {
  return rowOf(mix(feature, place));
}

/** Rows of the features that join words and earlier tags. `forms` and `classes` start two before the sentence. */
function jointRows(
  rows: Int32Array,
  forms: Int32Array,
  classes: Int32Array,
  i: number,
  last: number,
  beforeLast: number,
): void {
  const form = forms[i + 2];
  rows[0] = last;
  rows[1] = 32 + 18 * last + beforeLast;
  rows[2] = rowOf(mix(form, 16 + last));
  rows[3] = rowOf(mix(form, forms[i + 3]));
  rows[4] = rowOf(mix(form + 1, forms[i + 1]));
  rows[5] = rowOf(mix(form + 2, classes[i + 3]));
  rows[6] = rowOf(mix(mix(classes[i + 2], last), classes[i + 3]));
}

function featureHashes(language: Language, word: string): number[] {
  return language.tagFeatures(word, language.normalise(word)).map(hashString);
}

export interface TaggedSentence {
  words: string[];
  tags: number[];
}

export function trainTagger(language: Language, sentences: TaggedSentence[], epochs: number): Buffer {
  const perceptron = new Perceptron(1 << ROW_BITS, LABELS);
  const random = new Random(1);
  const known = new Map<string, number[]>();
  const featuresOf = (word: string): number[] =>
    known.get(word) ?? (known.set(word, featureHashes(language, word)).get(word) as number[]);
  const joint = new Int32Array(JOINT_FEATURES);
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const { words, tags } of random.shuffle([...sentences])) {
      const features = [EDGE, EDGE, ...words.map(featuresOf), EDGE, EDGE];
      const forms = Int32Array.from(features, (hashes) => hashes[0]);
      const classes = Int32Array.from(features, (hashes) => hashes[CONTEXT_FEATURES - 1]);
      let [last, beforeLast] = [LABELS, LABELS];
      for (let i = 0; i < words.length; i++) {
        jointRows(joint, forms, classes, i, last, beforeLast);
        const rows = Array.from(joint);
        for (let place = 0; place < WINDOW; place++) {
          const own = features[i + place];
          for (let k = 0; k < featuresAt(own, place); k++) rows.push(wordRow(own[k], place));
        }
        // Dropping features makes the rest fit to stand in for them on unseen words.
        [last, beforeLast] = [
          perceptron.learn(
            rows.filter(() => random.next() > 0.1),
            tags[i],
            25,
          ),
          last,
        ];
      }
    }
  }
  const weights = perceptron.averaged();
  return packModel({}, { weights: toBytes(weights, largestMagnitude(weights)) });
}

/** A greedy part-of-speech tagger. For a known word, its work is a dozen row additions. */
export class Tagger {
  private readonly heap = new Heap(40);
  /** [rows][LABELS] int8. The kernel reads past each row's end; `floor` keeps those lanes from winning. */
  private readonly weights: number;
  private readonly floor = this.heap.allocate(ROW_BYTES);
  private readonly sums = this.heap.allocate(ROW_BYTES);
  private readonly list = this.heap.allocate(4 * 64);
  private readonly edge = this.heap.allocate(ENTRY_BYTES * (MAX_ENTRIES + 1));
  private readonly cache: WordCache;
  private cached = 0;
  private readonly entries = new Int32Array(MAX_SENTENCE_TOKENS + 4);
  private readonly forms = new Int32Array(MAX_SENTENCE_TOKENS + 4);
  private readonly classes = new Int32Array(MAX_SENTENCE_TOKENS + 4);
  private readonly joint = new Int32Array(JOINT_FEATURES);

  constructor(language: Language, words: WordTypes, model: Buffer) {
    const { weights } = unpackModel<unknown, { weights: Int8Array }>(model).arrays;
    this.weights = this.heap.allocate(weights.length + ROW_BYTES);
    this.heap.i8.set(weights, this.weights);
    this.heap.i16.fill(-16000, this.floor / 2 + LABELS, (this.floor + ROW_BYTES) / 2);
    this.writeEntry(this.edge, EDGE);
    this.cache = new WordCache(
      words,
      (word) => this.writeEntry(this.edge + ENTRY_BYTES * ++this.cached, featureHashes(language, words.texts[word])),
      () => {
        this.cached = 0;
      },
    );
  }

  tag(tokens: Tokens): void {
    for (let s = 0; s < tokens.sentenceCount; s++) this.tagSentence(tokens, tokens.bounds[s], tokens.bounds[s + 1]);
  }

  private tagSentence(tokens: Tokens, from: number, to: number): void {
    const { entries, forms, classes, joint, weights } = this;
    const { i32, kernels } = this.heap;
    const length = to - from;
    if (this.cached + length > MAX_ENTRIES) this.cache.reset();
    for (let i = -2; i < length + 2; i++) {
      const entry = i < 0 || i >= length ? this.edge : this.cache.get(tokens.word[from + i]);
      entries[i + 2] = entry;
      forms[i + 2] = i32[(entry + WINDOW * ROW_BYTES) >> 2];
      classes[i + 2] = i32[((entry + WINDOW * ROW_BYTES) >> 2) + 1];
    }
    const list = this.list >> 2;
    let last = LABELS;
    let beforeLast = LABELS;
    i32[list + WINDOW] = this.floor;
    for (let i = 0; i < length; i++) {
      jointRows(joint, forms, classes, i, last, beforeLast);
      for (let place = 0; place < WINDOW; place++) i32[list + place] = entries[i + place] + place * ROW_BYTES;
      for (let k = 0; k < JOINT_FEATURES; k++) i32[list + WINDOW + 1 + k] = weights + joint[k] * LABELS;
      beforeLast = last;
      last = kernels.sumRows(this.sums, this.list, WINDOW + 1, JOINT_FEATURES);
      tokens.tag[from + i] = last;
    }
  }

  private writeEntry(entry: number, features: number[]): number {
    const { i32, kernels } = this.heap;
    for (let place = 0; place < WINDOW; place++) {
      const count = featuresAt(features, place);
      for (let k = 0; k < count; k++) i32[this.list / 4 + k] = this.weights + wordRow(features[k], place) * LABELS;
      kernels.sumRows(entry + place * ROW_BYTES, this.list, 0, count);
    }
    i32[(entry + WINDOW * ROW_BYTES) / 4] = features[0];
    i32[(entry + WINDOW * ROW_BYTES) / 4 + 1] = features[CONTEXT_FEATURES - 1];
    return entry;
  }
}
