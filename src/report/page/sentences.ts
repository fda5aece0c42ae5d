import { h, legend, markedSentence, number, POLARITY_NAMES } from "./dom.ts";
import { countsBy, data, holds, type Slice, total } from "./view.ts";

const PAGE = 20;
let lowerCased: string[] | undefined;

function countOf(slice: Slice): number {
  if (slice.holder === undefined)
    return total([...countsBy(slice, 0).values()].map((counts) => total(counts, slice.polarity)));
  const rows = data.holders.filter(
    ([holder, aspect]) => holder === slice.holder && (slice.aspect ?? aspect) === aspect,
  );
  return total(rows.map(([, , ...counts]) => total(counts, slice.polarity)));
}

export function describe({ aspect = -1, polarity = -1, group = -1, periods, holder }: Slice): string {
  const range = periods && [...new Set(periods)].map((period) => data.periods[period]).join(" to ");
  return (
    [holder, data.aspects[aspect]?.name, POLARITY_NAMES[polarity], data.groups[group], range]
      .filter(Boolean)
      .join(" · ") || "All aspects"
  );
}

/** The sentences behind a count, or those of them that hold `query`. */
export function sentenceList(slice: Slice, query = ""): HTMLElement {
  const wanted = query.trim().toLowerCase();
  if (wanted)
    lowerCased ??= data.samples.map((sample) =>
      `${sample[4]} ${sample[6]} ${data.aspects[sample[0]].name}`.toLowerCase(),
    );
  const inSlice = [...data.samples.keys()].filter((i) => {
    const [aspect, polarity, group, period, , , holder] = data.samples[i];
    return (
      holds(slice, aspect, group, period) &&
      (slice.polarity ?? polarity) === polarity &&
      (slice.holder ?? holder) === holder
    );
  });
  const found = wanted ? inSlice.filter((i) => lowerCased?.[i].includes(wanted)) : inSlice;
  const all = countOf(slice);
  const scope =
    inSlice.length < all
      ? `a sample of ${number(inSlice.length)} of the ${number(all)} opinions (opinions.csv has them all)`
      : `all ${number(all)} ${all === 1 ? "opinion" : "opinions"}`;
  const list = h("ul", { class: "sentences" });
  const more = h("button", { class: "plain", onclick: () => showMore() }, "Show more");
  const showMore = (): void => {
    for (const i of found.slice(list.children.length, list.children.length + PAGE)) {
      const [aspect, polarity, group, period, sentence, marks, holder, id] = data.samples[i];
      list.append(
        markedSentence(sentence, marks, polarity, [
          data.aspects[aspect].name,
          holder && `held by ${holder}`,
          data.groups[group],
          data.periods[period],
          `record ${id}`,
        ]),
      );
    }
    more.hidden = list.children.length === found.length;
  };
  showMore();
  return h(
    "div",
    {},
    h(
      "p",
      { class: "note", role: "status" },
      wanted ? `${number(found.length)} found in ${scope}.` : `Showing ${scope}.`,
    ),
    legend(),
    list,
    more,
  );
}

export function openSentences(slice: Slice): void {
  const close = h("button", { class: "plain", onclick: () => dialog.close() }, "Close");
  const dialog = h(
    "dialog",
    { "aria-label": describe(slice) },
    h("div", {}, h("header", {}, h("h2", {}, describe(slice)), close), sentenceList(slice)),
  ) as HTMLDialogElement;
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}
