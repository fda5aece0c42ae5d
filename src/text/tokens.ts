import { grown } from "./arrays.ts";
import type { Span } from "./record.ts";
import { WordClass, type WordTypes } from "./word-types.ts";

/** A longer run without a full stop is cut, at a clause break if there is one. */
export const MAX_SENTENCE_TOKENS = 120;

/** One text as parallel arrays. The arrays are reused from text to text; only `count` cells are valid. */
export class Tokens {
  /** The text as given; `start` and `end` refer to it. */
  text = "";
  count = 0;
  start: Int32Array = new Int32Array(256);
  end: Int32Array = new Int32Array(256);
  /** Ids in `words`. */
  word: Int32Array = new Int32Array(256);
  tag: Uint8Array = new Uint8Array(256);
  /** Sentence s holds tokens `bounds[s]` up to `bounds[s + 1]`. */
  bounds: number[] = [0];

  /** The way back to `text` from the cleaned text, if they differ in length; and each token's start in the latter. */
  private origin: Int32Array | null = null;
  private cleanStart: Int32Array = new Int32Array(0);

  constructor(readonly words: WordTypes) {}

  get sentenceCount(): number {
    return this.bounds.length - 1;
  }

  clear(text: string): void {
    this.text = text;
    this.count = 0;
    this.bounds = [0];
    this.origin = null;
    this.words.trim();
  }

  /** Moves the offsets from a cleaned text to the text as given. */
  restore(origin: Int32Array): void {
    this.origin = origin;
    this.cleanStart = this.start.slice(0, this.count);
    for (let i = 0; i < this.count; i++) {
      this.start[i] = origin[this.start[i]];
      this.end[i] = origin[this.end[i]];
    }
  }

  /** Where in `text` a position inside a token's cleaned spelling stands. */
  offsetInside(token: number, offset: number): number {
    return this.origin ? this.origin[this.cleanStart[token] + offset] : this.start[token] + offset;
  }

  push(word: number, start: number, end: number): void {
    if (this.count - this.bounds[this.bounds.length - 1] >= MAX_SENTENCE_TOKENS) this.cutLongSentence();
    const i = this.count++;
    if (i === this.word.length) {
      this.start = grown(this.start, i + 1);
      this.end = grown(this.end, i + 1);
      this.word = grown(this.word, i + 1);
      this.tag = grown(this.tag, i + 1);
    }
    this.word[i] = word;
    this.start[i] = start;
    this.end[i] = end;
  }

  endSentence(): void {
    if (this.count > this.bounds[this.bounds.length - 1]) this.bounds.push(this.count);
  }

  is(token: number, wordClass: number): boolean {
    return (this.words.classes[this.word[token]] & wordClass) !== 0;
  }

  norm(token: number): string {
    return this.words.norms[this.word[token]];
  }

  /** Whether the text has the token in its cleaned spelling. */
  isAsGiven(token: number): boolean {
    const word = this.words.texts[this.word[token]];
    return word.length === this.end[token] - this.start[token] && this.text.startsWith(word, this.start[token]);
  }

  /** Whether the token touches the one before it. */
  isGlued(token: number): boolean {
    return token > 0 && this.start[token] === this.end[token - 1];
  }

  /** The characters of tokens `from` up to `to`. */
  span(from: number, to: number): Span {
    return [this.start[from], this.end[to - 1]];
  }

  sentenceSpan(sentence: number): Span {
    return this.span(this.bounds[sentence], this.bounds[sentence + 1]);
  }

  /** The first token that ends after `offset`; `count` if there is none. */
  tokenAt(offset: number): number {
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.end[middle] > offset) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** The tokens `[from, to)` that a span of characters touches. */
  covering(span: Span): Span {
    const from = this.tokenAt(span[0]);
    let to = from;
    while (to < this.count && this.start[to] < span[1]) to++;
    return [from, to];
  }

  private cutLongSentence(): void {
    const earliest = this.count - MAX_SENTENCE_TOKENS / 2;
    let cut = this.count;
    while (cut > earliest && !this.is(cut - 1, WordClass.clauseBreak)) cut--;
    this.bounds.push(cut > earliest ? cut : this.count);
  }
}
