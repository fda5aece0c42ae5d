import type { Feedback } from "../../corpus/hybrid.ts";
import type { PairTable } from "../../corpus/pair-table.ts";
import type { Shard } from "../../corpus/shard.ts";
import { addCount } from "../../corpus/sketch.ts";
import { csvCell, csvLine } from "../../io/csv-writer.ts";
import { parseDate, periodOf } from "../../io/dates.ts";
import { groupKey, parseRating } from "../../io/facet-columns.ts";
import { flatten } from "../../io/rows.ts";
import { mix } from "../../learn/hashing.ts";
import { emptyResult } from "../../opinions/extractor.ts";
import type { Sample } from "../../report/data.ts";
import { excerpt, offer, REPORT_ASPECTS, REPORT_GROUPS } from "../../report/sampler.ts";
import { Utf8List } from "../../text/arrays.ts";
import {
  type AnalysedRecord,
  type InputRecord,
  type Opinion,
  POLARITIES,
  type Polarity,
  type Statement,
  wordsAt,
} from "../../text/record.ts";
import { type Engine, type EngineOptions, engineFor } from "../engine.ts";
import type { Pass, Workspace } from "../workspace.ts";
import type { ShardTerms } from "./corpus-passes.ts";
import { linkedOpinions, modelOpinions, type TermedOpinion } from "./final-opinions.ts";
import { type Facets, facetText } from "./survey.ts";
import { Column, mergeTallies, newTally, POLARITY_COLUMNS, type Tally } from "./tally.ts";

export interface OutputParameters {
  engine: EngineOptions;
  isAligned: boolean;
  /** Present if the opinions are the sentence model's. */
  feedback?: Feedback;
  targetCount: number;
  /** [terms]: a target's aspect, or the aspect that an opinion word implies; -1 for none. */
  aspectOf: Int32Array;
  aspects: string[];
  /** The name under which each speaker is counted, where it differs. */
  speakers: Map<string, string>;
  /** Those common enough to be shown in the report. */
  sampledSpeakers: Set<string>;
  facets: Facets;
  columns: string[];
  hasEverySentence: boolean;
  /** Without a result folder, only the counts are needed. */
  writesFiles: boolean;
}

export const OPINION_COLUMNS =
  "id target expression polarity confidence aspect inferred holder speaker sentence lang".split(" ");
export const STATEMENT_COLUMNS = "id doc speaker holder cue content lang".split(" ");
/** Sentences kept for the report: for an aspect and polarity, and for one in each group, period or holder. */
const SAMPLED = { aspect: 40, facet: 2 };

/** Where a record's opinions are counted. */
interface Place {
  group: number;
  period: number;
  rating: number;
}

/** A period's number for a record without a date. */
export const UNDATED = -(2 ** 30);

/** Turns shards into their parts of the result files, and counts what they hold. */
class ShardWriter {
  readonly tally: Tally<PairTable>;
  private readonly engine: Engine;
  private readonly groups: Map<string, number>;
  private readonly periods = new Map<string, number>();
  private readonly aspectCells: string[];
  private readonly parts = { jsonl: new Utf8List(), opinions: new Utf8List(), statements: new Utf8List() };
  private rank = 0;

  constructor(private readonly parameters: OutputParameters) {
    this.engine = engineFor(parameters.engine);
    this.tally = newTally(parameters.aspectOf.length);
    this.groups = new Map(parameters.facets.groups.map(([name], i) => [groupKey(name), i]));
    this.aspectCells = parameters.aspects.map(csvCell);
  }

