/** Universal Dependencies parts of speech. A token's tag is an index into this list. */
export const TAGS = "NOUN PROPN ADJ VERB ADV AUX ADP DET PRON NUM CCONJ SCONJ PART INTJ PUNCT SYM X".split(" ");

export const [NOUN, PROPN, ADJ, VERB, ADV, AUX, ADP, DET, PRON, NUM, CCONJ, SCONJ, PART, INTJ, PUNCT] = TAGS.keys();

export function isNominal(tag: number): boolean {
  return tag <= PROPN;
}
