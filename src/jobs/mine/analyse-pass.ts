import { DOUBT } from "../../corpus/hybrid.ts";
import { type LinkSource, ShardBuilder } from "../../corpus/shard-builder.ts";
import { addCount, addCounts } from "../../corpus/sketch.ts";
import { emptyResult } from "../../opinions/extractor.ts";
import type { Pipeline } from "../../syntax/pipeline.ts";
import { type AnalysedRecord, documentsOf, type InputRecord, type Opinion } from "../../text/record.ts";
import { type EngineOptions, engineFor } from "../engine.ts";
import type { Pass } from "../workspace.ts";

export interface AnalyseParameters {
  engine: EngineOptions;
  source: LinkSource;
}

export interface CorpusCounts {
  /** By language. */
  records: Map<string, number>;
  sentences: Map<string, number>;
  speakers: Map<string, number>;
  opinions: number;
}

/** A shard's phrases and how often each occurs. */
export interface PhraseCounts {
  phrases: string[];
  counts: Int32Array;
}

/** The only pass that reads text: from `records-N` it writes `shard-N` and `phrases-N`. */
export const analyse: Pass<AnalyseParameters, CorpusCounts> = {
  run(work, shards, parameters) {
    const engine = engineFor(parameters.engine);
    const counts: CorpusCounts = { records: new Map(), sentences: new Map(), speakers: new Map(), opinions: 0 };
    for (const number of shards) {
      const builder = new ShardBuilder(parameters.source);
      let first = 0;
      const addItems = (ordinal: number, { lang, opinions }: AnalysedRecord, pipeline: Pipeline): void => {
        builder.addItems(first + ordinal, pipeline, opinions);
        addCount(counts.sentences, lang, pipeline.tokens.sentenceCount);
      };
      for (const document of documentsOf(work.load<InputRecord[]>(`records-${number}`))) {
        const doubtful = new Set<Opinion>();
        const records = document.map((record) => emptyResult(record, engine.languageOf(record.text)));
        if (parameters.source === "model")
          engine.analyse(records, { doubt: { share: DOUBT, doubtful }, onRecord: addItems });
        for (const [ordinal, record] of records.entries()) {
          const pipeline = parameters.source === "model" ? undefined : engine.pipeline(record.lang);
          if (pipeline?.read(record.text)) addItems(ordinal, record, pipeline);
          builder.addRecord(record, doubtful);
          if (/\S/.test(record.text)) addCount(counts.records, record.lang);
          counts.opinions += record.opinions.length;
          for (const held of [record.opinions, record.statements])
            for (const { speaker } of held) if (speaker) addCount(counts.speakers, speaker);
        }
        first += records.length;
      }
      const built = builder.finish();
      work.save(`shard-${number}`, built.shard);
      work.save(`phrases-${number}`, { phrases: built.shard.phrases, counts: built.counts } satisfies PhraseCounts);
    }
    return counts;
  },
  merge: (a, b) => ({
    records: addCounts(a.records, b.records),
    sentences: addCounts(a.sentences, b.sentences),
    speakers: addCounts(a.speakers, b.speakers),
    opinions: a.opinions + b.opinions,
  }),
};
