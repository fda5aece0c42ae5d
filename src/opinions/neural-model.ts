import type { Pipeline } from "../syntax/pipeline.ts";
import { WordCache } from "../text/word-types.ts";
import { isAsserted, settleScales } from "./corrections.ts";
import { FrameFinder } from "./frame-finder.ts";
import { FrameNetwork } from "./frame-network.ts";
import type { SentenceFindings, SentenceModel } from "./sentence-model.ts";
import { judgement, sentenceFeatures } from "./subjectivity.ts";
import { triggerWeight } from "./triggers.ts";

/** The default method: one network for opinions, and one for statements that runs only where a cue may stand. */
export class NeuralModel implements SentenceModel {
  readonly opinions: FrameFinder;
  private readonly statements: FrameFinder;
  private readonly triggers: WordCache;

  constructor(
    private readonly pipeline: Pipeline,
    opinions: FrameNetwork = new FrameNetwork(pipeline, pipeline.model("opinions.bin")),
    statements: FrameNetwork = new FrameNetwork(pipeline, pipeline.model("statements.bin")),
  ) {
    this.opinions = new FrameFinder(opinions);
    this.statements = new FrameFinder(statements);
    const weights = statements.settings.triggers;
    this.triggers = new WordCache(pipeline.words, (word) => triggerWeight(weights, pipeline.words.norms[word]));
  }

  get hasOwnHolders(): boolean {
    return (this.opinions.model.settings.unheld ?? 1) < 1;
  }

  analyse(sentence: number, doubt = 1): SentenceFindings {
    const tokens = this.pipeline.tokens;
    const from = tokens.bounds[sentence];
    const to = tokens.bounds[sentence + 1];
    const { threshold, judge, judgeOnlyAdds } = this.opinions.model.settings;
    const statements = this.mayHoldStatement(from, to)
      ? this.statements.find(tokens, from, to, this.statements.model.settings.threshold)
      : [];
    const found = this.opinions
      .find(tokens, from, to, doubt * threshold)
      .filter((frame) => isAsserted(frame, statements, tokens, from, to));
    settleScales(found, tokens, from, this.pipeline.language);
    const opinions = doubt < 1 ? found.filter((frame) => !frame.isDoubtful) : found;
    const isSettled = !judge || (judgeOnlyAdds && opinions.length > 0);
    const opinionated = isSettled
      ? opinions.length > 0
      : judgement(judge, sentenceFeatures(this.opinions.model, to - from, opinions, statements)) > 0;
    return { opinions: found, statements, opinionated };
  }

  private mayHoldStatement(from: number, to: number): boolean {
    const words = this.pipeline.tokens.word;
    let strongest = 0;
    let hint = 0;
    for (let i = from; i < to; i++) {
      const weight = this.triggers.get(words[i]);
      strongest = Math.max(strongest, weight & 3);
      hint += (weight >> 2) - 64;
    }
    return strongest === 2 || (strongest === 1 && hint > 0);
  }
}
