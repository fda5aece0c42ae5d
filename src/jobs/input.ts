import { InputError } from "../errors.ts";
import { ownColumns } from "../io/layout.ts";
import { checkTextLength, Files } from "../io/records.ts";
import { checkNesting, type Values } from "../io/rows.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { type InputRecord, sameDocument } from "../text/record.ts";

/** A text, or a record whose id may be left to be its position, counted from 1. */
export type Text = string | (Omit<InputRecord, "id"> & Partial<Pick<InputRecord, "id">>);

/** One text, any iterable or async iterable of them, or `Files`. */
export type Input = Text | Iterable<Text> | AsyncIterable<Text>;

export function toRecord(item: Text, position: number): InputRecord {
  const { id, doc, text, fields, ...others } =
    typeof item === "string" ? ({ text: item } as InputRecord) : (item ?? {});
  if (typeof text !== "string")
    throw new InputError(`Record ${position} is neither a string nor an object with a "text" string.`);
  checkTextLength(text, `Record ${position}`);
  const columns = { ...ownColumns(others), ...fields };
  checkNesting(columns, () => `Record ${position}`);
  return {
    id: id ?? String(position),
    doc: doc === "" ? undefined : (doc ?? undefined),
    text,
    fields: columns,
  };
}

async function* arrivalsOf(input: Input): AsyncGenerator<InputRecord[]> {
  let position = 0;
  if (input instanceof Files) for await (const batch of input.batches()) yield batch.map(({ record }) => record);
  else if (typeof input === "object" && input && Symbol.asyncIterator in input)
    for await (const item of input) yield [toRecord(item, ++position)];
  else if (typeof input === "object" && input && Symbol.iterator in input) {
    let batch: InputRecord[] = [];
    for (const item of input) {
      if (batch.push(toRecord(item, ++position)) < 1000) continue;
      yield batch;
      batch = [];
    }
    yield batch;
  } else yield [toRecord(input, 1)];
}

/** What a record costs besides its text, so that empty ones fill a batch too. */
const RECORD_WEIGHT = 40;

/** Roughly, in characters. */
function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  let size = 8;
  if (typeof value === "object") for (const key in value) size += sizeOf((value as Values)[key]);
  return size;
}

export function weightOf(record: InputRecord): number {
  return record.text.length + RECORD_WEIGHT;
}

/**
 * Records in batches of about `size` characters, never splitting a document. The cuts depend on the records alone,
 * unless `isEager` also hands over whatever has arrived rather than wait for more.
 */
export async function* batchesOf(input: Input, size: number, isEager: boolean): AsyncGenerator<InputRecord[]> {
  let batch: InputRecord[] = [];
  let weight = 0;
  let documentStart = 0;
  let documentWeight = 0;
  for await (const records of arrivalsOf(input)) {
    for (const record of records) {
      if (batch.length === 0 || !sameDocument(record, batch[batch.length - 1])) {
        if (weight >= size) {
          yield batch;
          [batch, weight] = [[], 0];
        }
        [documentStart, documentWeight] = [batch.length, 0];
      }
      batch.push(record);
      // Other columns cost little time, but a batch must fit in memory.
      weight += weightOf(record) + sizeOf(record.fields) / 8;
      documentWeight += weightOf(record);
      if (documentWeight > LIMITS.document) {
        throw new InputError(
          `The records with the doc "${record.doc}" are over the limit of ${formatCount(LIMITS.document)} characters for one document. Give each article a doc of its own.`,
        );
      }
    }
    const complete = batch.at(-1)?.doc === undefined ? batch.length : documentStart;
    if (!isEager || complete === 0) continue;
    yield batch.splice(0, complete);
    [weight, documentStart] = [batch.length > 0 ? documentWeight : 0, 0];
  }
  if (batch.length > 0) yield batch;
}
