import { UsageError } from "../errors.ts";
import { createLanguage, detectLanguage, LANGUAGE_CODES } from "../lang/index.ts";
import { ModelFolder } from "../learn/model-folder.ts";
import { type Analyser, type ExtractOptions, emptyResult, extractDocument } from "../opinions/extractor.ts";
import { NeuralModel } from "../opinions/neural-model.ts";
import { PostechModel } from "../opinions/postech/model.ts";
import { packagePath } from "../paths.ts";
import { Pipeline } from "../syntax/pipeline.ts";
import { type AnalysedRecord, documentsOf, type InputRecord } from "../text/record.ts";

export const SENTENCE_METHODS = ["hybrid", "postech"];

export interface EngineOptions {
  /** A folder written by `train`. By default, the shipped models. */
  model?: string;
  /** "en" or "zh". By default each record's language is detected. */
  lang?: string;
  /** "hybrid" or "postech". By default, the method that the model was trained for. */
  method?: string;
  /** With "postech": how many words must be tagged for a sentence to count as opinionated, 1 to 3. */
  minWords?: number;
}

export function checkChoice(what: string, value: string | undefined, valid: string[]): void {
  if (value !== undefined && !valid.includes(value))
    throw new UsageError(`Unknown ${what} "${value}". Choose from: ${valid.join(", ")}.`);
}

/** The models of every language, for one thread. Nothing is loaded until a text needs it. */
export class Engine {
  readonly models: ModelFolder;
  readonly method: string;
  private readonly pipelines = new Map<string, Pipeline>();
  private readonly analysers = new Map<string, Analyser>();

  constructor(private readonly options: EngineOptions = {}) {
    checkChoice("language", options.lang, LANGUAGE_CODES);
    checkChoice("method", options.method, SENTENCE_METHODS);
    const shipped = new ModelFolder(packagePath("models"));
    this.models = options.model === undefined ? shipped : new ModelFolder(options.model, shipped);
    this.method = options.method ?? this.models.method ?? "hybrid";
    if (options.minWords !== undefined && (this.method !== "postech" || ![1, 2, 3].includes(options.minWords))) {
      throw new UsageError("--min-words takes 1, 2 or 3, and goes only with the method postech.");
    }
  }

  languageOf(text: string): string {
    return this.options.lang ?? detectLanguage(text);
  }

  /** Undefined for a language that Doxa does not read. */
  pipeline(lang: string): Pipeline | undefined {
    if (!this.pipelines.has(lang) && LANGUAGE_CODES.includes(lang))
      this.pipelines.set(lang, new Pipeline(createLanguage(lang, this.models), this.models));
    return this.pipelines.get(lang);
  }

  private readonly analyser = (lang: string): Analyser | undefined => {
    const pipeline = this.pipeline(lang);
    if (pipeline && !this.analysers.has(lang)) {
      this.analysers.set(lang, {
        pipeline,
        model:
          this.method === "postech" ? new PostechModel(pipeline, this.options.minWords) : new NeuralModel(pipeline),
      });
    }
    return this.analysers.get(lang);
  };

  /** Fills in the records of one document. */
  analyse(document: AnalysedRecord[], options?: ExtractOptions): AnalysedRecord[] {
    return extractDocument(document, this.analyser, options);
  }

  extract(records: InputRecord[], options?: ExtractOptions): AnalysedRecord[] {
    const results = records.map((record) => emptyResult(record, this.languageOf(record.text)));
    for (const document of documentsOf(results)) this.analyse(document, options);
    return results;
  }
}

const engines = new Map<string, Engine>();
const MAX_ENGINES = 4;

/** This thread's engine for the options, kept so that the next call finds its models warm. */
export function engineFor({ model, lang, method, minWords }: EngineOptions): Engine {
  // A model folder may be trained again under the same name.
  const key = `${model && new ModelFolder(model).fingerprint} ${lang} ${method} ${minWords} ${model}`;
  if (!engines.has(key)) {
    if (engines.size === MAX_ENGINES) engines.clear();
    engines.set(key, new Engine({ model, lang, method, minWords }));
  }
  return engines.get(key) as Engine;
}
