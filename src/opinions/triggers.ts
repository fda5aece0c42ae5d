import type { Tokens } from "../text/tokens.ts";
import type { GoldFrame } from "./frame-trainer.ts";

/**
 * By word, `4 (64 + hint) + strength`. A sentence is read for statements if it has a word of strength 2, which is
 * nearly always a cue, or one of strength 1, which sometimes is, while its words' hints add up to more than 0.
 */
export type Triggers = Record<string, number>;

const NEUTRAL = 4 * 64;

export function triggerWeight(triggers: Triggers | undefined, norm: string): number {
  return !triggers ? NEUTRAL + 2 : Object.hasOwn(triggers, norm) ? triggers[norm] : NEUTRAL;
}

/** Counts how often words stand in cues, and in the kind of text that has statements. */
export class TriggerCounter {
  /** By word: in a cue, in labelled text, in background text. */
  private readonly counts = new Map<string, [cue: number, labelled: number, background: number]>();
  private readonly totals = [0, 0, 0];

  /** `frames` is undefined for background text: unlabelled, and mostly without statements. */
  add(tokens: Tokens, frames?: GoldFrame[]): void {
    const count = (token: number, column: number): void => {
      const row = this.counts.getOrInsert(tokens.norm(token), [0, 0, 0]);
      row[column]++;
      this.totals[column]++;
    };
    for (let i = 0; i < tokens.count; i++) count(i, frames ? 1 : 2);
    for (const cue of new Map(frames?.map(({ spans }) => [String(spans[0]), spans[0]])).values()) {
      for (let [i, to] = cue ? tokens.covering(cue) : [0, 0]; i < to; i++) count(i, 0);
    }
  }

  /** `earlier` triggers are kept, and every new cue word becomes a strong one. */
  finish(earlier?: Triggers): Triggers {
    const triggers: Triggers = Object.assign(Object.create(null), earlier);
    const scale = this.totals[1] / Math.max(1, this.totals[2]);
    for (const [word, [cue, labelled, background]] of this.counts) {
      const strength =
        cue / (labelled + scale * background) > (earlier ? 0.05 : 0.4) ? 2 : cue / labelled > 0.05 ? 1 : 0;
      // Naive Bayes log-odds of the labelled kind of text, in quarters.
      const hint = labelled + background < 12 ? 0 : Math.round(4 * Math.log((labelled + 3) / (scale * background + 3)));
      if (earlier && strength === 2) triggers[word] = (triggerWeight(earlier, word) & ~3) + 2;
      else if (!earlier && (strength > 0 || Math.abs(hint) > 1)) triggers[word] = NEUTRAL + 4 * hint + strength;
    }
    return triggers;
  }
}
