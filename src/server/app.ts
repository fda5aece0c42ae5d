import { OpenAPIHono, type z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { InputError } from "../errors.ts";
import { parseJson } from "../io/json-reader.ts";
import { checkNesting, isPlainObject } from "../io/rows.ts";
import type { EngineOptions } from "../jobs/engine.ts";
import { type Text, toRecord } from "../jobs/input.ts";
import type { Threads } from "../jobs/threads.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { version } from "../paths.ts";
import { htmlPage } from "../report/html.ts";
import type { InputRecord } from "../text/record.ts";
import { Batch, Failure, Health, One, Result, Results } from "./schemas.ts";

export interface AppOptions {
  engine: EngineOptions;
  threads: Threads;
  /** Rejects a foreign `Host` or `Origin`, so that web pages cannot reach the server through the user's browser. */
  isLoopback: boolean;
  /** Requests under way at once, and their bytes, beyond which the answer is 503. */
  maxRequests?: number;
  maxBytes?: number;
}

export const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/i;
const NEWLINE = 10;
const COMMA = 44;

function refuse(status: 400 | 403 | 413 | 415, message: string): never {
  throw new HTTPException(status, { message });
}

async function readBody<Schema extends z.ZodType>(c: Context, schema: Schema): Promise<z.infer<Schema>> {
  if (!/^application\/json\b/i.test(c.req.header("content-type") ?? ""))
    refuse(415, "Send JSON, with Content-Type: application/json.");
  let body: unknown;
  try {
    body = parseJson(new TextDecoder("utf-8", { fatal: true }).decode(await c.req.arrayBuffer()));
  } catch {
    refuse(400, "The body is not valid JSON in UTF-8.");
  }
  checkNesting(body, () => "The body");
  if (isPlainObject(body) && Array.isArray(body.records) && body.records.length > LIMITS.requestRecords) {
    refuse(413, `The batch is over the limit of ${formatCount(LIMITS.requestRecords)} records. Send it in parts.`);
  }
  const parsed = schema.safeParse(body);
  return parsed.success
    ? parsed.data
    : refuse(
        400,
        `${parsed.error.issues[0].path.join(".") || "The body"}: ${parsed.error.issues[0].message}. See /openapi.json.`,
      );
}

function describeRoutes(app: OpenAPIHono): void {
  const json = (
    schema: z.ZodType,
    description: string,
  ): { description: string; content: Record<string, { schema: z.ZodType }> } => ({
    description,
    content: { "application/json": { schema } },
  });
  const failures = {
    400: "Not a valid request",
    403: "A foreign Host or Origin",
    413: "Over a limit",
    415: "Not JSON",
    503: "The queue is full; try again",
  };
  const errors = Object.fromEntries(
    Object.entries(failures).map(([status, description]) => [status, json(Failure, description)]),
  );
  for (const [path, summary, input, output] of [
    ["/extract", "Analyse a text", One, Result],
    ["/extract/batch", "Analyse several, in order", Batch, Results],
  ] as const) {
    app.openAPIRegistry.registerPath({
      method: "post",
      path,
      summary,
      request: { body: { ...json(input, summary), required: true } },
      responses: { 200: json(output, "The analysis"), ...errors },
    });
  }
  app.openAPIRegistry.registerPath({
    method: "get",
    path: "/health",
    summary: "Whether the server is up",
    responses: { 200: json(Health, "It is") },
  });
  app.doc31("/openapi.json", { openapi: "3.1.0", info: { title: "Doxa", version: version() } });
}

export function createApp({
  engine,
  threads,
  isLoopback,
  maxRequests = 512,
  maxBytes = 640_000_000,
}: AppOptions): OpenAPIHono {
  const app = new OpenAPIHono();
  const load = { requests: 0, bytes: 0 };
  const health = { status: "ok", version: version() };

  app.use(async (c, next) => {
    const [host = "", origin] = [c.req.header("host"), c.req.header("origin")];
    if (isLoopback && (!LOOPBACK.test(host) || (origin !== undefined && origin !== `http://${host}`)))
      refuse(403, "This server answers only to its own loopback address.");
    await next();
  });
  app.post("/extract/*", async (c, next) => {
    const bytes = Math.min(LIMITS.requestBody, Number(c.req.header("content-length") ?? LIMITS.requestBody));
    if (load.requests >= maxRequests || load.bytes + bytes > maxBytes)
      return c.json({ error: "The queue is full. Try again shortly." }, 503, { "Retry-After": "1" });
    load.requests++;
    load.bytes += bytes;
    await next().finally(() => {
      load.requests--;
      load.bytes -= bytes;
    });
  });
  app.post(
    "/extract/*",
    bodyLimit({
      maxSize: LIMITS.requestBody,
      onError: () =>
        refuse(413, `The body is over the limit of ${formatCount(LIMITS.requestBody)} bytes. Send it in parts.`),
    }),
  );

  const analyse = async (
    records: InputRecord[],
    { lang = engine.lang, sentences }: { lang?: string; sentences?: boolean },
  ): Promise<Uint8Array> =>
    (await threads.run("extractLines", { records, options: { ...engine, lang, sentences } })).lines;
  const reply = (...parts: Uint8Array[]): Response =>
    new Response(Buffer.concat(parts), { headers: { "content-type": "application/json; charset=utf-8" } });

  app.post("/extract", async (c) => {
    const { lang, sentences, ...record } = await readBody(c, One);
    return reply(await analyse([toRecord(record as Text, 1)], { lang, sentences }));
  });
  app.post("/extract/batch", async (c) => {
    const body = await readBody(c, Batch);
    const records = body.records.map((item, i) => toRecord(item as Text, i + 1));
    // The worker's lines become a list without being parsed: JSON never holds a raw line break.
    const lines = (await analyse(records, body)).subarray(0, -1);
    for (let at = lines.indexOf(NEWLINE); at >= 0; at = lines.indexOf(NEWLINE, at)) lines[at] = COMMA;
    return reply(Buffer.from('{"records":['), lines, Buffer.from("]}"));
  });
  app.get("/health", (c) => c.json(health));
  app.get("/", (c) => c.html(htmlPage("Try Doxa", "playground", null), 200, { "X-Frame-Options": "DENY" }));
  describeRoutes(app);

  app.notFound((c) => c.json({ error: "No such route. See /openapi.json." }, 404));
  // The only input errors left after validation are limits.
  app.onError((error, c) =>
    c.json(
      { error: error.message },
      error instanceof HTTPException ? error.status : error instanceof InputError ? 413 : 500,
    ),
  );
  return app;
}
