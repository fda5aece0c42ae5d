import type { Pipeline } from "../syntax/pipeline.ts";
import { contains, POLARITIES } from "../text/record.ts";
import { AUX } from "../text/tags.ts";
import type { Tokens } from "../text/tokens.ts";
import { WordCache, WordClass } from "../text/word-types.ts";
import { type Frame, FrameFinder } from "./frame-finder.ts";
import { FrameNetwork } from "./frame-network.ts";
import type { SentenceFindings, SentenceModel } from "./sentence-model.ts";
import { judgement, sentenceFeatures } from "./subjectivity.ts";
import { triggerWeight } from "./triggers.ts";

const CONDITION_REACH = 6;

/** Praise just inside a condition is only supposed. Blame there is mostly a wish or a warning, and stands. */
function isSupposed({ anchor, label }: Frame, tokens: Tokens, from: number): boolean {
  if (!anchor || POLARITIES[label] !== "positive") return false;
  const at = tokens.tokenAt(anchor[0]);
  for (let i = at - 1; i >= Math.max(from, at - CONDITION_REACH) && !tokens.is(i, WordClass.clauseBreak); i--) {
    if (tokens.is(i, WordClass.condition)) return i === from || tokens.is(i - 1, WordClass.clauseBreak);
  }
  return false;
}

/** "Is it good?" asserts nothing, but "Isn't it good?" does. A question mark alone is often a mangled emoji. */
function isOpenQuestion(tokens: Tokens, from: number, to: number): boolean {
  if (tokens.tag[from] !== AUX || tokens.norm(to - 1) !== "?") return false;
  for (let i = from; i < to; i++) if (tokens.is(i, WordClass.negator | WordClass.clauseBreak)) return false;
  return true;
}

/** "He denied that it was bad": that is neither his view nor the writer's. */
function isDenied({ anchor }: Frame, statements: Frame[], tokens: Tokens): boolean {
  return statements.some(
    ({ anchor: cue, subject: content }) =>
      anchor && cue && content && contains(content, anchor) && tokens.is(tokens.tokenAt(cue[1] - 1), WordClass.denial),
  );
}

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
      .filter(
        (frame) =>
          !isSupposed(frame, tokens, from) && !isOpenQuestion(tokens, from, to) && !isDenied(frame, statements, tokens),
      );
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
