/** Our CRF beside CRFsuite, on the same features and to the same loss: `npx tsx bench/crf.ts`. */
import { readCorpus } from "../recipes/data.ts";
import { pipelineFor } from "../recipes/frames.ts";
import { toPath } from "../src/learn/bio.ts";
import { Crf } from "../src/learn/crf.ts";
import { Vocabulary } from "../src/text/vocabulary.ts";
import { markdown } from "./common.ts";
import { PEER_PYTHON, saved, timed } from "./timing.ts";

const CRFSUITE = `import json, pycrfsuite, sys, time
trainer = pycrfsuite.Trainer(verbose=False, params={"c1": 0, "c2": 0.1, "max_iterations": 100, "feature.possible_states": True, "feature.possible_transitions": True})
for line in open(sys.argv[1]):
    features, path = json.loads(line)
    trainer.append([[str(f) for f in row] for row in features], [str(y) for y in path])
began = time.process_time()
trainer.train("")
print("result", time.process_time() - began, trainer.logparser.last_iteration["loss"], file=sys.stderr)`;

const pipeline = pipelineFor("en");
const ids = new Vocabulary();
const examples = ["restaurants", "laptops"]
  .flatMap((name) => readCorpus(`reviews-en/semeval14/${name}.train`))
  .map(({ text, opinions = [] }): [number[][], number[]] => {
    const tokens = pipeline.read(text);
    const around = (i: number): string[] =>
      [-2, -1, 0, 1, 2].flatMap((d) =>
        i + d >= 0 && i + d < tokens.count
          ? [`w${d}${tokens.norm(i + d)}`, `t${d} ${tokens.tag[i + d]}`, `s${d}${tokens.norm(i + d).slice(-3)}`]
          : [],
      );
    const ranges = opinions.map(({ target }) => tokens.covering(target ?? [0, 0])).map(([from, to]) => ({ from, to }));
    return [
      Array.from({ length: tokens.count }, (_, i) => around(i).map((feature) => ids.add(feature))),
      [...toPath(ranges, tokens.count)],
    ];
  });
const [seconds, goal] = (
  /result (\S+) (\S+)/.exec(timed(PEER_PYTHON, ["-c", CRFSUITE, saved("crf.jsonl", examples)]).messages) ?? []
)
  .slice(1)
  .map(Number);

const sequences = examples.map(([features, path]) => {
  const starts = new Int32Array(features.length + 1);
  for (const [t, row] of features.entries()) starts[t + 1] = starts[t] + row.length;
  return { features: Int32Array.from(features.flat()), starts, path: Uint8Array.from(path) };
});
const began = process.cpuUsage();
const loss = new Crf(ids.size, 1000).train(sequences, { l2: 0.1, iterations: 1000, goal });
const { user, system } = process.cpuUsage(began);
console.log(
  markdown(
    ["Trainer", "CPU-seconds", "Loss"],
    [
      ["CRFsuite", seconds.toFixed(2), goal.toFixed(1)],
      ["Doxa", ((user + system) / 1e6).toFixed(2), loss.toFixed(1)],
    ],
  ),
);
