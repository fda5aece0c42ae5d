import type { WordNet } from "../../text/wordnet.ts";

const LEAST_COUNT = 4;
/** How far above the corpus's own log-odds a word's must be. */
const LEAST_SUBJECTIVITY = 1.6;

/** Words with a high S(w) = log2 P(w, subjective) / P(w, objective)   (Jung, Kim and Lee 2010, Eq. 1), add-one smoothed. */
export function subjectivityLexicon(sentences: { lemmas: string[]; isSubjective: boolean }[]): Set<string> {
  const counts = new Map<string, [objective: number, subjective: number]>();
  const totals = [1, 1];
  for (const { lemmas, isSubjective } of sentences) {
    for (const lemma of lemmas) {
      const row = counts.getOrInsert(lemma, [0, 0]);
      row[Number(isSubjective)]++;
      totals[Number(isSubjective)]++;
    }
  }
  const threshold = LEAST_SUBJECTIVITY + Math.log2(totals[1] / totals[0]);
  const passes = ([objective, subjective]: number[]): boolean =>
    subjective >= LEAST_COUNT && Math.log2((subjective + 1) / (objective + 1)) > threshold;
  return new Set([...counts].filter(([, row]) => passes(row)).map(([lemma]) => lemma));
}

/** H(w): the largest, over documents, of count(w in a holder) / count(w). */
export function holderScores(
  sentences: { document: number; lemmas: string[]; holders: Uint8Array }[],
): Map<string, number> {
  const counts = new Map<string, [lemma: string, inHolder: number, all: number]>();
  for (const { document, lemmas, holders } of sentences) {
    for (const [i, lemma] of lemmas.entries()) {
      const row = counts.getOrInsert(`${document} ${lemma}`, [lemma, 0, 0]);
      row[1] += Number(holders[i] > 0);
      row[2]++;
    }
  }
  const scores = new Map<string, number>();
  for (const [lemma, inHolder, all] of counts.values())
    scores.set(lemma, Math.max(scores.get(lemma) ?? 0, Math.round((100 * inHolder) / all) / 100));
  return scores;
}

/** H(w) for any word. An unseen one takes that of its nearest known word in WordNet, times their path similarity. */
export class HolderLexicon {
  /** By synset: the fewest steps down from it to a known word, and that word's H. */
  private nearest?: Map<number, [steps: number, score: number]>;

  constructor(
    private readonly scores: Map<string, number>,
    private readonly wordNet: WordNet,
  ) {}

  score(lemma: string): number {
    const known = this.scores.get(lemma);
    if (known !== undefined) return known;
    this.nearest ??= this.index();
    let best = [Infinity, 0];
    for (const [synset, up] of this.ancestors(lemma)) {
      const [down, score] = this.nearest.get(synset) ?? [Infinity, 0];
      if (up + down < best[0]) best = [up + down, score];
    }
    return best[1] / (1 + best[0]);
  }

  private ancestors(lemma: string): [synset: number, steps: number][] {
    return this.wordNet
      .senses(lemma)
      .flatMap((sense) => this.wordNet.ancestry(sense).map((synset, steps): [number, number] => [synset, steps]));
  }

  private index(): Map<number, [number, number]> {
    const nearest = new Map<number, [number, number]>();
    for (const [lemma, score] of this.scores) {
      for (const [synset, steps] of this.ancestors(lemma)) {
        const [fewest, highest] = nearest.get(synset) ?? [Infinity, 0];
        if (steps < fewest || (steps === fewest && score > highest)) nearest.set(synset, [steps, score]);
      }
    }
    return nearest;
  }
}
