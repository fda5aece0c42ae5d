import type { AnalysedRecord } from "../../text/record.ts";
import { h, legend, markedSentence, POLARITY_NAMES } from "./dom.ts";

const input = h(
  "textarea",
  { rows: 6, id: "text" },
  "Ana Ruiz tested it. She said the battery life is not good, but the screen is sharp.",
) as HTMLTextAreaElement;
const output = h("div", { role: "status" });

function show(record: AnalysedRecord): void {
  const items = record.opinions.map(({ sentence, target, expression, holder, polarity, confidence, speaker }) => {
    const marks = [target, expression, holder].flatMap((span) =>
      span && span[0] >= sentence[0] && span[1] <= sentence[1] ? span.map((offset) => offset - sentence[0]) : [-1, -1],
    );
    return markedSentence(record.text.slice(...sentence), marks, POLARITY_NAMES.indexOf(polarity ?? "unrated"), [
      polarity ?? "",
      `confidence ${confidence}`,
      speaker ? `held by ${speaker}` : "",
    ]);
  });
  const none = record.lang === "und" ? "This text is neither English nor Chinese." : "No opinions found.";
  const json = h("details", {}, h("summary", {}, "JSON"), h("pre", {}, JSON.stringify(record, null, 2)));
  output.replaceChildren(
    items.length > 0 ? legend() : h("p", {}, none),
    h("ul", { class: "sentences" }, ...items),
    json,
  );
}

async function analyse(): Promise<void> {
  try {
    const response = await fetch("extract", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ text: input.value }),
    });
    const body = await response.json();
    if (!response.ok) throw new Error(body.error);
    show(body);
  } catch (error) {
    output.replaceChildren(h("p", {}, (error as Error).message));
  }
}

document.body.append(
  h(
    "header",
    {},
    h("h1", {}, "Try Doxa"),
    h(
      "p",
      { class: "note" },
      "Programs can use the same API: see ",
      h("a", { href: "openapi.json" }, "openapi.json"),
      ".",
    ),
  ),
  h(
    "main",
    {},
    h(
      "section",
      {},
      h("label", {}, "A review or a piece of news, in English or Chinese", input),
      h("button", { class: "plain", onclick: analyse }, "Find opinions"),
      output,
    ),
  ),
);
