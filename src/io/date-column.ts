import { formatCount } from "../limits.ts";
import { DATE_ORDERS, type PeriodUnit, parseDate, periodOf, periodUnitFor } from "./dates.ts";

/** How a column's dates are read. */
export interface DateReading {
  /** Which result of `parseDate` holds. */
  dateReading: number;
  /** The first and last day of the trend. */
  days: [number, number];
  unit: PeriodUnit;
}

/** A date is a placeholder or a slip if it is further from the bulk than this, and than three times the bulk's span. */
const STRAY_DAYS = 5 * 365;

/** The first and last day of a column, given each day's count, leaving out strays such as 1970-01-01. */
function usualDays(counts: Map<number, number>): [first: number, last: number] {
  const days = [...counts.keys()].sort((a, b) => a - b);
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const [low, high] = [days, days.toReversed()].map((order) => {
    let rest = total < 10 ? 0 : Math.ceil(total / 20);
    return order.find((day) => {
      rest -= counts.get(day) as number;
      return rest < 0;
    }) as number;
  });
  const reach = Math.max(STRAY_DAYS, 3 * (high - low));
  const usual = days.filter((day) => day >= low - reach && day <= high + reach);
  return [usual[0] ?? 0, usual.at(-1) ?? 0];
}

const [DAY_FIRST, MONTH_FIRST, YEAR_FIRST] = DATE_ORDERS.keys();

/** Settles the order of day, month and year from a whole column. */
export class DateColumn {
  /** For each order: how many values it makes sense of, and how many fall on each day. */
  private readonly readings = DATE_ORDERS.map(() => ({ valid: 0, counts: new Map<number, number>() }));
  private readonly parsed = new Map<string, number[]>();
  private values = 0;
  private readable = 0;
  /** The first value that depends on the order. */
  private example?: string;

  add(text: string): void {
    if (!text) return;
    if (this.parsed.size > 10_000) this.parsed.clear();
    const days = this.parsed.getOrInsertComputed(text, parseDate);
    this.values++;
    if (days.some(Number.isFinite)) this.readable++;
    if (!Object.is(days[DAY_FIRST], days[MONTH_FIRST])) this.example ??= text;
    for (const [i, reading] of this.readings.entries()) {
      if (Number.isNaN(days[i])) continue;
      reading.valid++;
      reading.counts.set(days[i], (reading.counts.get(days[i]) ?? 0) + 1);
    }
  }

  /** With a `refusal`, the column cannot be used. `messages` tell of values that are left out. */
  finish(column: string | undefined, order?: string): { reading: DateReading; refusal?: string; messages: string[] } {
    const valids = this.readings.map(({ valid }) => valid);
    const best = order ? DATE_ORDERS.indexOf(order) : valids.indexOf(Math.max(...valids));
    const { valid, counts } = this.readings[best];
    const days = usualDays(counts);
    const reading = { dateReading: best, days, unit: periodUnitFor(days[1] - days[0]) };
    if (column === undefined) return { reading, messages: [] };
    const doubt = order ? undefined : this.doubtAbout(best);
    const refusal = doubt
      ? `The dates in the column "${column}", such as ${this.example}, ${doubt}. Give --date-order dmy, mdy or ymd`
      : valid === 0
        ? `The column "${column}" holds no dates that Doxa can read. Write them as 2024-12-31`
        : undefined;
    const strays = [...counts].reduce((sum, [day, count]) => sum + (day < days[0] || day > days[1] ? count : 0), 0);
    const leftOut = { "are not dates": this.values - valid, "lie years from all the others": strays };
    const messages = Object.entries(leftOut)
      .filter(([, count]) => count > 0 && !refusal)
      .map(
        ([cause, count]) =>
          `Values in the column "${column}" that ${cause}, and are left out of the trend: ${formatCount(count)}.`,
      );
    return { reading, refusal, messages };
  }

  private doubtAbout(best: number): string | undefined {
    const { readings } = this;
    const span = (order: number): number => usualDays(readings[order].counts).reduce((first, last) => last - first);
    if (this.example === undefined) return undefined;
    if (readings[best].valid < this.readable) return "mix several orders";
    if (best === DAY_FIRST && readings[MONTH_FIRST].valid === readings[best].valid)
      return "could be day first or month first";
    // Days taken for years scatter the dates, so 24/01/15 is in doubt only where its years look so scattered.
    const years = new Set([...readings[best].counts.keys()].map((day) => periodOf(day, "year")));
    const isScattered = years.size > 5 || Math.max(...years) - Math.min(...years) >= years.size;
    if (readings[YEAR_FIRST].valid === readings[best].valid && isScattered && span(YEAR_FIRST) < span(best))
      return "could be year first";
    return undefined;
  }
}
