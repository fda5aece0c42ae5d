/** Why `wtm` is no better than tf-idf, by changing one part at a time on the dev terms: `npx tsx bench/diagnosis.ts`. */
import type { Evidence } from "../src/corpus/evidence.ts";
import { type Graph, totalsOf } from "../src/corpus/graph.ts";
import { METHODS, type Method } from "../src/corpus/methods.ts";
import { markdown, mean, TERM_DEV, termScores } from "./common.ts";

const { wtm } = METHODS;
const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);
const reweighted = (weight: (graph: Graph, edge: number) => number): Partial<Method> => ({
  rank: (evidence) => {
    const { graph } = evidence;
    return wtm.rank({ ...evidence, graph: { ...graph, weights: graph.weights.map((_, e) => weight(graph, e)) } });
  },
});

const shares: Record<string, number[]> = { unaligned: [], once: [] };
function observe({ graph, terms }: Evidence): void {
  const totals = totalsOf(graph);
  const targets = terms.list.slice(0, terms.targetCount);
  const unaligned = sum(targets.map(({ count }, id) => Math.max(0, count - totals[id])));
  shares.unaligned.push((100 * unaligned) / sum(targets.map(({ count }) => count)));
  shares.once.push((100 * sum(graph.weights.filter((_, e) => graph.counts[e] <= 1))) / sum(graph.weights));
}

const VARIANTS: Record<string, Partial<Method>> = {
  "As published": {
    rank(evidence) {
      observe(evidence);
      return wtm.rank(evidence);
    },
  },
  "No graph (tf-idf)": { lambda: 1 },
  "Whole runs of nouns as phrases": { phrases: "whole" },
  "IBM 1: no distortion or fertility": { ibm: 1 },
  "Pairs seen once left out": reweighted(({ counts, weights }, e) => (counts[e] > 1 ? weights[e] : 0)),
  "M halved": reweighted(({ weights }, e) => weights[e] / 2),
  "M times 1.2": reweighted(({ weights }, e) => weights[e] * 1.2),
};

const rows = [];
for (const [name, change] of Object.entries(VARIANTS)) {
  METHODS.wtm = { ...wtm, ...change };
  rows.push([name, ...(await termScores(TERM_DEV, { method: "wtm", threads: 1 }))]);
}
console.log(markdown(["Variant", "F", "Average precision", "Top 20"], rows));
console.log(`Candidates' occurrences left unaligned: ${mean(shares.unaligned)}%`);
console.log(`M's weight on pairs seen once: ${mean(shares.once)}%`);
