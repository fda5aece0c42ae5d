const DAY = 86_400_000;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
/** Excel's serial number of 1 January 1970. */
const EXCEL_EPOCH = 25_569;

export const DATE_ORDERS = ["dmy", "mdy", "ymd"];

function dayOf(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year < 100 ? year + (year < 70 ? 2000 : 1900) : year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCFullYear() >= 1900 && date.getUTCFullYear() < 2200
    ? date.getTime() / DAY
    : Number.NaN;
}

function fromNumber(value: number): number {
  if (value >= 19_000_101 && value < 22_000_000)
    return dayOf(Math.floor(value / 10_000), Math.floor(value / 100) % 100, value % 100);
  if (value >= 20_000 && value < 80_000) return Math.floor(value) - EXCEL_EPOCH;
  const milliseconds = value >= 1e11 ? value : value * 1000;
  return milliseconds >= 1e11 && milliseconds < 7e12 ? Math.floor(milliseconds / DAY) : Number.NaN;
}

/** Days since 1970, as written and whatever the time zone: read in each of `DATE_ORDERS`. NaN where that fails. */
export function parseDate(text: string): [dayFirst: number, monthFirst: number, yearFirst: number] {
  const value = text.normalize("NFKC").trim().toLowerCase().slice(0, 100);
  const numeric = /^(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)(?!\d)/.exec(value);
  if (numeric) {
    const [a, b, c] = numeric.slice(1).map(Number);
    return [dayOf(c, b, a), dayOf(c, a, b), numeric[1].length === 2 && c <= 31 ? dayOf(a, b, c) : Number.NaN];
  }
  const yearFirst = /^(\d{4}) ?[./年-] ?(\d\d?)(?: ?[./月-] ?(\d\d?))?(?!\d)/.exec(value);
  const month = MONTHS.findIndex((name) => new RegExp(`(?<![a-z])${name}`).test(value)) + 1;
  const numbers =
    value
      .replace(/\d+:\d+(?::\d+)?|[+-]\d{4}(?= \d{4}|$)(?<= .{5})/g, "")
      .match(/\d+/g)
      ?.map(Number) ?? [];
  let day = Number.NaN;
  if (/^\d{5,}(?:\.\d+)?$/.test(value)) day = fromNumber(+value);
  else if (yearFirst) day = dayOf(+yearFirst[1], +yearFirst[2], +(yearFirst[3] ?? 1));
  else if (month > 0 && numbers.length === 1 && (numbers[0] > 31 || /^[a-z]{3}-\d\d$/.test(value)))
    day = dayOf(numbers[0], month, 1);
  else if (month > 0 && numbers.length >= 2)
    day = numbers[0] > 31 ? dayOf(numbers[0], month, numbers[1]) : dayOf(numbers[1], month, numbers[0]);
  return [day, day, day];
}

export type PeriodUnit = "day" | "week" | "month" | "quarter" | "year";

/** The finest unit that cuts a range of days into about 40 periods or fewer. */
export function periodUnitFor(days: number): PeriodUnit {
  return days <= 31 ? "day" : days <= 120 ? "week" : days <= 1250 ? "month" : days <= 3700 ? "quarter" : "year";
}

/** Periods are numbered consecutively. Weeks start on Monday. */
export function periodOf(day: number, unit: PeriodUnit): number {
  if (unit === "day" || unit === "week") return unit === "day" ? day : Math.floor((day + 3) / 7);
  const date = new Date(day * DAY);
  return Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / { month: 1, quarter: 3, year: 12 }[unit]);
}

export function periodName(period: number, unit: PeriodUnit): string {
  if (unit === "year") return String(period);
  if (unit === "quarter") return `${period >> 2} Q${(period & 3) + 1}`;
  if (unit === "month") return `${Math.floor(period / 12)}-${String((period % 12) + 1).padStart(2, "0")}`;
  return new Date((unit === "day" ? period : 7 * period - 3) * DAY).toISOString().slice(0, 10);
}
