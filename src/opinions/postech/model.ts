import { OUTSIDE, type Range, toRanges } from "../../learn/bio.ts";
import { unpackModel } from "../../learn/model-file.ts";
import type { Pipeline } from "../../syntax/pipeline.ts";
import type { Span } from "../../text/record.ts";
import type { Frame } from "../frame-finder.ts";
import type { SentenceFindings, SentenceModel } from "../sentence-model.ts";
import { expressionFeatures, holderFeatures, parseSentence } from "./features.ts";
import { HolderLexicon } from "./lexicons.ts";
import { SpanTagger } from "./span-tagger.ts";

interface Arrays {
  expressionHashes: Int32Array;
  expressionWeights: Float32Array;
  holderHashes: Int32Array;
  holderWeights: Float32Array;
}

const NO_POLARITY = -1;

function nearest(ranges: Range[], to: Range): Range | undefined {
  return ranges.toSorted((a, b) => Math.abs(a.from - to.from) - Math.abs(b.from - to.from))[0];
}

/** The POSTECH system (Jung, Kim and Lee 2010). It finds expressions and holders; it has no targets. */
export class PostechModel implements SentenceModel {
  private readonly expressions: SpanTagger;
  private readonly holders: SpanTagger;
  private readonly lexicon: HolderLexicon;

  /** A sentence is opinionated if at least `minWords` of its words are tagged. */
  constructor(
    private readonly pipeline: Pipeline,
    private readonly minWords = 1,
  ) {
    const { settings, arrays } = unpackModel<{ holderScores: [string, number][] }, Arrays>(
      pipeline.model("postech.bin"),
    );
    this.expressions = new SpanTagger(arrays.expressionHashes, arrays.expressionWeights);
    this.holders = new SpanTagger(arrays.holderHashes, arrays.holderWeights);
    this.lexicon = new HolderLexicon(new Map(settings.holderScores), pipeline.wordNet);
  }

  analyse(index: number): SentenceFindings {
    const { tokens } = this.pipeline;
    const sentence = parseSentence(this.pipeline, index);
    const { crf } = this.expressions;
    const sequence = this.expressions.encode(expressionFeatures(sentence));
    const path = crf.bestPath(sequence);
    if (path.filter(Boolean).length < this.minWords) return { opinions: [], statements: [], opinionated: false };
    crf.infer(sequence);
    const expressions = toRanges(path);
    const holders = toRanges(this.holders.tag(holderFeatures(sentence, path, this.lexicon)));
    const spanOf = (range: Range | undefined): Span | null =>
      range ? tokens.span(tokens.bounds[index] + range.from, tokens.bounds[index] + range.to) : null;
    const frame = (expression: Range, holder: Range | undefined): Frame => {
      const prior = sentence.priors.slice(expression.from, expression.to).reduce((sum, value) => sum + value, 0);
      const score = 1 - crf.lattice.marginal(expression.from, OUTSIDE);
      return {
        anchor: spanOf(expression),
        subject: null,
        holder: spanOf(holder),
        label: prior > 0 ? 0 : prior < 0 ? 1 : NO_POLARITY,
        score,
        confidence: score,
      };
    };
    return {
      opinions: expressions.map((expression) => frame(expression, nearest(holders, expression))),
      statements: holders.map((holder) => frame(nearest(expressions, holder) as Range, holder)),
      opinionated: true,
    };
  }
}
