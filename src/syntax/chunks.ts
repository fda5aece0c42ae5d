import { ADJ, ADV, AUX, DET, isNominal, NUM, PART, PRON, VERB } from "../text/tags.ts";
import type { Tokens } from "../text/tokens.ts";
import { WordClass } from "../text/word-types.ts";

/** Whether the token is a hyphen inside a word, as in "wi-fi". */
export function joinsWords(tokens: Tokens, token: number, to: number): boolean {
  return token + 1 < to && tokens.is(token, WordClass.hyphen) && tokens.isGlued(token) && tokens.isGlued(token + 1);
}

/** Where the word that starts at `token` ends, hyphenated parts included. */
export function wordEnd(tokens: Tokens, token: number, to: number): number {
  let end = token + 1;
  while (joinsWords(tokens, end, to)) end += 2;
  return end;
}

function kindOf(tag: number): number {
  return isNominal(tag) || tag === DET || tag === ADJ || tag === NUM || tag === PRON
    ? 1
    : tag === VERB || tag === AUX || tag === ADV || tag === PART
      ? 2
      : 0;
}

/**
 * Flat noun and verb groups. Returns, for each of tokens `from` up to `to`, the head of its chunk, counted from
 * `from`: the chunk's word nearest the root of the parse.
 */
export function chunkHeads(tokens: Tokens, from: number, to: number, heads: Int32Array): Int32Array {
  return Int32Array.from({ length: to - from }, (_, i) => {
    const kind = kindOf(tokens.tag[from + i]);
    const isUnbroken = (a: number, b: number): boolean =>
      tokens.tag.subarray(from + Math.min(a, b), from + Math.max(a, b) + 1).every((tag) => kindOf(tag) === kind);
    let head = i;
    while (kind > 0 && heads[head] >= 0 && isUnbroken(head, heads[head])) head = heads[head];
    return head;
  });
}
