import { execSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, afterEach, expect, test } from "vitest";
import { mine } from "../../src/index.ts";
import { listen } from "../../src/server/listen.ts";
import { EXAMPLE, readCsv, scratch } from "../helpers.ts";

const file = scratch();
const hostile = "The strap is flimsy </script><img src=x onerror=\"document.title='run'\"> and cheap.";
const reviews = [...readCsv(EXAMPLE), { review: hostile, product: "<i>Odd</i>", date: "2026-06-01", rating: "1" }];
const { aspects } = await mine(
  reviews.map(({ review, ...fields }) => ({ text: review, fields })),
  { out: file("out") },
);
const report = pathToFileURL(file("out/report.html")).href;

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
});
afterAll(() => browser.close());
const trouble = [];
afterEach(() => expect(trouble.splice(0)).toEqual([]));

async function open(url, width = 1100) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
  await page.goto(url);
  return page;
}

test("a count opens its sentences, by keyboard too", async () => {
  const page = await open(report);
  await page.locator(".bar.negative", { hasText: "app" }).first().focus();
  await page.keyboard.press("Enter");
  expect(await page.locator("dialog li").count()).toBe(aspects.find(({ aspect }) => aspect === "app").negative);
  expect(await page.locator("dialog li mark.target").first().textContent()).toBe("app");
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
});

test("a filter changes the counts and their sentences", async () => {
  const page = await open(report);
  await page.getByRole("combobox", { name: "product" }).selectOption("Wren Mini");
  await page.locator(".bar.negative").first().click();
  const details = await page.locator("dialog li small").allTextContents();
  expect(details.length).toBeGreaterThan(1);
  for (const line of details) expect(line).toContain("Wren Mini");
});

test("search finds a review, whose markup stays text", async () => {
  const page = await open(report);
  await page.getByRole("searchbox").fill("onerror");
  expect(await page.locator("li p").first().textContent()).toBe(hostile);
  expect([await page.locator("img, i").count(), await page.title()]).toEqual([0, "Doxa report"]);
});

test("the report fits a phone", async () => {
  const page = await open(report, 375);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
});

test("the server's page analyses a pasted text", async () => {
  const server = await listen({ port: 0, host: "127.0.0.1", threads: 1 });
  const page = await open(server.url);
  await page.getByRole("textbox").fill(hostile);
  await page.getByRole("button").click();
  expect(await page.locator("li mark.target").first().textContent()).toBe("strap");
  await page.close();
  await server.stop();
});