  write(work: Workspace, number: number): void {
    const { feedback, isAligned, aspectOf, targetCount, speakers, columns, writesFiles } = this.parameters;
    const records = work.load<InputRecord[]>(`records-${number}`);
    const shard = work.load<Shard>(`shard-${number}`);
    const terms = work.load<ShardTerms>(`terms-${number}`);
    const opinionsOf = feedback
      ? modelOpinions(records, shard, terms, feedback)
      : linkedOpinions(
          records,
          shard,
          terms,
          isAligned ? work.load(`aligned-${number}`) : terms.links,
          aspectOf,
          targetCount,
        );
    const { parts } = this;
    const statements = new Map<number, Statement[]>();
    for (const [r, statement] of shard.statements) statements.getOrInsert(r, []).push(statement);
    this.periods.clear();
    this.rank = number * 2 ** 20;
    for (let r = 0; r < records.length; r++) {
      const record = emptyResult(records[r], shard.langs[r]);
      const found = opinionsOf(r);
      const fields = flatten(record.fields ?? {});
      const ownCells = columns
        .map((column) => `,${csvCell(Object.hasOwn(fields, column) ? fields[column] : "")}`)
        .join("");
      record.opinions = found.map(({ opinion }) => opinion);
      record.statements = statements.get(r) ?? [];
      record.opinionated = shard.verdicts[r] ?? found.length > 0;
      for (const held of [record.opinions, record.statements])
        for (const one of held) one.speaker &&= speakers.get(one.speaker) ?? one.speaker;
      if (found.length > 0) parts.opinions.push(this.addOpinions(record, found, fields, ownCells));
      for (const { speaker, holder, holderText, cue, content } of record.statements) {
        if ((!speaker && !holder) || this.mentionKind(record.lang, holderText) === "writer") continue;
        parts.statements.push(
          `${csvLine([record.id, record.doc, speaker, holderText, wordsAt(record.text, cue), wordsAt(record.text, content), record.lang]).slice(0, -2)}${ownCells}\r\n`,
        );
        this.tally.statements++;
      }
      this.tally.opinions += found.length;
      if (!writesFiles) continue;
      parts.jsonl.push(JSON.stringify(record));
      parts.jsonl.push("\n");
    }
    for (const [name, part] of Object.entries(parts)) work.saveBytes(`${name}-${number}`, part.take());
  }

  private mentionKind(lang: string, words: string | null): string | undefined {
    const pipeline = words && words.length < 6 ? this.engine.pipeline(lang) : undefined;
    const tokens = pipeline?.read(words as string);
    return tokens?.count ? pipeline?.language.names.mention(tokens, 0, tokens.count).kind : undefined;
  }

  /** The name under which an opinion's holder is counted; empty for the writer or an untraced pronoun. */
  private holderName(lang: string, { speaker, holderText }: Opinion): string {
    if (speaker) return speaker.replace(/\s+/g, " ");
    if (!holderText || /pronoun|writer/.test(this.mentionKind(lang, holderText) ?? "")) return "";
    const words = holderText.toLowerCase().replace(/\s+/g, " ");
    return this.engine.pipeline(lang)?.language.names.bare(words) ?? words;
  }

  private placeOf(fields: Record<string, unknown>): Place {
    const { by, date, rating, dateReading, days, unit } = this.parameters.facets;
    const written = facetText(fields, date);
    if (!this.periods.has(written)) {
      const day = parseDate(written)[dateReading];
      this.periods.set(written, day >= days[0] && day <= days[1] ? periodOf(day, unit) : UNDATED);
    }
    return {
      group: this.groups.get(groupKey(facetText(fields, by))) ?? 0,
      period: this.periods.get(written) as number,
      rating: parseRating(facetText(fields, rating)),
    };
  }

