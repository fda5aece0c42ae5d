import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Files, InputError, readLabelled } from "../src/index.ts";
import { packModel, unpackModel } from "../src/learn/model-file.ts";
import { FUZZ, scratch } from "./helpers.ts";

const file = scratch();
const marks = ['"', ",", "\n", "\r", "[", "]", "{", "}", "#", "<", ">", "-1", "99", "null", "😀", "\t", "__proto__"];

/** A valid sample, with a few stretches replaced. */
function mutated(sample) {
  const edit = fc.tuple(
    fc.nat(sample.length),
    fc.nat(6),
    fc.oneof(fc.constantFrom(...marks), fc.string({ unit: "binary", maxLength: 2 })),
  );
  return fc
    .array(edit, { maxLength: 6 })
    .map((edits) =>
      edits.reduce((text, [at, length, words]) => text.slice(0, at) + words + text.slice(at + length), sample),
    );
}

async function orRefusal(read) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [];
  }
}

test.concurrent.each([
  [
    "gold.xml",
    '<sentences><sentence id="1"><text>the screen is great</text><aspectTerms><aspectTerm term="screen" polarity="positive" from="4" to="10"/></aspectTerms></sentence></sentences>',
  ],
  ["aste.txt", "The screen is great .####[([1], [3], 'POS')]\nBad fan####[([1], [0], 'NEG')]\n"],
  ["hu-liu.txt", "[t]title\nscreen[+3],size[-1][u]##the screen is great .\n##plain\n"],
  [
    "gold.jsonl",
    '{"id":1,"text":"the screen","opinions":[{"target":[4,10],"polarity":"positive"}],"statements":[{"cue":[0,3]}]}\n',
  ],
])("a damaged %s is refused, or read with its spans inside its text", { timeout: 0 }, async (name, sample) => {
  const property = fc.property(mutated(sample), async (content) => {
    for (const { text, opinions } of await orRefusal(() => readLabelled(file(name, content)))) {
      for (const { target } of opinions ?? [])
        if (target) expect(text.slice(...target)).toHaveLength(target[1] - target[0]);
    }
  });
  await fc.assert(property, FUZZ);
});

test.concurrent("a damaged CSV is refused, or read as text", { timeout: 0 }, async () => {
  const property = fc.property(
    mutated('id,review,date\n1,"Good, ""very""\ngood",2024-01-02\n2,Bad,2024-01-03\n'),
    (content) =>
      orRefusal(async () => {
        for await (const { text } of new Files([file("table.csv", content)])) expect(text).toBeTypeOf("string");
      }).then(() => {}),
  );
  await fc.assert(property, FUZZ);
});

test.concurrent("a damaged model file is refused, or its arrays lie inside it", { timeout: 0 }, async () => {
  const sample = packModel({ width: 2 }, { a: Int8Array.of(1, 2, 3), b: Float32Array.of(1, 2) }).toString("latin1");
  const property = fc.property(mutated(sample), async (content) => {
    const bytes = Buffer.from(new Uint8Array(Buffer.from(content, "latin1")).buffer);
    for (const array of await orRefusal(() => Object.values(unpackModel(bytes).arrays)))
      expect(array.byteOffset + array.byteLength).toBeLessThanOrEqual(bytes.length);
    await new Promise(setImmediate);
  });
  await fc.assert(property, FUZZ);
});
