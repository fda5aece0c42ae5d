import { request } from "node:http";
import { afterAll, expect, test } from "vitest";
import { extract } from "../src/index.ts";
import { listen } from "../src/server/listen.ts";

const start = (options) => listen({ port: 0, host: "127.0.0.1", threads: 1, ...options });
const server = await start();
afterAll(server.stop);

const post = (path, body, { url } = server, type = "application/json") =>
  fetch(url + path, {
    method: "POST",
    headers: { "content-type": type },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
const heavy = { records: new Array(5000).fill("The room was lovely but the bed was hard.") };

test("a text and a batch get the library's answers", async () => {
  const text = "The screen is great.\n屏幕";
  expect(await (await post("/extract", { text })).json()).toEqual(extract(text));
  const { records } = await (await post("/extract/batch", { records: [text, { id: "b", text: "", sku: 7 }] })).json();
  expect(records).toEqual([extract(text), extract({ id: "b", text: "", fields: { sku: 7 } })]);
  expect(await (await post("/extract/batch", { records: [] })).json()).toEqual({ records: [] });
});

test("it describes itself", async () => {
  expect(Object.keys((await (await fetch(`${server.url}/openapi.json`)).json()).paths)).toEqual([
    "/extract",
    "/extract/batch",
    "/health",
  ]);
  expect((await (await fetch(`${server.url}/health`)).json()).status).toBe("ok");
});

test.each([
  [400, "/extract", "{", /not valid JSON/],
  [400, "/extract", { text: 5 }, /^text: /],
  [413, "/extract", { text: "a".repeat(5_000_001) }, /limit of 5,000,000/],
  [413, "/extract", `{"text":"a","b":${"[".repeat(99)}${"]".repeat(99)}}`, /limit of 64/],
  [413, "/extract/batch", { records: new Array(10_001).fill("") }, /limit of 10,000 records/],
  [415, "/extract", "{}", /Content-Type/, "text/plain"],
])("%i from %s names its cause", async (status, path, body, message, type = undefined) => {
  const response = await post(path, body, server, type);
  expect([response.status, (await response.json()).error]).toEqual([status, expect.stringMatching(message)]);
});

test.each([
  [403, { host: "example.test" }],
  [403, { origin: "http://example.test" }],
  [413, { "content-length": "10000001" }],
])("%i for the headers %j", async (status, headers) => {
  const response = await new Promise((resolve) =>
    request(`${server.url}/extract`, { method: "POST", headers, agent: false }, resolve)
      .on("error", () => {})
      .end(),
  );
  response.destroy();
  expect(response.statusCode).toBe(status);
});

test("a full queue answers 503, and stopping lets the running request finish", async () => {
  const small = await start({ maxRequests: 1 });
  const requests = [0, 1].map(() => post("/extract/batch", heavy, small));
  expect((await Promise.race(requests)).status).toBe(503);
  const stopped = small.stop();
  const answered = (await Promise.all(requests)).find(({ ok }) => ok);
  expect((await answered.json()).records).toHaveLength(5000);
  await stopped;
});
