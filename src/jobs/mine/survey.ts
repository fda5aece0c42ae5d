import { crc32 } from "node:zlib";
import { addCount } from "../../corpus/sketch.ts";
import { InputError } from "../../errors.ts";
import { DateColumn, type DateReading } from "../../io/date-column.ts";
import { type FacetColumns, findFacetColumns, groupKey } from "../../io/facet-columns.ts";
import { RatingColumn } from "../../io/rating-column.ts";
import { cellText, flatten, type Values } from "../../io/rows.ts";
import { mix } from "../../learn/hashing.ts";
import { formatCount, LIMITS } from "../../limits.ts";
import type { InputRecord } from "../../text/record.ts";
import { byString } from "../../text/vocabulary.ts";

/** How records are broken down. */
export interface Facets extends FacetColumns, DateReading {
  /** The values of `by`, the commonest first, with their numbers of records. */
  groups: [name: string, records: number][];
}

/** What reading the input through once shows of it. */
export interface InputSummary {
  shards: number;
  records: number;
  empty: number;
  repeated: number;
  /** The input's other columns, in order of first sight. */
  columns: string[];
  facets: Facets;
  messages: string[];
}

export function facetText(fields: Values, column: string | undefined): string {
  return column === undefined ? "" : cellText(fields[column]).trim();
}

const SAMPLE = 500;
/** A Bloom filter of this many bits errs once in a million records, at a million records. */
const SEEN_BITS = 2 ** 28;

/** Gathers an `InputSummary` in memory that does not grow with the number of records. */
export class InputSurvey {
  private readonly counts = { records: 0, empty: 0, repeated: 0 };
  private readonly columns = new Set<string>();
  private readonly seen = new Uint8Array(SEEN_BITS / 8);
  /** By `groupKey`: the first spelling met, and the number of records. */
  private readonly groups = new Map<string, [name: string, records: number]>();
  private readonly dates = new DateColumn();
  private readonly ratings = new RatingColumn();
  /** Records that lack a facet's column altogether, as when files name it differently. */
  private readonly lacking = new Map<string, number>();
  private facets?: FacetColumns;

  constructor(
    private readonly named: FacetColumns & { dateOrder?: string },
    private readonly startsFile: (record: InputRecord) => boolean,
  ) {}

  add(records: InputRecord[]): void {
    const facets = this.findFacets(records);
    for (const record of records) {
      const fields = flatten(record.fields ?? {});
      for (const column in fields) this.columns.add(column);
      this.counts.records++;
      if (!/\S/.test(record.text)) this.counts.empty++;
      else if (this.wasSeen(record.text)) this.counts.repeated++;
      if (this.startsFile(record)) this.ratings.endFile();
      this.addFacets(fields, facets);
    }
    if (this.columns.size > LIMITS.columns)
      throw new InputError(`The input is over the limit of ${formatCount(LIMITS.columns)} columns.`);
    if (this.groups.size <= LIMITS.groups) return;
    if (this.named.by !== undefined)
      throw new InputError(
        `The column "${facets.by}" is over the limit of ${formatCount(LIMITS.groups)} distinct values. Give --by a coarser one.`,
      );
    facets.by = undefined;
    this.groups.clear();
  }

  finish(shards: number): InputSummary {
    const columns = { ...this.facets };
    const { reading, refusal, messages } = this.dates.finish(columns.date, this.named.dateOrder);
    if (refusal && this.named.date !== undefined) throw new InputError(`${refusal}.`);
    if (refusal) [columns.date, messages[0]] = [undefined, `${refusal}; no trend is drawn.`];
    const ratings = this.ratings.finish(columns.rating, this.named.rating !== undefined);
    messages.push(...ratings.messages);
    if (ratings.isMixed) columns.rating = undefined;
    for (const [column, count] of this.lacking)
      messages.push(
        `Records that lack the column "${column}": ${formatCount(count)}. If they have it under another name, rename that.`,
      );
    if (this.groups.size < 2 && this.named.by === undefined) columns.by = undefined;
    const groups =
      columns.by === undefined ? [] : [...this.groups.values()].sort((a, b) => b[1] - a[1] || byString(a[0], b[0]));
    return {
      shards,
      ...this.counts,
      columns: [...this.columns],
      messages,
      facets: { ...columns, groups, ...reading },
    };
  }

  /** By the first rows; and dates and ratings, whose column may start empty, by rows from all over each batch. */
  private findFacets(records: InputRecord[]): FacetColumns {
    const fieldsOf = (sample: InputRecord[]): Values[] => sample.map((record) => record.fields ?? {});
    this.facets ??= findFacetColumns(fieldsOf(records.slice(0, SAMPLE)), this.named);
    if (this.facets.date === undefined || this.facets.rating === undefined) {
      const step = Math.ceil((10 * records.length) / SAMPLE);
      const later = findFacetColumns(fieldsOf(records.filter((_, i) => i % step === 0)), {});
      this.facets.date ??= later.date;
      this.facets.rating ??= later.rating;
    }
    return this.facets;
  }

  private addFacets(fields: Values, { by, date, rating }: FacetColumns): void {
    for (const column of [by, date, rating])
      if (column !== undefined && !Object.hasOwn(fields, column)) addCount(this.lacking, column);
    if (by !== undefined) {
      const name = facetText(fields, by);
      const key = groupKey(name);
      const group = this.groups.getOrInsert(key, [name, 0]);
      group[1]++;
    }
    this.dates.add(facetText(fields, date));
    this.ratings.add(facetText(fields, rating));
  }

  private wasSeen(text: string): boolean {
    let hash = crc32(text);
    let wasSeen = true;
    for (let k = 0; k < 3; k++) {
      hash = mix(mix(hash, text.length), text.charCodeAt((k * text.length) >> 2));
      const [byte, bit] = [(hash >>> 3) % this.seen.length, 1 << (hash & 7)];
      wasSeen &&= (this.seen[byte] & bit) !== 0;
      this.seen[byte] |= bit;
    }
    return wasSeen;
  }
}
