import { grown } from "./arrays.ts";

/** Closed classes of words, as bits. Each language lists its own members. */
export enum WordClass {
  negator = 1,
  degree = 2,
  /** Ends a sentence. */
  terminal = 4,
  /** Starts a new clause: a comma, "but". */
  clauseBreak = 8,
  quote = 16,
  /** A closing bracket, which stays with the sentence before it. */
  closer = 32,
  /** A noun too general to be a target: "thing", "time". */
  vague = 64,
  /** Joins two words into one when no space surrounds it. */
  hyphen = 128,
  /** The tokeniser must take a closer look: abbreviations, "dont". */
  irregular = 256,
  /** Opens a condition: "if". */
  condition = 512,
  /** Punctuation or an emoji, in any language. */
  symbol = 1024,
  /** Reports something as untrue: "denied". */
  denial = 2048,
  /** Marks an excess or a wish: "too", "could". */
  hedge = 4096,
}

export interface WordForms {
  /** The spelling that models and counts go by: lower case, plain quotes. */
  normalise(word: string): string;
  classesOf(norm: string): number;
}

const MAX_TYPES = 110_000;
const SLOT = 4;

/**
 * Numbers the distinct spellings seen so far, so that work on a word is done once.
 * A known word is found in place, without building a string.
 */
export class WordTypes {
  texts: string[] = [];
  norms: string[] = [];
  classes: Uint16Array = new Uint16Array(1024);
  /** Changes when ids are reassigned; caches keyed by id must then start again. */
  generation = 0;
  /** Open addressing, [slots][SLOT]: the hash, the id plus one, and the word's start and length in `spellings`. */
  private slots = new Int32Array(SLOT << 12);
  /** All the words end to end, as comparing there misses the cache less than following a string's pointers. */
  private spellings: Uint16Array = new Uint16Array(1 << 12);
  private spelt = 0;

  constructor(private readonly forms: WordForms) {}

  /** Keeps memory level on an endless stream. Call only when no ids are held. */
  trim(): void {
    if (this.texts.length < MAX_TYPES) return;
    this.texts = [];
    this.norms = [];
    this.slots.fill(0);
    this.spelt = 0;
    this.generation++;
  }

  idOf(text: string, start = 0, end: number = text.length): number {
    return this.idByHash(hashOf(text, start, end), text, start, end);
  }

  /** For tokenisers that fold `hashStep` into their own scan. */
  idByHash(hash: number, text: string, start: number, end: number): number {
    const { slots, spellings } = this;
    const mask = slots.length - SLOT;
    let slot = (hash >>> 7) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + SLOT) & mask) {
      if (slots[slot] !== hash || slots[slot + 3] !== end - start) continue;
      let i = start;
      for (let at = slots[slot + 2]; i < end && spellings[at] === text.charCodeAt(i); at++) i++;
      if (i === end) return slots[slot + 1] - 1;
    }
    return this.add(slot, hash, detached(text.slice(start, end)));
  }

  private add(slot: number, hash: number, word: string): number {
    const id = this.texts.push(word) - 1;
    const norm = this.forms.normalise(word);
    this.norms.push(norm);
    this.classes = grown(this.classes, id + 1);
    this.classes[id] = this.forms.classesOf(norm) | (/[\p{L}\p{N}+#%$]/u.test(norm) ? 0 : WordClass.symbol);
    this.slots[slot] = hash;
    this.slots[slot + 1] = id + 1;
    this.slots[slot + 2] = this.spelt;
    this.slots[slot + 3] = word.length;
    this.spellings = grown(this.spellings, this.spelt + word.length);
    for (let i = 0; i < word.length; i++) this.spellings[this.spelt++] = word.charCodeAt(i);
    if (2 * SLOT * id > this.slots.length) this.rehash();
    return id;
  }

  private rehash(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    const mask = this.slots.length - SLOT;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] >>> 7) & mask;
      while (this.slots[slot + 1] !== 0) slot = (slot + SLOT) & mask;
      for (let k = 0; k < SLOT; k++) this.slots[slot + k] = old[from + k];
    }
  }
}

export function hashStep(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x9e3779b1) ^ (hash >>> 15);
}

export function hashOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let i = start; i < end; i++) hash = hashStep(hash, text.charCodeAt(i));
  return hash;
}

/** V8 keeps a whole text alive for any slice of 13 units or more; a kept string must be a copy. */
export function detached(slice: string): string {
  return slice.length < 13 ? slice : slice.split("").join("");
}

/** An integer for each word type, computed on first use. */
export class WordCache {
  private values: Int32Array = new Int32Array(0);
  private generation = -1;

  constructor(
    private readonly words: WordTypes,
    /** Must not return -1. */
    private readonly compute: (word: number) => number,
    private readonly onReset: () => void = () => {},
  ) {}

  get(word: number): number {
    if (this.generation !== this.words.generation) this.reset();
    if (word >= this.values.length) this.values = grown(this.values, word + 1024);
    // Stored plus one, so that a fresh array reads as "not yet computed".
    if (this.values[word] === 0) this.values[word] = this.compute(word) + 1;
    return this.values[word] - 1;
  }

  reset(): void {
    this.generation = this.words.generation;
    this.values.fill(0);
    this.onReset();
  }
}
