import { createLanguage } from "../src/lang/index.ts";
import { ModelFolder } from "../src/learn/model-folder.ts";
import { Random } from "../src/learn/random.ts";
import { tokenise } from "../src/text/language.ts";
import { contains, type LabelledRecord, type OpinionLabel, type Span } from "../src/text/record.ts";
import { Tokens } from "../src/text/tokens.ts";
import { WordClass, WordTypes } from "../src/text/word-types.ts";
import { MODELS, mayTrainOn, readCorpus } from "./data.ts";

/** Turns corpora into single sentences in one language. */
export class Sentences {
  readonly language;
  readonly tokens: Tokens;

  constructor(code: string) {
    this.language = createLanguage(code, new ModelFolder(MODELS));
    this.tokens = new Tokens(new WordTypes(this.language));
  }

  /** A record for each sentence. A target in another sentence than its expression counts as unnamed. */
  split(record: LabelledRecord): LabelledRecord[] {
    const tokens = this.tokens;
    tokenise(this.language, record.text, tokens);
    return Array.from({ length: tokens.sentenceCount }, (_, s) => {
      const sentence = tokens.sentenceSpan(s);
      const local = (span: Span | null | undefined): Span | null =>
        span && contains(sentence, span) ? [span[0] - sentence[0], span[1] - sentence[0]] : null;
      const opinions = (record.opinions ?? [])
        .map(
          (o): OpinionLabel => ({
            target: local(o.target),
            expression: local(this.withoutDegree(o.expression)),
            holder: local(o.holder),
            polarity: o.polarity,
          }),
        )
        .filter((opinion) => opinion.expression);
      return { id: `${record.id}#${sentence[0]}`, text: record.text.slice(...sentence), opinions };
    });
  }

  /** Labelled sentences that may be trained on, less those with an opinion that has no expression or clear polarity. */
  labelled(corpus: string): LabelledRecord[] {
    const isClear = (o: OpinionLabel): boolean => Boolean(o.expression && o.polarity && o.polarity !== "conflict");
    return readCorpus(corpus)
      .filter((record) => record.opinions?.every(isClear) && mayTrainOn(record.text))
      .flatMap((record) => this.split(record));
  }

  /** Up to `count` distinct sentences that may be trained on, drawn from all over a corpus. */
  sample(corpus: string, count: number, keep: (record: LabelledRecord) => boolean = () => true): LabelledRecord[] {
    const random = new Random(1);
    const found = new Map<string, LabelledRecord>();
    for (const record of random.shuffle(readCorpus(corpus).filter(keep))) {
      if (found.size >= 2 * count) break;
      for (const sentence of this.split({ id: `${corpus}/${record.id}`, text: record.text })) {
        if (sentence.text.length > 3 && mayTrainOn(sentence.text)) found.set(sentence.text, sentence);
      }
    }
    return random.shuffle([...found.values()]).slice(0, count);
  }

  private withoutDegree(span: Span | null | undefined): Span | null {
    if (!span) return null;
    let [from, to] = this.tokens.covering(span);
    while (from < to - 1 && this.tokens.is(from, WordClass.degree)) from++;
    return from < to ? [Math.max(span[0], this.tokens.start[from]), span[1]] : null;
  }
}
