import { InputError } from "../errors.ts";
import { linesOf, readWhole } from "./bytes.ts";
import { isTextName } from "./columns.ts";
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

/** The records of a document: itself if it is a list, else its bulkiest list, as in `{"feed": {"entry": [...]}}`. */
function recordsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (
    !isPlainObject(value) ||
    Object.entries(value).some(([key, inner]) => typeof inner === "string" && key !== "message" && isTextName(key))
  )
    return [value];
  const lists = Object.values(value)
    .filter((inner) => typeof inner === "object" && inner !== null)
    .map(recordsOf);
  const size = (list: unknown): number => JSON.stringify(list).length;
  const best = lists.sort((a, b) => size(b) - size(a))[0];
  if (best && 2 * size(best) > size(value)) return best;
  return lists.length > 1 && lists.length === Object.keys(value).length ? lists.flat() : [value];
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
  yield recordsOf(document).flatMap((value, i) => toRows(value, i + 1, name, reporter));
}
