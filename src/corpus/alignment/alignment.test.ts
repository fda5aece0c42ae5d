import { describe, expect, test } from "vitest";
import { allSequences, sum } from "../../../test/helpers.ts";
import { Random } from "../../learn/random.ts";
import { PairTable } from "../pair-table.ts";
import { CERTAIN, Item } from "../shard.ts";
import { buildCells } from "./cells.ts";
import { expect as expectation, forEachAlignedPair, maximise, newCounts, uniformModel } from "./model.ts";
import { FERTILITIES, MAX_FERTILITY, SentenceAligner } from "./sentence-aligner.ts";

describe.each([
  [1, 1],
  [2, 3],
  [3, 2],
  [4, 1],
  [5, 2],
  [4, 3],
])("%i words choosing among %i", (m, l) => {
  const random = new Random(10 * m + l);
  const aligner = Object.assign(new SentenceAligner(), { m, l });
  for (let i = 0; i < 30; i++) [aligner.weights[i], aligner.n[i]] = [random.next() ** 2 + 0.001, random.next() + 0.01];
  const alignments = allSequences(m, l + 1);
  const fertility = (a, i) => a.filter((partner) => partner === i).length;
  const independent = (a) => a.reduce((p, i, j) => p * aligner.weights[j * (l + 1) + i], 1);
  const fertile = (a) =>
    Array.from({ length: l }).reduce(
      (p, _, i) => (fertility(a, i) > MAX_FERTILITY ? 0 : p * aligner.n[i * FERTILITIES + fertility(a, i)]),
      independent(a),
    );
  const expectPosteriors = (among, score) => {
    for (let at = 0; at < m * (l + 1); at++) {
      expect(aligner.posteriors[at]).toBeCloseTo(
        sum(among.filter((a) => a[Math.floor(at / (l + 1))] === at % (l + 1)).map(score)) / sum(among.map(score)),
        10,
      );
    }
  };

  test("IBM 1 and 2 posteriors equal enumeration", () => {
    expect(aligner.inferIndependent()).toBeCloseTo(sum(alignments.map(independent)), 10);
    expectPosteriors(alignments, independent);
  });

  test("IBM 3 climbs to a peak within the fertility limit, and its moves and posteriors equal enumeration", () => {
    aligner.inferWithFertility();
    const peak = [...aligner.alignment.subarray(0, m)];
    const neighbours = alignments.filter((a) => {
      const changed = [...a.keys()].filter((j) => a[j] !== peak[j]);
      return (
        changed.length < 2 ||
        (changed.length === 2 && a[changed[0]] === peak[changed[1]] && a[changed[1]] === peak[changed[0]])
      );
    });
    expect(fertile(peak)).toBe(Math.max(...neighbours.map(fertile)));
    expect(fertile(peak)).toBeGreaterThan(0);
    for (let j = 0; j < m; j++) {
      for (let i = 0; i <= l; i++)
        if (i !== peak[j]) expect(aligner.moveRatio(j, i)).toBeCloseTo(fertile(peak.with(j, i)) / fertile(peak), 10);
      for (let k = j + 1; k < m; k++)
        expect(aligner.swapRatio(j, k)).toBeCloseTo(
          fertile(peak.with(j, peak[k]).with(k, peak[j])) / fertile(peak),
          10,
        );
    }
    expectPosteriors(neighbours, fertile);
    for (let at = 0; at < l * FERTILITIES; at++) {
      const having = neighbours.filter((a) => fertility(a, Math.floor(at / FERTILITIES)) === at % FERTILITIES);
      expect(aligner.fertilityPosteriors[at]).toBeCloseTo(sum(having.map(fertile)) / sum(neighbours.map(fertile)), 10);
    }
  });
});

/** Sentences of terms; those below 5 are targets. */
function corpus(sentences, links = [], constrained = false) {
  const items = sentences.flatMap((terms) =>
    terms.flatMap((_, position) => new Array(Item.width).fill(0).with(Item.position, position)),
  );
  const shard = {
    items,
    links,
    sentences: sentences.flatMap((_, s) => [s, 0, 0, sentences.slice(0, s + 1).flat().length]),
  };
  const pairs = new PairTable(0);
  const cells = buildCells(shard, sentences.flat(), 5, constrained, (a, b) => pairs.row(a, b));
  return {
    cells,
    rows: Int32Array.from({ length: pairs.size }, (_, i) => i),
    keys: pairs.data().keys,
    model: uniformModel({ pairs: pairs.size, terms: 10, targetCount: 5 }),
  };
}

test("EM never lowers the likelihood of IBM 1 and 2, and finds the planted pairs", () => {
  const random = new Random(1);
  const sentences = Array.from({ length: 80 }, () =>
    random
      .shuffle([0, 1, 2, 3, 4])
      .slice(0, 1 + random.below(3))
      .flatMap((target) => [target + 5, target]),
  );
  let { cells, rows, keys, model } = corpus(sentences);
  let last = -Infinity;
  for (let iteration = 0; iteration < 12; iteration++) {
    model.ibm = iteration < 6 ? 1 : 2;
    const counts = newCounts(model);
    let logLikelihood = 0;
    expectation(cells, rows, model, counts, (likelihood) => {
      logLikelihood += Math.log(likelihood);
    });
    // The uniform start is not a distribution, so its likelihood says nothing.
    if (iteration > 1) expect(logLikelihood).toBeGreaterThan(last - 1e-3);
    last = logLikelihood;
    model = maximise(model, counts, keys);
  }
  const found = [];
  forEachAlignedPair(cells, rows, model, (target, word) =>
    found.push(sentences.flat()[word] - sentences.flat()[target]),
  );
  expect(found).toEqual(new Array(sentences.flat().length / 2).fill(5));
});

test("a confident pair fixes the alignment of both its words", () => {
  const { cells, rows, model } = corpus([[5, 0, 6, 1]], [1, 2, CERTAIN], true);
  const found = [];
  forEachAlignedPair(cells, rows, model, (target, word) => found.push([target, word]));
  expect(found.filter(([target, word]) => target === 1 || word === 2)).toEqual([[1, 2]]);
});
