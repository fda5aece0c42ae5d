/** A cleaned text and the way back to the text as given. */
export interface Rewritten {
  text: string;
  /** [text.length + 1]: where each position stood in the original; null if nothing moved. */
  origin: Int32Array | null;
}

/** Stands for what is hidden: it separates words without being a space. */
export const INVISIBLE = "\u200b";

/** Replaces each match of a global pattern. Replacements must not be empty, or span ends would drift. */
export function rewrite(source: Rewritten, pattern: RegExp, replace: (match: string) => string): Rewritten {
  const edits: number[] = [];
  const text = source.text.replace(pattern, (match: string, at: number): string => {
    const replacement = replace(match);
    if (replacement.length !== match.length) edits.push(at, match.length, replacement.length);
    return replacement;
  });
  if (edits.length === 0) return { text, origin: source.origin };
  const origin = new Int32Array(text.length + 1);
  let from = 0;
  let to = 0;
  for (let i = 0; i < edits.length; i += 3) {
    while (from < edits[i]) origin[to++] = from++;
    origin.fill(from, to, to + edits[i + 2]);
    from += edits[i + 1];
    to += edits[i + 2];
  }
  while (to <= text.length) origin[to++] = from++;
  const earlier = source.origin;
  return { text, origin: earlier ? origin.map((position) => earlier[position]) : origin };
}
