import { wordEnd } from "../syntax/chunks.ts";
import type { Pipeline } from "../syntax/pipeline.ts";
import { IntList } from "../text/arrays.ts";
import { type AnalysedRecord, type Opinion, POLARITIES, type Polarity, type Span } from "../text/record.ts";
import { ADJ, ADV, isNominal, NOUN, VERB } from "../text/tags.ts";
import { MAX_SENTENCE_TOKENS, type Tokens } from "../text/tokens.ts";
import { Vocabulary } from "../text/vocabulary.ts";
import { WordClass } from "../text/word-types.ts";
import { dependencyLinks } from "./baselines/dependency-links.ts";
import { Phrases } from "./phrases.ts";
import { CERTAIN, Found, Item, MAX_PHRASE_WORDS, type Shard, TARGET, WORD } from "./shard.ts";

/** Where a shard's own links come from: the sentence model, dependency rules, those and Zhang's patterns, or nowhere. */
export type LinkSource = "model" | "dependencies" | "patterns" | "none";

const phrasesOf = new WeakMap<Pipeline, Phrases>();

/** Collects the candidate targets and opinion words of a shard's records, in order. */
export class ShardBuilder {
  private readonly phrases = new Vocabulary();
  private readonly sentences = new IntList();
  private readonly items = new IntList();
  private readonly links = new IntList();
  private readonly opinions = new IntList();
  private readonly speakers = new Vocabulary();
  private readonly records: Pick<Shard, "langs" | "verdicts" | "statements"> = {
    langs: [],
    verdicts: [],
    statements: [],
  };
  /** [opinions][2]: the items of each one's target and expression, which are known before its holder is. */
  private readonly opinionItems = new IntList();
  /** By position in the sentence at hand: its item or -1, and the number of its clause. */
  private readonly itemAt = new Int32Array(MAX_SENTENCE_TOKENS);
  private readonly clauseAt = new Int32Array(MAX_SENTENCE_TOKENS);
  private tokens!: Tokens;
  private names!: Phrases;
  private first = 0;

  constructor(private readonly source: LinkSource) {}

  /** Takes the items of record number `record` from the tokens that the pipeline holds. */
  addItems(record: number, pipeline: Pipeline, opinions: Opinion[]): void {
    this.names = phrasesOf.getOrInsertComputed(pipeline, () => new Phrases(pipeline));
    const tokens = pipeline.tokens;
    this.tokens = tokens;
    let next = 0;
    for (let s = 0; s < tokens.sentenceCount; s++) {
      const from = tokens.bounds[s];
      const to = tokens.bounds[s + 1];
      const before = this.items.length;
      this.first = from;
      for (let i = from, clause = 0; i < to; i++) {
        this.itemAt[i - from] = -1;
        this.clauseAt[i - from] = tokens.is(i, WordClass.clauseBreak) ? ++clause : clause;
      }
      while (next < opinions.length && opinions[next].sentence[0] === tokens.start[from])
        this.addOpinionItems(opinions[next++]);
      this.addTaggedItems(from, to);
      if (this.items.length === before) continue;
      if (this.source === "dependencies" || this.source === "patterns") this.addParsedLinks(pipeline, s);
      this.sentences.push(record);
      this.sentences.push(tokens.start[from]);
      this.sentences.push(tokens.end[to - 1]);
      this.sentences.push(this.items.length / Item.width);
    }
  }

  /** Keeps the next record's findings. Call it for every record, once its document is complete. */
  addRecord({ lang, opinionated, opinions, statements }: AnalysedRecord, doubtful?: Set<Opinion>): void {
    const record = this.records.langs.push(lang) - 1;
    this.records.verdicts.push(
      opinionated === opinions.some((opinion) => !doubtful?.has(opinion)) ? null : opinionated,
    );
    for (const statement of statements) this.records.statements.push([record, statement]);
    const list = this.opinions;
    for (const opinion of opinions) {
      const number = list.length / Found.width;
      list.push(record);
      for (const span of [opinion.target, opinion.expression, opinion.holder, opinion.sentence]) {
        list.push(span ? span[0] : -1);
        list.push(span ? span[1] : -1);
      }
      list.push(opinion.speaker === null ? -1 : this.speakers.add(opinion.speaker));
      list.push(POLARITIES.indexOf(opinion.polarity as Polarity));
      list.push(Math.round(CERTAIN * opinion.confidence));
      list.push(this.opinionItems.values[2 * number]);
      list.push(this.opinionItems.values[2 * number + 1]);
      list.push(doubtful?.has(opinion) ? 1 : 0);
    }
  }