  /** Gives a record's opinions their aspects, counts them, and returns their CSV lines. */
  private addOpinions(
    record: AnalysedRecord,
    found: TermedOpinion[],
    fields: Record<string, unknown>,
    ownCells: string,
  ): string {
    let lines = "";
    const { aspectOf, aspects } = this.parameters;
    const { tally } = this;
    const place = this.placeOf(fields);
    const counted: number[] = [];
    const id = csvCell(record.id);
    let [sentenceStart, lineEnd] = [-1, ""];
    for (const { opinion, target, word } of found) {
      const polarity = opinion.polarity ? POLARITIES.indexOf(opinion.polarity as Polarity) : POLARITIES.length;
      const key = opinion.target ? target : word;
      const aspect = key < 0 ? -1 : aspectOf[key];
      opinion.aspect = aspect < 0 ? null : aspects[aspect];
      if (aspect >= 0 && !opinion.target) opinion.inferred = true;
      if (target >= 0) tally.terms[target * POLARITY_COLUMNS + polarity]++;
      if (word >= 0) tally.terms[word * POLARITY_COLUMNS + polarity]++;
      if (aspect >= 0) {
        const isFirst = !counted.includes(aspect) && counted.push(aspect) > 0;
        this.count(tally.byGroup, aspect, place.group, polarity, opinion, isFirst, place.rating);
        if (place.period !== UNDATED)
          this.count(tally.byPeriod, aspect, place.period, polarity, opinion, isFirst, place.rating);
      }
      const holder = this.holderName(record.lang, opinion);
      if (holder)
        addCount(
          tally.holders,
          [holder, aspect, polarity, aspect < 0 ? (opinion.targetText ?? "").toLowerCase() : ""].join("\t"),
        );
      if (!this.parameters.writesFiles) continue;
      if (aspect >= 0 && aspect < REPORT_ASPECTS) this.report(record, opinion, aspect, polarity, place, holder);
      if (opinion.sentence[0] !== sentenceStart)
        [sentenceStart, lineEnd] = [
          opinion.sentence[0],
          `${csvCell(wordsAt(record.text, opinion.sentence))},${record.lang}${ownCells}\r\n`,
        ];
      lines += `${id},${csvCell(opinion.targetText)},${csvCell(opinion.expressionText)},${opinion.polarity ?? ""},${opinion.confidence},${this.aspectCells[aspect] ?? ""},${opinion.inferred ? "yes" : ""},${csvCell(opinion.holderText)},${csvCell(opinion.speaker)},${lineEnd}`;
    }
    return lines;
  }

  private count(
    table: PairTable,
    aspect: number,
    key: number,
    polarity: number,
    opinion: Opinion,
    isFirst: boolean,
    rating: number,
  ): void {
    const at = table.row(aspect, key) * Column.width;
    const values = table.values;
    values[at + polarity]++;
    if (opinion.inferred) values[at + Column.inferred]++;
    if (isFirst) values[at + Column.reviews]++;
    if (!isFirst || Number.isNaN(rating)) return;
    values[at + Column.rated]++;
    values[at + Column.ratingSum] += Math.round(1000 * rating);
  }

  private report(
    record: AnalysedRecord,
    opinion: Opinion,
    aspect: number,
    polarity: number,
    { group, period }: Place,
    holder: string,
  ): void {
    const { samples, cube } = this.tally;
    const shown = Math.min(group, REPORT_GROUPS);
    cube.add(aspect * (REPORT_GROUPS + 1) + shown, period, polarity, 1);
    // Sure opinions first, in a random order that depends on the input alone; the low bits keep ranks distinct.
    const ordinal = this.rank++;
    const rank =
      ((opinion.confidence < 0.6 ? 4096 : 0) + (mix(mix(0, ordinal), ordinal / 2 ** 32) & 4095)) * 2 ** 40 + ordinal;
    let sample: Sample | undefined;
    const make = (): Sample => {
      sample ??= [
        aspect,
        polarity,
        shown,
        period,
        ...excerpt(record.text, opinion.sentence, [opinion.target, opinion.expression, opinion.holder]),
        holder,
        String(record.id).slice(-80),
      ];
      return sample;
    };
    const cell = aspect * POLARITY_COLUMNS + polarity;
    const cells = REPORT_ASPECTS * POLARITY_COLUMNS;
    if (this.parameters.hasEverySentence) {
      offer(samples, rank, 1, rank, make);
      return;
    }
    offer(samples, cell, SAMPLED.aspect, rank, make);
    offer(samples, (1 + shown) * cells + cell, SAMPLED.facet, rank, make);
    if (period !== UNDATED)
      offer(samples, (2 + REPORT_GROUPS + (period & 255)) * cells + cell, SAMPLED.facet, rank, make);
    if (holder && (!opinion.speaker || this.parameters.sampledSpeakers.has(opinion.speaker)))
      offer(samples, `${holder}\t${cell}`, 1, rank, make);
  }
}

/** Writes each shard's `jsonl-N`, `opinions-N` and `statements-N`. */
export const output: Pass<OutputParameters, Tally> = {
  run(work, shards, parameters) {
    const writer = new ShardWriter(parameters);
    for (const number of shards) writer.write(work, number);
    const { tally } = writer;
    return { ...tally, byGroup: tally.byGroup.data(), byPeriod: tally.byPeriod.data(), cube: tally.cube.data() };
  },
  merge: mergeTallies,
};
