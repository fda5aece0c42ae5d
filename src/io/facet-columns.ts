import { columnsOf, requireColumn, wordsOfName } from "./columns.ts";
import { parseDate } from "./dates.ts";
import type { Values } from "./rows.ts";

/** The columns that results are broken down by. */
export interface FacetColumns {
  /** The column of products, or of anything else to compare. */
  by?: string;
  date?: string;
  rating?: string;
}

const PRODUCT =
  /\b(?:product|item|variation|variant|model|brand|hotel|restaurant|business|shop|store|app|sku|asin)\b|商品|[产產]品|型[号號]|品牌|店|商[家户]|餐[厅廳]/;
const NOT_PRODUCT = /\b(?:user|reviewer|author|url|link|price|image|rating|count|version|extracted)\b/;
const DATE = /\b(?:date|time|timestamp|at|created|updated|published|posted|submitted|day)\b|日期|[时時][间間]/;
const NOT_DATE = /\b(?:account|(?:user|member) (?:created|since)|birth|joined|reply|replied)\b|回[复覆]|[注註][册冊]/;
const RATING = /\b(?:rating|stars?|score|overall)\b|[评評得打]分|星/;
/** A "score" above this counts votes. */
const TOP_SCORE = 10;
const MOSTLY = 0.8;

/** The first number in "4", "4,5", "4/5" or "4.0 out of 5 stars", or the stars in "★★★★☆"; NaN for none. */
export function parseRating(text: string): number {
  const number = /^\s*(?:rated\s*)?(-?\d{1,3}(?:[.,]\d+)?)(?![\d-])/i.exec(text.normalize("NFKC"))?.[1];
  return number ? Number(number.replace(",", ".")) : (text.match(/[★⭐]/g)?.length ?? Number.NaN);
}

/** The top of a rating's scale, where it states one. */
export function ratingScale(text: string): string | undefined {
  return /(?:\/|out of) ?(\d+)/i.exec(text)?.[1];
}

/** What the spellings of one product share: "Lark", "LARK" and "lark". */
export function groupKey(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
}

/** The columns named, and for the rest those that a sample of rows makes plain. */
export function findFacetColumns(sample: Values[], named: FacetColumns): FacetColumns {
  const columns = columnsOf(sample);
  const find = (
    role: keyof FacetColumns,
    pattern: RegExp,
    fits: (values: string[], name: string) => boolean,
    preferred: RegExp,
  ): string | undefined => {
    if (named[role] !== undefined) return requireColumn([...columns.keys()], named[role], `--${role}`, "The input");
    const found = [...columns]
      .filter(
        ([name, values]) => values.length > 0 && pattern.test(wordsOfName(name)) && fits(values, wordsOfName(name)),
      )
      .map(([name]) => name);
    // Failing all else, a column with the role's own name is taken, so that what cannot be read in it gets reported.
    if (found.length === 0 && role !== "by")
      return [...columns].find(([name, values]) => values.length > 0 && wordsOfName(name) === role)?.[0];
    return found.length === 1 ? found[0] : found.find((name) => preferred.test(wordsOfName(name)));
  };
  const mostly = (values: string[], test: (value: string) => boolean): boolean =>
    values.filter(test).length >= MOSTLY * values.length;
  return {
    by: find(
      "by",
      PRODUCT,
      (values, name) => !NOT_PRODUCT.test(name) && new Set(values).size <= Math.max(1, MOSTLY * values.length),
      /^\w+$|name|名/,
    ),
    date: find(
      "date",
      DATE,
      (values, name) => !NOT_DATE.test(name) && mostly(values, (value) => parseDate(value).some(Number.isFinite)),
      /^(?:date|at|time)$|review|created|submitted|recorded|评论|評論/,
    ),
    rating: find(
      "rating",
      RATING,
      (values, name) =>
        mostly(values, (value) => !Number.isNaN(parseRating(value))) &&
        !(name.endsWith("score") && values.some((value) => parseRating(value) > TOP_SCORE && !ratingScale(value))),
      /^(?:rating|stars?|score)$|overall|总|總/,
    ),
  };
}