  finish(): { shard: Shard; counts: Int32Array } {
    const [sentences, items, links, opinions] = [this.sentences, this.items, this.links, this.opinions].map((list) =>
      list.toArray(),
    );
    const counts = new Int32Array(this.phrases.size);
    for (let at = Item.phrase; at < items.length; at += Item.width) counts[items[at]]++;
    return {
      shard: {
        phrases: this.phrases.strings,
        sentences,
        items,
        links,
        opinions,
        speakers: this.speakers.strings,
        ...this.records,
      },
      counts,
    };
  }

  private addItem(kind: string, from: number, to: number, starts: number[], span?: Span): number {
    const { items, tokens, first } = this;
    const item = items.length / Item.width;
    let polarity = kind === WORD ? this.names.polarity(to - 1) : 0;
    for (let i = Math.max(first, from - 3); polarity !== 0 && i < to - 1; i++) {
      if (tokens.is(i, WordClass.negator) && this.clauseAt[i - first] === this.clauseAt[from - first])
        polarity = -polarity;
    }
    items.push(this.names.addTo(this.phrases, kind, from, to, span));
    items.push(to - 1 - first);
    items.push(this.clauseAt[to - 1 - first]);
    items.push(polarity);
    items.push(span ? span[1] : tokens.end[to - 1]);
    for (let words = 1; words <= MAX_PHRASE_WORDS; words++)
      items.push(span ? span[0] : tokens.start[starts[Math.max(0, starts.length - words)]]);
    for (let i = from; i < to; i++) this.itemAt[i - first] = item;
    return item;
  }

  private addOpinionItems(opinion: Opinion): void {
    const [target, word] = [opinion.target, opinion.expression].map((span, side) => {
      if (!span) return -1;
      const [from, to] = this.tokens.covering(span);
      const kind = side === 0 ? TARGET : WORD;
      const known = this.itemAt[from - this.first];
      const at = known * Item.width;
      const isSame =
        known >= 0 && this.items.values[at + Item.start] === span[0] && this.items.values[at + Item.end] === span[1];
      return isSame && this.phrases.strings[this.items.values[at + Item.phrase]][0] === kind
        ? known
        : this.addItem(kind, from, to, [], span);
    });
    this.opinionItems.push(target);
    this.opinionItems.push(word);
    if (target >= 0 && word >= 0) this.addLink(target, word, Math.round(CERTAIN * opinion.confidence));
  }

  /** Runs of nouns, and adjectives. Beside the sentence model, any word of the opinion lexicon counts as well. */
  private addTaggedItems(from: number, to: number): void {
    const { tokens, names, itemAt } = this;
    const starts: number[] = [];
    for (let i = from, end = i; i <= to; i = end) {
      let tag = -1;
      end = i < to ? wordEnd(tokens, i, to) : to + 1;
      if (i < to && itemAt[i - from] < 0 && itemAt[end - 1 - from] < 0) {
        tag =
          end - i > 1 && isNominal(tokens.tag[i]) && tokens.tag[end - 1] !== ADJ && tokens.tag[end - 1] !== VERB
            ? NOUN
            : tokens.tag[end - 1];
        if (tag > ADV || !names.isWordLike(end - 1)) tag = -1;
        else if (this.source === "model" && names.polarity(end - 1) !== 0) tag = ADJ;
      }
      if (tag >= 0 && isNominal(tag)) starts.push(i);
      else if (starts.length > 0) {
        this.addItem(TARGET, starts[Math.max(0, starts.length - MAX_PHRASE_WORDS)], i, starts);
        starts.length = 0;
      }
      if (tag === ADJ) this.addItem(WORD, i, end, [i]);
    }
  }

  private addParsedLinks(pipeline: Pipeline, sentence: number): void {
    const { itemAt, first } = this;
    const isWord = (item: number): boolean =>
      this.phrases.strings[this.items.values[item * Item.width + Item.phrase]][0] === WORD;
    const seen = new Set<number>();
    for (const pair of dependencyLinks(pipeline, sentence, this.source === "patterns")) {
      // The word of a "no" pattern becomes an item only now.
      const [a, b] = pair.map((i) =>
        itemAt[i] < 0 && this.tokens.is(first + i, WordClass.negator)
          ? this.addItem(WORD, first + i, first + i + 1, [first + i])
          : itemAt[i],
      );
      if (a < 0 || b < 0 || a === b || seen.has(pair[1] * MAX_SENTENCE_TOKENS + pair[0])) continue;
      seen.add(pair[1] * MAX_SENTENCE_TOKENS + pair[0]);
      if (isWord(a)) this.addLink(b, a, CERTAIN);
      else this.addLink(a, b, CERTAIN);
    }
  }

  private addLink(a: number, b: number, weight: number): void {
    this.links.push(a);
    this.links.push(b);
    this.links.push(weight);
  }
}
