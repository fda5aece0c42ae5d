import { z } from "@hono/zod-openapi";
import { LANGUAGE_CODES } from "../lang/index.ts";
import { POLARITIES } from "../text/record.ts";

const Span = z.array(z.int()).length(2).describe("[start, end) in UTF-16 units of the text");
const Key = z.union([z.string(), z.number()]);
const Held = { holder: Span.nullable(), holderText: z.string().nullable(), speaker: z.string().nullable() };

const InputRecord = z.object({
  id: Key.optional(),
  doc: Key.nullish().describe("Consecutive records that share it are one document"),
  text: z.string(),
  fields: z.record(z.string(), z.unknown()).optional().describe("Passed through, with any other keys"),
});

const Settings = {
  lang: z.enum(LANGUAGE_CODES).optional().describe("By default it is detected for each record"),
  sentences: z.boolean().optional().describe("Also list each sentence, and whether it is opinionated"),
};

export const One = InputRecord.extend(Settings).loose().openapi("Text");
export const Batch = z
  .object({ records: z.array(z.union([z.string(), InputRecord.loose()])), ...Settings })
  .openapi("Batch");

export const Result = z
  .object({
    ...InputRecord.shape,
    lang: z.string(),
    opinionated: z.boolean(),
    opinions: z.array(
      z.object({
        target: Span.nullable(),
        targetText: z.string().nullable(),
        expression: Span.nullable(),
        expressionText: z.string().nullable(),
        ...Held,
        polarity: z.enum(POLARITIES).nullable(),
        confidence: z.number(),
        sentence: Span,
      }),
    ),
    statements: z.array(z.object({ ...Held, cue: Span.nullable(), content: Span.nullable() })),
    sentences: z.array(z.object({ span: Span, opinionated: z.boolean() })).optional(),
  })
  .openapi("Record");

export const Results = z.object({ records: z.array(Result) }).openapi("Records");
export const Failure = z.object({ error: z.string() }).openapi("Failure");
export const Health = z.object({ status: z.literal("ok"), version: z.string() });
