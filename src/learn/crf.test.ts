import { expect, test } from "vitest";
import { allSequences, sum } from "../../test/helpers.ts";
import { candidatesOf, toRanges } from "./bio.ts";
import { Crf } from "./crf.ts";
import { minimise } from "./lbfgs.ts";
import { Random } from "./random.ts";

const [L, F] = [3, 6];

function randomCase(seed, T) {
  const random = new Random(seed);
  const crf = new Crf(F, T);
  crf.weights.set(crf.weights.map(() => 3 * random.next() - 1.5));
  const sequence = {
    features: Int32Array.from({ length: 2 * T }, () => random.below(F)),
    starts: Int32Array.from({ length: T + 1 }, (_, t) => 2 * t),
    path: Uint8Array.from({ length: T }, () => random.below(L)),
  };
  const weightOf = (path) =>
    Math.exp(
      sum(
        path.map(
          (y, t) =>
            crf.weights[(path[t - 1] ?? L) * L + y] +
            sum([0, 1].map((k) => crf.weights[(L + 1 + sequence.features[2 * t + k]) * L + y])),
        ),
      ),
    );
  const paths = allSequences(T, L);
  const chanceOf = (test) => sum(paths.filter(test).map(weightOf)) / sum(paths.map(weightOf));
  return { crf, sequence, paths, weightOf, chanceOf };
}

test.each([1, 2, 3, 5])("Viterbi, marginals and loss agree with enumeration at length %i", (T) => {
  const { crf, sequence, paths, weightOf, chanceOf } = randomCase(T, T);
  expect(crf.bestPath(sequence)).toEqual(paths.toSorted((a, b) => weightOf(b) - weightOf(a))[0]);
  crf.infer(sequence);
  for (let t = 0; t < T; t++)
    for (let y = 0; y < L; y++)
      expect(crf.lattice.marginal(t, y)).toBeCloseTo(
        chanceOf((path) => path[t] === y),
        10,
      );
  expect(
    crf.loss(
      [sequence],
      crf.weights.map(() => 0),
    ),
  ).toBeCloseTo(-Math.log(chanceOf((path) => path.join() === sequence.path.join())), 10);
});

test("a candidate span's chance agrees with enumeration", () => {
  const { crf, sequence, chanceOf } = randomCase(9, 5);
  crf.infer(sequence);
  const candidates = candidatesOf(crf.lattice, 5, 0.001);
  expect(candidates.length).toBeGreaterThan(1);
  for (const { from, to, exact } of candidates) {
    expect(exact).toBeCloseTo(
      chanceOf((path) => path[from] === 1 && toRanges(path).some((range) => range.from === from && range.to === to)),
      10,
    );
  }
});

test("the gradient agrees with finite differences", () => {
  const { crf, sequence } = randomCase(4, 5);
  const gradient = crf.weights.map(() => 0);
  crf.loss([sequence], gradient);
  for (const i of crf.weights.keys()) {
    const [up, down] = [1e-5, -2e-5].map((step) => {
      crf.weights[i] += step;
      return crf.loss([sequence], gradient.slice());
    });
    crf.weights[i] += 1e-5;
    expect(gradient[i]).toBeCloseTo((up - down) / 2e-5, 6);
  }
});

test("L-BFGS with both penalties reaches the closed-form minimum, with exact zeros", () => {
  const centres = [3, -2, 0.2, -0.4];
  const x = new Float64Array(4);
  minimise(
    (at, gradient) =>
      sum(
        centres.map((c, i) => {
          gradient[i] = 2 * (at[i] - c);
          return (at[i] - c) ** 2;
        }),
      ),
    x,
    { l1: 1, l2: 0.5 },
  );
  expect([...x]).toEqual([expect.closeTo(5 / 3, 3), expect.closeTo(-1, 3), 0, 0]);
});

test("training fits its data", () => {
  const { crf, sequence } = randomCase(7, 3);
  sequence.features.set([0, 1, 2, 3, 4, 5]);
  crf.train([sequence], { l2: 0.01 });
  expect(crf.bestPath(sequence)).toEqual([...sequence.path]);
});
