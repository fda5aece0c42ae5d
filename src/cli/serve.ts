import { listen, type ServeOptions } from "../server/listen.ts";
import { messenger, type SharedOptions } from "./terminal.ts";

export async function run(options: SharedOptions & ServeOptions): Promise<void> {
  const { url, stop } = await listen(options);
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  messenger(options)(`Doxa is listening on ${url}`, options.port === 0);
  await stopped;
  await stop();
}
