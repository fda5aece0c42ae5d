import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { InputError, UsageError } from "../errors.ts";
import { type EngineOptions, engineFor } from "../jobs/engine.ts";
import { Threads, threadCount } from "../jobs/threads.ts";
import { type AppOptions, createApp, LOOPBACK } from "./app.ts";

export interface ServeOptions extends EngineOptions, Pick<AppOptions, "maxRequests"> {
  port: number;
  host: string;
  threads?: number;
}

/** A client that never finishes its request must not keep the server from stopping. */
const STOP_WAIT_MS = 30_000;

/** `stop` takes no new requests, and resolves once the running ones are answered. */
export async function listen(options: ServeOptions): Promise<{ url: string; stop: () => Promise<void> }> {
  const { port, host, model, lang, method, minWords, maxRequests } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535)
    throw new UsageError("--port takes a whole number from 0 to 65535.");
  if (host.trim() === "") throw new UsageError("--host takes an address, such as 127.0.0.1.");
  const engine = { model, lang, method, minWords };
  const threads = new Threads(threadCount(options.threads));
  // A damaged model is refused now, rather than at some later request.
  const { models } = engineFor(engine);
  if (model !== undefined) for (const name of models.ownNames) models.bytes(name);

  const server = createServer();
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new InputError(
      `Cannot listen on ${host}, port ${port} (${(error as NodeJS.ErrnoException).code}). Choose another --port or --host.`,
    );
  }
  const bound = server.address() as AddressInfo;
  const authority = `${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`;
  server.on(
    "request",
    getRequestListener(createApp({ engine, threads, maxRequests, isLoopback: LOOPBACK.test(authority) }).fetch, {
      overrideGlobalObjects: false,
    }),
  );
  const stop = async (): Promise<void> => {
    const began = Date.now();
    const sweep = setInterval(
      () => (Date.now() - began < STOP_WAIT_MS ? server.closeIdleConnections() : server.closeAllConnections()),
      50,
    );
    server.prependListener("request", (_, response) => response.setHeader("Connection", "close"));
    await new Promise((resolve) => server.close(resolve));
    clearInterval(sweep);
    await threads.close();
  };
  return { url: `http://${authority}`, stop };
}
