import { crc32 } from "node:zlib";
import { addCount } from "../../corpus/sketch.ts";
import { InputError } from "../../errors.ts";
import { DATE_ORDERS, type PeriodUnit, parseDate, periodUnitFor, usualDays } from "../../io/dates.ts";
import { type FacetColumns, findFacetColumns } from "../../io/facet-columns.ts";
import { cellText, flatten, type Values } from "../../io/rows.ts";
import { mix } from "../../learn/hashing.ts";
import { formatCount, LIMITS } from "../../limits.ts";
import type { InputRecord } from "../../text/record.ts";
import { byString } from "../../text/vocabulary.ts";

/** How records are broken down. */
export interface Facets extends FacetColumns {
  /** The values of `by`, the commonest first, with their numbers of records. */
  groups: [name: string, records: number][];
  /** Which reading of `parseDate` holds. */
  dateReading: number;
  /** The first and last day of the trend. */
  days: [number, number];
  unit: PeriodUnit;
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

/** A Bloom filter of this many bits errs once in a million records, at a million records. */
const SEEN_BITS = 2 ** 28;

/** Gathers an `InputSummary` in memory that does not grow with the number of records. */
export class InputSurvey {
  private readonly counts = { records: 0, empty: 0, repeated: 0 };
  private readonly columns = new Set<string>();
  private readonly seen = new Uint8Array(SEEN_BITS / 8);
  private readonly groups = new Map<string, number>();
  private facets?: FacetColumns;
  /** For each reading of the dates: how many it makes sense of, and how many fall on each day. */
  private readonly readings = DATE_ORDERS.map(() => ({ valid: 0, counts: new Map<number, number>() }));
  private readonly parsed = new Map<string, number[]>();
  private dates = 0;
  private readable = 0;
  private twoWayDate?: string;

  constructor(private readonly named: FacetColumns & { dateOrder?: string }) {}

  add(records: InputRecord[]): void {
    this.facets ??= findFacetColumns(
      records.slice(0, 500).map((record) => record.fields ?? {}),
      this.named,
    );
    for (const record of records) {
      const fields = flatten(record.fields ?? {});
      for (const column in fields) this.columns.add(column);
      this.counts.records++;
      if (!/\S/.test(record.text)) this.counts.empty++;
      else if (this.wasSeen(record.text)) this.counts.repeated++;
      if (this.facets.by !== undefined) addCount(this.groups, facetText(fields, this.facets.by));
      this.addDate(facetText(fields, this.facets.date));
    }
    if (this.columns.size > LIMITS.columns)
      throw new InputError(`The input is over the limit of ${formatCount(LIMITS.columns)} columns.`);
    if (this.groups.size <= LIMITS.groups) return;
    if (this.named.by !== undefined)
      throw new InputError(
        `The column "${this.facets.by}" is over the limit of ${formatCount(LIMITS.groups)} distinct values. Give --by a coarser one.`,
      );
    this.facets.by = undefined;
    this.groups.clear();
  }

  finish(shards: number): InputSummary {
    const columns = { ...this.facets };
    const messages: string[] = [];
    const [dayFirst, monthFirst] = this.readings.map(({ valid }) => valid);
    const reading = this.named.dateOrder ? DATE_ORDERS.indexOf(this.named.dateOrder) : Number(monthFirst > dayFirst);
    const { valid, counts } = this.readings[reading];
    const [first, last] = usualDays(counts);
    const strays = [...counts].reduce((sum, [day, count]) => sum + (day < first || day > last ? count : 0), 0);
    const isUnsettled =
      !this.named.dateOrder && this.twoWayDate !== undefined && (dayFirst === monthFirst || this.isMixed);
    if (columns.date !== undefined && (isUnsettled || valid === 0)) {
      const cause = isUnsettled
        ? `The dates in the column "${columns.date}", such as ${this.twoWayDate}, ${this.isMixed ? "mix day first and month first" : "could be day first or month first"}. Give --date-order dmy or mdy`
        : `The column "${columns.date}" holds no dates that Doxa can read. Write them as 2024-12-31`;
      if (this.named.date !== undefined) throw new InputError(`${cause}.`);
      messages.push(`${cause}; no trend is drawn.`);
      columns.date = undefined;
    } else if (valid < this.dates)
      messages.push(
        `${formatCount(this.dates - valid)} values of the column "${columns.date}" are not dates, and are left out of the trend.`,
      );
    if (columns.date !== undefined && strays > 0)
      messages.push(
        `Dates in the column "${columns.date}" that lie years from all the others, and are left out of the trend: ${formatCount(strays)}.`,
      );
    if (this.groups.size < 2 && this.named.by === undefined) columns.by = undefined;
    const groups = columns.by === undefined ? [] : [...this.groups].sort((a, b) => b[1] - a[1] || byString(a[0], b[0]));
    return {
      shards,
      ...this.counts,
      columns: [...this.columns],
      messages,
      facets: { ...columns, groups, dateReading: reading, days: [first, last], unit: periodUnitFor(last - first) },
    };
  }

  /** Some dates can only be day first, and others only month first. */
  private get isMixed(): boolean {
    return this.readings.every(({ valid }) => valid < this.readable);
  }

  private addDate(text: string): void {
    if (!text) return;
    if (this.parsed.size > 10_000) this.parsed.clear();
    const days = this.parsed.get(text) ?? parseDate(text);
    this.parsed.set(text, days);
    this.dates++;
    if (days.some(Number.isFinite)) this.readable++;
    if (!Object.is(days[0], days[1])) this.twoWayDate ??= text;
    for (const [i, reading] of this.readings.entries()) {
      if (Number.isNaN(days[i])) continue;
      reading.valid++;
      reading.counts.set(days[i], (reading.counts.get(days[i]) ?? 0) + 1);
    }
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
