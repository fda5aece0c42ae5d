import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { toSimplified } from "../src/lang/zh/script.ts";
import type { LabelledRecord } from "../src/text/record.ts";

export const ROOT = resolve(import.meta.dirname, "..");
/** The corpora; see docs/models.md. */
export const DATA = resolve(process.env.DOXA_DATA ?? join(ROOT, "../shared/data"));
/** Intermediate files, kept so that a rebuild can resume. */
export const BUILD = resolve(process.env.DOXA_BUILD ?? join(ROOT, ".build"));
export const MODELS = join(ROOT, "models");

export function readLines(path: string): string[] {
  const bytes = readFileSync(resolve(DATA, path));
  return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().split("\n");
}

export function readJsonLines<T = LabelledRecord>(path: string): T[] {
  return readLines(path)
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function writeJsonLines(path: string, items: unknown[]): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, items.map((item) => `${JSON.stringify(item)}\n`).join(""));
}

export function corpusPath(name: string): string {
  return join(DATA, `${name}.jsonl.gz`);
}

export function readCorpus(name: string): LabelledRecord[] {
  return readJsonLines(corpusPath(name));
}

interface ModelLabel extends Omit<LabelledRecord, "text"> {
  corpus: string;
  /** Where the sentence stands in the corpus record's text. Other spans are relative to it. */
  span: [number, number];
  factual?: boolean;
}

/** Our model-labelled sentences, which are stored as ids and offsets, joined to their text. */
export function readModelLabels(name: string): (LabelledRecord & ModelLabel)[] {
  const texts = new Map<string, Map<unknown, string>>();
  return readJsonLines<ModelLabel>(join(ROOT, "recipes/labels", `${name}.jsonl`)).map((label) => {
    const corpus = texts.getOrInsertComputed(
      label.corpus,
      () => new Map(readCorpus(label.corpus).map(({ id, text }) => [id, text])),
    );
    return {
      ...label,
      id: `${label.id}@${label.span[0]}`,
      text: (corpus.get(label.id) as string).slice(...label.span),
    };
  });
}

function letters(text: string): string {
  return (/\p{sc=Han}/u.test(text) ? toSimplified(text) : text).toLowerCase().replace(/\P{L}/gu, "");
}

function sentencesOf(text: string): string[] {
  return [text, ...text.split(/[.!?。！？\n]+/)].map(letters);
}

let heldOut: Set<string> | undefined;

function heldOutSentences(): Set<string> {
  const cache = join(BUILD, "held-out.jsonl");
  if (existsSync(cache)) return new Set(readJsonLines<string>(cache));
  const files = readdirSync(DATA, { recursive: true, encoding: "utf8" });
  const texts = [
    ...files
      .filter((file) => /(?:\.(?:dev|test)|crd\/\w+\.all)\.jsonl\.gz$|hard\.jsonl$/.test(file))
      .flatMap((file) => readJsonLines(file)),
    ...["en-reviews", "en-news", "zh-news"].flatMap((name) => readModelLabels(`${name}.test`)),
    ...readCorpus("reviews-zh/zhijiang2019-laptop.all").filter((_, i) => i % 5 === 0),
  ].map((record) => record.text);
  for (const file of files.filter((name) => /\.(?:dev|test)\.conllu\.gz$/.test(name))) {
    for (const line of readLines(file)) if (line.startsWith("# text = ")) texts.push(line.slice(9));
  }
  const sentences = new Set(texts.flatMap(sentencesOf));
  writeJsonLines(cache, [...sentences]);
  return sentences;
}

/** The one filter on all training text: false for a sentence of any dev or test file, compared by its letters. */
export function mayTrainOn(text: string): boolean {
  heldOut ??= heldOutSentences();
  const sentences = heldOut;
  // Inside a longer text, a fragment such as "Mr" or "S" is no sentence.
  return !sentencesOf(text).some((sentence, i) => sentence.length > (i === 0 ? 0 : 11) && sentences.has(sentence));
}
