import { MAX_SENTENCE_TOKENS } from "../text/tokens.ts";

export const SHIFT = 0;
export const LEFT = 1;
export const RIGHT = 2;
export const NO_HEAD = -1;

/**
 * The arc-hybrid system (Kuhlmann et al. 2011). LEFT hangs the top of the stack on the next word, RIGHT on the word
 * below it. The last word left on the stack is the root.
 */
export class ParserState {
  readonly stack = new Int32Array(MAX_SENTENCE_TOKENS);
  readonly heads = new Int32Array(MAX_SENTENCE_TOKENS);
  readonly relations = new Uint8Array(MAX_SENTENCE_TOKENS);
  /** Each word's outermost child so far; -1 for none. */
  readonly leftmost = new Int32Array(MAX_SENTENCE_TOKENS);
  readonly rightmost = new Int32Array(MAX_SENTENCE_TOKENS);
  depth = 0;
  next = 0;
  length = 0;

  start(length: number): void {
    this.length = length;
    this.depth = 0;
    this.next = 0;
    this.heads.fill(NO_HEAD, 0, length);
    this.relations.fill(0, 0, length);
    this.leftmost.fill(-1, 0, length);
    this.rightmost.fill(-1, 0, length);
  }

  get isFinal(): boolean {
    return this.next === this.length && this.depth <= 1;
  }

  /** The n-th word from the top of the stack; -1 for none. */
  top(n: number): number {
    return n < this.depth ? this.stack[this.depth - 1 - n] : -1;
  }

  allows(move: number): boolean {
    return move === RIGHT ? this.depth > 1 : this.next < this.length && (move === SHIFT || this.depth > 0);
  }

  apply(move: number, relation: number): void {
    if (move === SHIFT) {
      this.stack[this.depth++] = this.next++;
      return;
    }
    const child = this.stack[--this.depth];
    const head = move === LEFT ? this.next : this.top(0);
    this.heads[child] = head;
    this.relations[child] = relation;
    (move === LEFT ? this.leftmost : this.rightmost)[head] = child;
  }

  /** How many gold arcs the move puts out of reach (Goldberg and Nivre 2013, section 5.4). */
  cost(move: number, gold: ArrayLike<number>): number {
    let lost = 0;
    if (move === SHIFT) {
      for (let i = 0; i < this.depth; i++) {
        if (gold[this.stack[i]] === this.next || (gold[this.next] === this.stack[i] && i < this.depth - 1)) lost++;
      }
      return lost + (gold[this.next] === NO_HEAD && this.depth > 0 ? 1 : 0);
    }
    const top = this.top(0);
    for (let word = this.next; word < this.length; word++) if (gold[word] === top) lost++;
    if (move === RIGHT) return lost + (gold[top] >= this.next ? 1 : 0);
    return lost + (gold[top] > this.next || gold[top] === this.top(1) ? 1 : 0);
  }
}
