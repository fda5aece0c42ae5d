import { pipelineFor } from "../recipes/frames.ts";
import { setWords } from "../recipes/syntax.ts";
import { readTreebank, relationsOf, type Tree, tagsOf } from "../recipes/treebanks.ts";
import { percent } from "../src/jobs/scoring.ts";
import type { Pipeline } from "../src/syntax/pipeline.ts";

export interface SyntaxScore {
  words: number;
  upos: number;
  uas: number;
  las: number;
}

/** F1 over words matched by their characters. With gold words, that is plain accuracy. */
function score(pipeline: Pipeline, trees: Tree[], isRaw: boolean): SyntaxScore {
  const tokens = pipeline.tokens;
  const hits = { words: 0, upos: 0, uas: 0, las: 0 };
  let total = 0;
  for (const tree of trees) {
    const forms = tree.words.map((word) => word.form);
    if (isRaw) pipeline.read(tree.text);
    else {
      setWords(tokens, forms);
      pipeline.tag();
    }
    let cursor = 0;
    const goldAt = new Map(
      forms.map((form, i) => {
        cursor = tree.text.indexOf(form, cursor) + form.length;
        return [isRaw ? `${cursor - form.length},${cursor}` : `${i},${i + 1}`, i];
      }),
    );
    const goldOf = (token: number): number | undefined => goldAt.get(String(tokens.span(token, token + 1)));
    const [tags, relations] = [tagsOf(tree), relationsOf(tree)];
    total += (tokens.count + forms.length) / 2;
    for (let s = 0; s < tokens.sentenceCount; s++) {
      const parse = pipeline.parse(s);
      const from = tokens.bounds[s];
      for (let i = from; i < tokens.bounds[s + 1]; i++) {
        const gold = goldOf(i);
        if (gold === undefined) continue;
        const head = parse.heads[i - from];
        const isAttached = tree.words[gold].head === (head < 0 ? -1 : goldOf(from + head));
        hits.words++;
        hits.upos += Number(tokens.tag[i] === tags[gold]);
        hits.uas += Number(isAttached);
        hits.las += Number(isAttached && parse.relations[i - from] === relations[gold]);
      }
    }
  }
  return {
    words: percent(hits.words, total),
    upos: percent(hits.upos, total),
    uas: percent(hits.uas, total),
    las: percent(hits.las, total),
  };
}

export function syntaxScores(split: string): Record<string, SyntaxScore> {
  const [en, zh] = ["en", "zh"].map(pipelineFor);
  const ewt = readTreebank(`en_ewt.${split}`);
  const reviews = (change: (form: string) => string): Tree[] =>
    ewt
      .filter(({ id }) => id.startsWith("reviews"))
      .map((tree) => ({ ...tree, words: tree.words.map((word) => ({ ...word, form: change(word.form) })) }));
  const gsd = readTreebank(`zh_gsdsimp.${split}`);
  return {
    "EWT, gold words": score(en, ewt, false),
    "EWT reviews, lower-cased": score(
      en,
      reviews((form) => form.toLowerCase()),
      false,
    ),
    "EWT reviews, Title-Cased": score(
      en,
      reviews((form) => form[0].toUpperCase() + form.slice(1)),
      false,
    ),
    "EWT, raw text": score(en, ewt, true),
    "GSDSimp, gold words": score(zh, gsd, false),
    "GSDSimp, raw text": score(zh, gsd, true),
  };
}
