import { type AlignmentModel, maximise, uniformModel } from "../../corpus/alignment/model.ts";
import { frequentFeatures } from "../../corpus/baselines/rankers.ts";
import { ALIGNED, type Evidence, GIVEN, LINK_COLUMNS } from "../../corpus/evidence.ts";
import { associate } from "../../corpus/graph.ts";
import { METHODS } from "../../corpus/methods.ts";
import { sortedKeys } from "../../corpus/pair-table.ts";
import { CERTAIN } from "../../corpus/shard.ts";
import { frequentCells } from "../../corpus/sketch.ts";
import { buildTerms } from "../../corpus/terms.ts";
import type { Language } from "../../text/language.ts";
import type { Runner } from "./runner.ts";

/** About this many of the commonest phrases, and of the commonest pairs, are kept. They bound the memory. */
const MAX_PHRASES = 100_000;
const MAX_PAIRS = 400_000;
/** EM iterations of the last IBM model, and of each one before it, which only gives the next its start. */
const ITERATIONS = { last: 2, earlier: 1 };

export interface CorpusSettings {
  method: string;
  /** 0 for no alignment. */
  ibm: number;
  lambda: number;
}

/** The passes between analysis and ranking: terms, pairs, alignment and links. */
export async function learnCorpus(
  runner: Runner,
  { method, ibm, lambda }: CorpusSettings,
  sentences: number,
  languageOf: (code: string) => Language,
): Promise<{ evidence: Evidence; floors: { phrases: number; pairs: number } }> {
  const { shardCount } = runner;
  const { phrases: rule, nearest } = METHODS[method];
  const phraseCells = frequentCells(await runner.run("sketchPhrases", { shardCount }), MAX_PHRASES, 1);
  const [terms, phraseTerms] = buildTerms(
    await runner.run("countPhrases", { frequent: phraseCells.bits }),
    rule,
    sentences,
    languageOf,
  );
  const { targetCount } = terms;
  const frequent = nearest === "frequent" ? frequentFeatures(terms, sentences) : undefined;
  const pairCells = frequentCells(
    await runner.run("resolveTerms", { method, isAligned: ibm > 0, shardCount, phraseTerms, targetCount, frequent }),
    MAX_PAIRS,
    1,
  );
  const keys = sortedKeys((await runner.run("collectPairs", { frequent: pairCells.bits })).keys);
  await runner.run("indexPairs", { width: 0, keys, values: new Float64Array(0) });

  const layout = { pairs: keys.length / 2, terms: terms.list.length, targetCount };
  let model: AlignmentModel | undefined;
  for (let level = 1; level <= ibm; level++) {
    model = { ...(model ?? uniformModel(layout)), ibm: level };
    for (let iteration = 0; iteration < (level === ibm ? ITERATIONS.last : ITERATIONS.earlier); iteration++)
      model = maximise(model, await runner.run("expectation", model), keys);
  }
  const { links: values, found } = await runner.run("countLinks", { ...layout, model });
  const links = { width: LINK_COLUMNS, keys, values };
  // A confident pair is aligned too, so the larger of the two counts it once.
  const graph = associate(
    links,
    layout.terms,
    targetCount,
    (row) => Math.max(values[row * LINK_COLUMNS + ALIGNED], values[row * LINK_COLUMNS + GIVEN]) / CERTAIN,
  );
  return {
    evidence: { terms, sentences, links, found, graph, lambda, languageOf },
    floors: { phrases: phraseCells.floor, pairs: pairCells.floor },
  };
}
