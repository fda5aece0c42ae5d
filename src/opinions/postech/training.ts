import { InputError } from "../../errors.ts";
import { BEGIN, INSIDE, toPath } from "../../learn/bio.ts";
import { packModel } from "../../learn/model-file.ts";
import type { Pipeline } from "../../syntax/pipeline.ts";
import {
  documentsOf,
  type LabelledRecord,
  type OpinionLabel,
  overlaps,
  type StatementLabel,
} from "../../text/record.ts";
import {
  expressionFeatures,
  FEATURE_GROUPS,
  type Features,
  holderFeatures,
  type ParsedSentence,
  parseSentence,
} from "./features.ts";
import { HolderLexicon, holderScores, subjectivityLexicon } from "./lexicons.ts";
import { SpanTagger } from "./span-tagger.ts";

export interface PostechSentence extends ParsedSentence {
  document: number;
  isSubjective: boolean;
  /** A BIO path. */
  holders: Uint8Array;
  /** Whether its file marks holders at all. */
  hasHolderLabels: boolean;
}

const FOLDS = 3;

/** A record without a sentence label counts as opinionated where it has a statement or an opinion. */
export function postechSentences(pipeline: Pipeline, files: LabelledRecord[][]): PostechSentence[] {
  const sentences: PostechSentence[] = [];
  let document = 0;
  for (const file of files) {
    const labelsOf = (record: LabelledRecord): (OpinionLabel | StatementLabel)[] => [
      ...(record.opinions ?? []),
      ...(record.statements ?? []),
    ];
    const hasHolderLabels = file.some((record) => labelsOf(record).some(({ holder }) => holder));
    for (const records of documentsOf(file)) {
      document++;
      for (const record of records) {
        const tokens = pipeline.read(record.text);
        const labels = labelsOf(record);
        for (let s = 0; s < tokens.sentenceCount; s++) {
          const isHere = (span: unknown): boolean =>
            Array.isArray(span) && overlaps(span as [number, number], tokens.sentenceSpan(s));
          const parsed = parseSentence(pipeline, s);
          const ranges = labels.flatMap(({ holder }) =>
            holder && isHere(holder) ? [tokens.covering(holder).map((i) => i - tokens.bounds[s])] : [],
          );
          const holders = toPath(
            ranges.map(([from, to]) => ({ from: Math.max(0, from), to })),
            parsed.words.length,
          );
          sentences.push({
            ...parsed,
            document,
            holders,
            hasHolderLabels,
            isSubjective: record.opinionated ?? labels.some((label) => Object.values(label).some(isHere)),
          });
        }
      }
    }
  }
  return sentences;
}

/** In subjective sentences, the lexicon's words are marked as expressions; the CRF learns from those marks. */
function trainExpressions(sentences: PostechSentence[], omitted: number[]): SpanTagger {
  const lexicon = subjectivityLexicon(sentences);
  const examples = sentences.map((sentence): [Features, Uint8Array] => {
    const isMarked = (i: number): boolean => sentence.isSubjective && lexicon.has(sentence.lemmas[i]);
    return [
      expressionFeatures(sentence),
      Uint8Array.from(sentence.lemmas, (_, i) => (isMarked(i) ? (isMarked(i - 1) ? INSIDE : BEGIN) : 0)),
    ];
  });
  return SpanTagger.train(examples, omitted);
}

/** H(w) and the expressions come from the other folds, or they would give the answer away. */
export function holderExamples(
  pipeline: Pipeline,
  sentences: PostechSentence[],
  omitted: number[],
): [Features, Uint8Array][] {
  if (!sentences.some(({ hasHolderLabels }) => hasHolderLabels)) return [];
  return Array.from({ length: FOLDS }, (_, fold) => {
    const others = sentences.filter(({ document }) => document % FOLDS !== fold);
    const expressions = trainExpressions(others, omitted);
    const lexicon = new HolderLexicon(
      holderScores(others.filter(({ hasHolderLabels }) => hasHolderLabels)),
      pipeline.wordNet,
    );
    return sentences
      .filter(
        ({ document, isSubjective, hasHolderLabels }) => document % FOLDS === fold && isSubjective && hasHolderLabels,
      )
      .map((sentence): [Features, Uint8Array] => [
        holderFeatures(sentence, expressions.tag(expressionFeatures(sentence)), lexicon),
        sentence.holders,
      ]);
  }).flat();
}

/** The system of Jung, Kim and Lee 2010, from sentence labels and holder spans alone. */
export function trainPostech(pipeline: Pipeline, files: LabelledRecord[][], without: string[] = []): Buffer {
  const omitted = without.map((group) => FEATURE_GROUPS.indexOf(group));
  const sentences = postechSentences(pipeline, files);
  if (new Set(sentences.map(({ isSubjective }) => isSubjective)).size < 2) {
    throw new InputError("The method postech learns by contrast, and needs both opinionated sentences and others.");
  }
  const expressions = trainExpressions(sentences, omitted);
  const holders = SpanTagger.train(holderExamples(pipeline, sentences, omitted), omitted);
  const arrays = Object.entries({ expression: expressions, holder: holders }).flatMap(([name, { hashes, crf }]) => [
    [`${name}Hashes`, hashes],
    [`${name}Weights`, Float32Array.from(crf.weights)],
  ]);
  return packModel(
    { holderScores: [...holderScores(sentences.filter(({ hasHolderLabels }) => hasHolderLabels))] },
    Object.fromEntries(arrays),
  );
}
