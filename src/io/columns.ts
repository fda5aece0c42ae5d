import { InputError } from "../errors.ts";
import { cellText, flatten, type Values } from "./rows.ts";

const TEXT_NAME =
  /^(?:(?:(?:verified|customer|user|full|review|comment|article)s? ?)?(?:text|body|content|review|comment|feedback|message|sentence|article|tweet|verbatim)s?|评[论价]|評[論價]|(?:评[论价]|評[論價])?(?:用户)?[内內]容|正文|文本)$/;
const NOT_TEXT =
  /\b(?:id|url|uri|link|href|image|name|author|user|date|time|reply|response|answer by)\b|回复|回覆|链接|时间/;
export const REPLY = /reply|response|developer|回复/i;
/** Columns that each hold one side of a review. Reading the longer alone would skew every count. */
const ONE_SIDE = /\b(?:positives?|negatives?|pros?|cons?|(?:dis)?like[sd]?)\b|[优優缺][点點]|[满滿]意/;
/** The rows by which a table's text column is told. */
export const SAMPLE_ROWS = 300;
/** Without a telling name, the wordiest column must be this many times wordier than the next. */
export const CLEAR_LEAD = 2;
const TITLE = /\b(?:title|headline|summary)\b|[标標][题題]|追[评評加]/;
/** A column whose values have this many words on average holds prose rather than names. */
const PROSE_WORDS = 5;

/** A column's name as lower-case words: "reviewText" and "Review_Text" give "review text". */
export function wordsOfName(name: string): string {
  return name
    .replace(/\.label$/, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

export function isTextName(name: string): boolean {
  return TEXT_NAME.test(wordsOfName(name));
}

/** The values of each column in a sample of rows, less the empty ones. */
export function columnsOf(sample: Values[]): Map<string, string[]> {
  const columns = new Map<string, string[]>();
  for (const [name, value] of sample.flatMap((values) => Object.entries(flatten(values)))) {
    const cells = columns.getOrInsert(name, []);
    if (!Array.isArray(value) && cellText(value).trim()) cells.push(cellText(value));
  }
  return columns;
}

export function listNames(names: Iterable<string>): string {
  const all = [...names].map((name) => JSON.stringify(name.slice(0, 60)));
  return all.length > 30 ? `${all.slice(0, 30).join(", ")} and ${all.length - 30} more` : all.join(", ");
}

/** The column that a user means, whatever its letter case and spacing. */
export function findColumn(names: string[], wanted: string): string | undefined {
  return names.includes(wanted)
    ? wanted
    : names.find((name) => wordsOfName(name) !== "" && wordsOfName(name) === wordsOfName(wanted));
}

/** Whether a table has the main one's text, and all or most of the columns of the narrower of the two. */
export function continuesTable(main: string[], text: string, names: string[]): boolean {
  const shared = main.filter((column) => findColumn(names, column) !== undefined);
  return shared.includes(text) && shared.length > 0.6 * Math.min(names.length, main.length);
}

export function requireColumn(names: string[], wanted: string, option: string, file: string): string {
  const found = findColumn(names, wanted);
  if (found === undefined)
    throw new InputError(`${file} has no column "${wanted}". Give ${option} one of: ${listNames(names)}.`);
  return found;
}

/** Roughly the number of words in a column's distinct values. */
export function wordiness(values: string[]): number {
  return [...new Set(values)].reduce(
    (sum, value) => sum + (value.slice(0, 2000).match(/\p{L}\s+\p{L}|\p{sc=Han}{2}|[\u3040-\u30ff]{2}/gu)?.length ?? 0),
    0,
  );
}

function mayBeText(name: string): boolean {
  return !NOT_TEXT.test(wordsOfName(name)) || /review|comment/i.test(name);
}

/** The columns that hold something said: prose, or the title of a review. */
export function proseColumns(columns: Map<string, string[]>): string[] {
  return [...columns]
    .filter(([name, values]) => {
      const words = wordiness(values) / new Set(values).size;
      return mayBeText(name) && words > (TITLE.test(wordsOfName(name)) ? 0 : PROSE_WORDS);
    })
    .map(([name]) => name);
}

export function guessTextColumn(columns: Map<string, string[]>, file: string): string {
  const names = [...columns.keys()];
  if (columns.has("text") && (columns.get("text") as string[]).length > 0) return "text";
  const ranked = names
    .map((name) => ({ name, words: wordiness(columns.get(name) as string[]) }))
    .sort((a, b) => b.words - a.words);
  const hasLetters = (name: string): boolean => (columns.get(name) as string[]).some((value) => /\p{L}/u.test(value));
  const named = ranked.filter(
    ({ name }) =>
      isTextName(
        name
          .replace(/\.label$| \(\d+\)$/, "")
          .split(".")
          .at(-1) as string,
      ) &&
      !REPLY.test(name) &&
      hasLetters(name),
  );
  const plausible = ranked.filter(({ name, words }) => words > 0 && mayBeText(name));
  const candidates = named.length > 0 ? named : plausible;
  if (candidates.length === 0) {
    const empty = names.find(isTextName);
    if (empty !== undefined && columns.get(empty)?.length === 0) return empty;
    throw new InputError(`${file} has no column of text. Name one with --text; its columns are: ${listNames(names)}.`);
  }
  const isSide = (name: string): boolean => ONE_SIDE.test(wordsOfName(name));
  const [best] = candidates;
  const filled = (name: string): number => (columns.get(name) as string[]).length;
  const rivals = [
    ...candidates.filter(({ name, words }) => CLEAR_LEAD * words >= best.words || (isSide(name) && isSide(best.name))),
    // A survey's "Comments" may be a few notes beside the answers.
    ...plausible.filter(
      ({ name, words }) =>
        words > CLEAR_LEAD * best.words &&
        filled(name) > CLEAR_LEAD * filled(best.name) &&
        proseColumns(columns).includes(name),
    ),
  ];
  if (rivals.length > 1)
    throw new InputError(
      `${file} has several columns that could be the text: ${listNames(rivals.map(({ name }) => name))}. Choose with --text, or repeat it to join them.`,
    );
  return best.name;
}
