import { RELATIONS } from "../../syntax/parser.ts";
import type { Pipeline } from "../../syntax/pipeline.ts";
import { ADJ, isNominal, VERB } from "../../text/tags.ts";

/** Qiu et al.'s set MR, in Universal Dependencies. */
const MODIFYING = new Set(["amod", "nsubj", "obj", "xcomp", "acl"]);

/**
 * Pairs of positions in a sentence that the rules of double propagation join (Qiu et al. 2011, Table 1), and with
 * `patterns` those of Zhang et al. 2010 too.
 */
export function dependencyLinks(pipeline: Pipeline, sentence: number, patterns: boolean): [number, number][] {
  const { tokens, language } = pipeline;
  const { heads, relations } = pipeline.parse(sentence);
  const from = tokens.bounds[sentence];
  const length = tokens.bounds[sentence + 1] - from;
  const kind = (i: number): string =>
    isNominal(tokens.tag[from + i]) ? "noun" : tokens.tag[from + i] === ADJ ? "adjective" : "";
  const relation = (i: number): string => RELATIONS[relations[i]];
  const { partOf, owns, has, none } = language.patterns;
  const links: [number, number][] = [];
  for (let i = 0; i < length; i++) {
    const head = heads[i];
    if (head < 0) continue;
    if (
      patterns &&
      relation(i) === "case" &&
      kind(head) === "noun" &&
      heads[head] >= 0 &&
      kind(heads[head]) === "noun"
    ) {
      // "The lens of the camera", "the camera's lens".
      if (partOf.has(tokens.norm(from + i)) || owns.has(tokens.norm(from + i))) links.push([heads[head], head]);
    }
    if (patterns && none.has(tokens.norm(from + i)) && kind(head) === "noun") links.push([head, i]);
    if (!kind(i)) continue;
    if (patterns && none.has(tokens.norm(from + head)) && relation(i) === "obj") links.push([i, head]);
    // R1 and R2, direct: "a good screen", "the screen is good". R3 and R4, direct: "video and audio", "thin and light".
    if (kind(head) && (kind(i) === kind(head) ? relation(i) === "conj" : MODIFYING.has(relation(i))))
      links.push([head, i]);
    if (!MODIFYING.has(relation(i))) continue;
    for (let j = i + 1; j < length; j++) {
      if (heads[j] !== head || !kind(j) || !MODIFYING.has(relation(j))) continue;
      // Through a shared head. R1 and R2: "the iPod is the best player". R3: "the G3 has a lens". R4: "a sexy, cool player".
      const isHaving = tokens.tag[from + head] === VERB && has.has(language.lemma(tokens.norm(from + head), VERB));
      if (kind(i) !== kind(j) || (kind(i) === "noun" ? isHaving : relation(i) === relation(j))) links.push([j, i]);
    }
  }
  return links;
}
