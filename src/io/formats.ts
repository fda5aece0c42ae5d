import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { isHardWrapped } from "../text/wrapping.ts";
import { decode, linesOf, peek, readBytes, readWhole, STANDARD_INPUT } from "./bytes.ts";
import { isJsonLines, readJson, readJsonLines } from "./json-reader.ts";
import type { Reporter, Row } from "./rows.ts";

export interface FormatOptions {
  encoding?: string;
  /** Columns that the user named, which imply a table. */
  text?: string[];
  /** The file is one article rather than a record a line. */
  isArticle?: boolean;
  /** A row may be shorter than the header, as when typed by hand. */
  mayOmitCells?: boolean;
  /** The file holds labels, so the formats of public data sets are looked for too. */
  isGold?: boolean;
}

export function extensionOf(path: string): string {
  return /\.(\w+?)(?:\.gz)?$/i.exec(path)?.[1].toLowerCase() ?? "";
}

export function displayName(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

/** A file's rows, in batches, whatever its format. Readers are loaded on demand, to start quickly. */
export async function* readRows(path: string, options: FormatOptions, reporter: Reporter): AsyncGenerator<Row[]> {
  const source = readBytes(path);
  try {
    yield* rowsOf(source, path, options, reporter);
  } finally {
    // A reader that refuses the file, or is stopped early, leaves it open.
    await source.return(undefined);
  }
}

async function* rowsOf(
  source: AsyncIterable<Buffer>,
  path: string,
  options: FormatOptions,
  reporter: Reporter,
): AsyncGenerator<Row[]> {
  const name = displayName(path);
  const extension = extensionOf(path);
  const [first, bytes] = await peek(source);
  const magic = first?.toString("latin1", 0, 4);
  const whole = async (): Promise<Buffer> => Buffer.concat(await readWhole(bytes, name));
  if (magic === "PK\x03\x04")
    return yield* (await import("./xlsx-reader.ts")).readXlsx(await whole(), name, reporter, options.text);
  if (magic === "PAR1") return yield* (await import("./parquet-reader.ts")).readParquet(await whole(), name);
  if (magic === "\xd0\xcf\x11\xe0")
    throw new InputError(`${name} is an old or password-protected Office file. Save it as plain XLSX or CSV.`);

  const [head, text] = await peek(
    decode(
      bytes,
      name,
      (guess) => reporter.note(`reading it as ${guess}; if the text looks garbled, set --encoding`, true),
      options.encoding,
      extension === "json" || magic?.[0] === "[" ? LIMITS.wholeFile : LIMITS.row,
    ),
  );
  if (head === undefined) return;
  const article = async (): Promise<Row[]> => [
    { line: 1, values: { text: (await readWhole(text, name)).join("").trimEnd() } },
  ];
  if (options.isArticle) return yield await article();
  const isTable = extension === "csv" || extension === "tsv";
  if (
    (/^(?:jsonl|ndjson)$/.test(extension) && !/^\s*\[\s*\{/.test(head)) ||
    (!isTable && isJsonLines(head)) ||
    (path === STANDARD_INPUT && /^\{".*"text".*\}\s*$/.test(head))
  ) {
    return yield* readJsonLines(text, name, reporter);
  }
  if (extension === "json" || (!isTable && /^\s*(?:\{\s*"|\[\s*[{"])/.test(head)))
    return yield* readJson(text, name, reporter);
  const gold = options.isGold && !isTable ? (await import("./gold-formats.ts")).goldReaderFor(head) : undefined;
  if (gold) return yield gold((await readWhole(text, name)).join(""), name);
  if (isTable || options.text || /^[^\n.!?]*[\t,;|][^\n.!?]*\n/m.test(head.slice(0, 2000))) {
    const { readCsv, startsWithHeader } = await import("./csv-reader.ts");
    if (isTable || startsWithHeader(head, options.text?.filter((column) => column !== "text") ?? []))
      return yield* readCsv(text, head, name, reporter, options);
  }
  if (isHardWrapped(head)) {
    reporter.note(
      "reading it as one article, as its lines break in mid-sentence; for a record a line, rename it to .csv",
      true,
    );
    return yield await article();
  }
  for await (const lines of linesOf(text)) yield lines.map(([line, words]) => ({ line, values: { text: words } }));
}
