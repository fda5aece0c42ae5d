import { isAscii, isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { createGunzip } from "node:zlib";
import { InputError, UsageError } from "../errors.ts";
import { formatCount, LIMITS } from "../limits.ts";

export const STANDARD_INPUT = "-";
const CHUNK_BYTES = 1 << 19;

/** The first item of a stream, and the stream as it was. */
export async function peek<T>(stream: AsyncIterable<T>): Promise<[T | undefined, AsyncIterable<T>]> {
  const iterator = stream[Symbol.asyncIterator]();
  const first = await iterator.next();
  async function* whole(): AsyncGenerator<T> {
    if (!first.done) yield first.value;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [first.value, whole()];
}

/** A file's bytes, unzipped if they are gzipped. */
export async function* readBytes(path: string): AsyncGenerator<Buffer> {
  const file = path === STANDARD_INPUT ? undefined : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  try {
    const [head, bytes] = await peek<Buffer>(file ?? process.stdin);
    yield* head?.[0] === 0x1f && head[1] === 0x8b
      ? pipeline(Readable.from(bytes, { objectMode: false }), createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
      : bytes;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new InputError(`${path} does not exist. Check the name and the folder.`);
    throw new InputError(
      code?.startsWith("Z_")
        ? `${path} is a damaged gzip file (${message}). Copy or compress it again.`
        : `${path} cannot be read: ${message}.`,
    );
  } finally {
    file?.destroy();
  }
}

export async function readWhole<T extends Buffer | string>(chunks: AsyncIterable<T>, name: string): Promise<T[]> {
  const parts: T[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.wholeFile)
      throw new InputError(
        `${name} is over the limit of ${formatCount(LIMITS.wholeFile)} bytes for its format. Split it, or save it as JSON Lines or CSV.`,
      );
    parts.push(chunk);
  }
  return parts;
}

const ENCODINGS = /^(?:UTF-8|UTF-16[LB]E|GB18030|Big5|windows-1252|ISO-8859-1)$/;

async function detectEncoding(chunk: Buffer): Promise<string> {
  const lines = chunk.subarray(0, chunk.lastIndexOf(10) + 1 || chunk.length);
  if (!chunk.includes(0) && !isAscii(lines) && isUtf8(lines)) return "utf8";
  const { analyse } = await import("chardet");
  const start = chunk.includes(0)
    ? 0
    : chunk.lastIndexOf(
        10,
        chunk.findIndex((byte) => byte > 127),
      ) + 1;
  const name = analyse(chunk.subarray(start, start + 30_000)).find((match) => ENCODINGS.test(match.name))?.name;
  return name && name !== "ISO-8859-1" ? name : "windows-1252";
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

async function decoderFor(encoding: string): Promise<Decoder> {
  if (/^utf-?8$/i.test(encoding)) return new StringDecoder("utf8");
  const iconv = (await import("iconv-lite")).default;
  if (iconv.encodingExists(encoding)) return iconv.getDecoder(encoding);
  throw new UsageError(`Unknown encoding "${encoding}". Try utf-8, utf-16le, gb18030, big5 or windows-1252.`);
}

/** Text in pieces that end at line ends. The encoding is settled by the first bytes that are not ASCII. */
export async function* decode(
  bytes: AsyncIterable<Buffer>,
  name: string,
  onGuess: (encoding: string) => void,
  encoding?: string,
  longestLine: number = LIMITS.row,
): AsyncGenerator<string> {
  let decoder = encoding === undefined ? undefined : await decoderFor(encoding);
  let rest = "";
  let isFirst = true;
  for await (const chunk of bytes) {
    const guess = !decoder && (!isAscii(chunk) || chunk.includes(0)) ? await detectEncoding(chunk) : undefined;
    if (guess) decoder = await decoderFor(guess);
    let text = decoder ? decoder.write(chunk) : chunk.toString("latin1");
    if (isFirst) {
      text = text.replace(/^\ufeff+/, "");
      const sample = text.slice(0, 4000);
      if (
        (sample.match(/[^\P{Cc}\s\x7f-\x9f]|\p{Cn}|\p{Co}/gu)?.length ?? 0) > 2 + sample.length / 40 ||
        sample.startsWith("%PDF")
      ) {
        throw new InputError(`${name} is a binary file, not text. Save it as CSV, XLSX, JSON, Parquet or plain text.`);
      }
      isFirst = false;
    }
    if (guess && !/^utf/i.test(guess)) onGuess(guess);
    // Old Macs end lines with a carriage return alone.
    if (!text.includes("\n")) text = text.replace(/\r(?!$)/g, "\n");
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) yield rest + text.slice(0, end);
    rest = end > 0 ? text.slice(end) : rest + text;
    if (rest.length > longestLine) {
      throw new InputError(
        `${name} has a line over the limit of ${formatCount(longestLine)} characters. Put each review or article on a line of its own.`,
      );
    }
  }
  rest += decoder?.end() ?? "";
  if (rest) yield `${rest}\n`;
}

/** Each piece's lines that are not blank, with their numbers. */
export async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<[line: number, text: string][]> {
  let line = 0;
  for await (const piece of pieces) {
    const lines = piece.split("\n");
    yield lines
      .map((text): [number, string] => [++line, text.endsWith("\r") ? text.slice(0, -1) : text])
      .filter(([, text]) => /\S/.test(text));
  }
}
