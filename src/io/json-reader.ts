import { InputError } from "../errors.ts";
import { linesOf, readWhole } from "./bytes.ts";
import {
  columnsOf,
  continuesTable,
  isTextName,
  listNames,
  proseColumns,
  REPLY,
  SAMPLE_ROWS,
  wordiness,
} from "./columns.ts";
import { checkNesting, isPlainObject, type Reporter, type Row } from "./rows.ts";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Integers too long for a double, such as ids, are kept as strings of their digits. */
export function parseJson(text: string): unknown {
  if (!/[:,[]\s*-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(
    text.replace(STRING_OR_NUMBER, (token) =>
      /^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? `"${token}"` : token,
    ),
  );
}

function toRows(value: unknown, line: number, name: string, reporter: Reporter): Row[] {
  checkNesting(value, () => `${name}, record ${line},`);
  if (typeof value === "string") return [{ line, values: { text: value } }];
  if (isPlainObject(value)) return [{ line, values: value }];
  reporter.skip(line, "it is neither an object nor a string");
  return [];
}

/** Whether text starts with whole objects, one a line. */
export function isJsonLines(head: string): boolean {
  const lines = head
    .trimStart()
    .split("\n", 3)
    .filter((line) => line.trim());
  return lines.length > 1 && lines.slice(0, 2).some((line) => /^\{.*\}\s*$/s.test(line)) && lines[0][0] === "{";
}

export async function* readJsonLines(
  pieces: AsyncIterable<string>,
  name: string,
  reporter: Reporter,
): AsyncGenerator<Row[]> {
  for await (const lines of linesOf(pieces)) {
    yield lines.flatMap(([line, text]) => {
      let value: unknown;
      try {
        value = parseJson(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
      } catch {
        reporter.skip(line, "it is not valid JSON");
        return [];
      }
      return toRows(value, line, name, reporter);
    });
  }
}

interface Found {
  records: unknown[];
  /** Paths of the lists that hold prose and are not among the records. */
  leftOut: string[];
  /** The lists that were joined, if several. */
  joined?: string[];
}

function sampleColumns(records: unknown[]): Map<string, string[]> {
  return columnsOf(records.slice(0, SAMPLE_ROWS).map((record) => (isPlainObject(record) ? record : { text: record })));
}

/**
 * The records of a document: itself if it is a list, else its bulkiest list, as in `{"feed": {"entry": [...]}}`, and
 * every list beside that with much the same fields.
 */
function recordsOf(value: unknown): Found {
  if (Array.isArray(value)) return { records: value, leftOut: [] };
  const alone = { records: [value], leftOut: [] };
  if (
    !isPlainObject(value) ||
    Object.entries(value).some(([key, inner]) => typeof inner === "string" && key !== "message" && isTextName(key))
  )
    return alone;
  const size = (part: unknown): number => JSON.stringify(part).length;
  const lists = Object.entries(value)
    .filter(([, inner]) => typeof inner === "object" && inner !== null)
    .map(([key, inner]) => ({ key, isList: Array.isArray(inner), ...recordsOf(inner) }));
  if (lists.length === 0) return alone;
  const sizes = lists.map(({ records }) => size(records));
  const largest = sizes.reduce((a, b) => Math.max(a, b));
  const best = lists[sizes.indexOf(largest)];
  const main = sampleColumns(best.records);
  const [[text] = [""]] = [...main].sort(([, a], [, b]) => wordiness(b) - wordiness(a));
  const texts = new Set(lists.length > 1 ? columnsOf(best.records.filter(isPlainObject)).get(text) : []);
  // "Featured" reviews repeat the others, and a seller's replies are no reviews.
  const continues = ({ key, records }: (typeof lists)[number]): boolean => {
    const columns = sampleColumns(records);
    return (
      continuesTable([...main.keys()], text, [...columns.keys()]) &&
      !REPLY.test(key) &&
      !columns.get(text)?.every((one) => texts.has(one))
    );
  };
  // An object of records by id, or of lists by product.
  const isCollection = lists.length > 1 && lists.length === Object.keys(value).length && 2 * largest <= size(value);
  const read = lists.filter((list) => list === best || (isCollection && !list.isList) || continues(list));
  const chosen = new Set(read);
  const bulk = lists.filter((list) => list.isList || chosen.has(list));
  if (!isCollection && 2 * size(bulk.map(({ records }) => records)) <= size(value)) return alone;
  return {
    records: read.flatMap(({ key, isList, records }) =>
      isList && read.length > 1
        ? records.map((record) => (isPlainObject(record) ? { list: key, ...record } : record))
        : records,
    ),
    joined: read.length > 1 ? read.filter(({ isList }) => isList).map(({ key }) => key) : best.joined,
    leftOut: lists.flatMap((list) => [
      ...(chosen.has(list) || proseColumns(sampleColumns(list.records)).length === 0 ? [] : [list.key]),
      ...list.leftOut.map((path) => `${list.key}.${path}`),
    ]),
  };
}

export async function* readJson(
  pieces: AsyncIterable<string>,
  name: string,
  reporter: Reporter,
): AsyncGenerator<Row[]> {
  const text = (await readWhole(pieces, name)).join("");
  let document: unknown;
  try {
    document = parseJson(text);
  } catch (error) {
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const where = position ? ` at line ${text.slice(0, +position).split("\n").length}` : "";
    throw new InputError(`${name} is not valid JSON${where}. Mend it, or export it again.`);
  }
  checkNesting(document, () => name);
  const { records, leftOut, joined = [] } = recordsOf(document);
  if (joined.length > 1) reporter.note(`reading the lists ${listNames(joined)}`);
  if (leftOut.length > 0)
    reporter.note(
      `did not read ${listNames(leftOut)} beside the main list; to read one, save it as a file of its own`,
      true,
    );
  yield records.flatMap((value, i) => toRows(value, i + 1, name, reporter));
}
