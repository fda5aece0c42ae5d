import { expect, test } from "vitest";
import { sum } from "../../test/helpers.ts";
import { associate, rankByGraph } from "./graph.ts";
import { frequentCells, isFrequent } from "./sketch.ts";
import { cValues } from "./terms.ts";

const counts = [4, 1, 2, 3, 1];
const graph = associate({ keys: Int32Array.of(0, 3, 0, 4, 1, 3, 1, 4, 2, 4) }, 5, 3, (row) => counts[row]);

test("association is the harmonic mean of the two conditionals", () => {
  expect(graph.weights[0]).toBeCloseTo(1 / (0.5 / (4 / 6) + 0.5 / (4 / 5)), 12);
});

test.each([0.1, 0.3, 1])("the series agrees with Eq. 8 solved directly at lambda %f", (lambda) => {
  const S = [0.5, 0.2, 0.3];
  const M = (word, target) =>
    sum(graph.weights.filter((_, e) => graph.words[e] === word && graph.targets[e] === target));
  // Gauss-Jordan on [I - (1 - lambda) MᵀM | lambda S].
  const rows = S.map((s, i) => [
    ...S.map((_, j) => Number(i === j) - (1 - lambda) * sum([3, 4].map((word) => M(word, i) * M(word, j)))),
    lambda * s,
  ]);
  for (const p of S.keys())
    for (const r of S.keys())
      if (r !== p) rows[r] = rows[r].map((value, c) => value - (rows[r][p] / rows[p][p]) * rows[p][c]);
  const ranked = rankByGraph(graph, Float64Array.of(...S, 0, 0), lambda);
  for (const i of S.keys()) expect(ranked[i]).toBeCloseTo(rows[i][3] / rows[i][i], 7);
});

test("lambda 0 is not all zeros", () => {
  expect(rankByGraph(graph, Float64Array.of(0.5, 0.2, 0.3, 0, 0), 0)[0]).toBeGreaterThan(0);
});

test("C-value discounts a phrase that lives inside longer ones", () => {
  const values = cValues(
    new Map([
      ["front\x1fdesk", 10],
      ["front\x1fdesk\x1fstaff", 4],
      ["desk\x1fstaff", 4],
    ]),
  );
  expect([...values.values()]).toEqual([6, 4 * Math.log2(3), 0]);
});

test("a sketch keeps no more cells than its limit, the fullest first", () => {
  const { bits, floor } = frequentCells(Int32Array.of(1, 9, 2, 2, 0, 5, 1, 1), 3, 1);
  expect([floor, [0, 1, 2, 3, 4, 5, 6, 7].filter((cell) => isFrequent(bits, cell))]).toEqual([3, [1, 5]]);
});
