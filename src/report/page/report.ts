import { bars, type CountRow, countTable, trend } from "./charts.ts";
import { type Child, h, number } from "./dom.ts";
import { sentenceList } from "./sentences.ts";
import { countsBy, data, type Slice, total } from "./view.ts";

const filter: Slice = {};
let query = "";

function section(title: string, note: string, ...content: Child[]): HTMLElement {
  return h("section", {}, h("h2", {}, title), note !== "" && h("p", { class: "note" }, note), ...content);
}

function aspectSection(): HTMLElement {
  const isWhole = filter.group === undefined && !filter.periods;
  const extras = !isWhole
    ? []
    : data.aspects.some(({ rating }) => rating !== null)
      ? ["Texts", "Mean rating"]
      : ["Texts"];
  const rows = [...countsBy(filter, 0)]
    .sort((a, b) => total(b[1]) - total(a[1]))
    .map(([aspect, counts]): CountRow => {
      const { name, targets, reviews, rating } = data.aspects[aspect];
      const others = targets.filter((target) => target !== name);
      const label = h(
        "span",
        {},
        name,
        others.length > 0 &&
          h("small", { class: "wide" }, ` ${others.slice(0, 4).join(", ")}${others.length > 4 ? ", …" : ""}`),
      );
      return {
        names: [label],
        slice: { ...filter, aspect },
        counts,
        extras: [number(reviews), rating?.toFixed(2) ?? ""].slice(0, extras.length),
      };
    });
  const scope =
    data.aspectCount > data.aspects.length
      ? ` This page covers the top ${data.aspects.length} aspects of ${number(data.aspectCount)}; aspects.csv has them all.`
      : "";
  return section(
    "Aspects",
    `The line through each share is its 95% interval: the longer it is, the fewer opinions it rests on.${scope}`,
    countTable(["Aspect"], rows, extras),
  );
}

function holderSection(about: string): HTMLElement {
  const rows = data.holders
    .filter(([, aspect]) => (filter.aspect ?? aspect) === aspect)
    .map(
      ([holder, aspect, ...counts]): CountRow => ({
        names: [holder, data.aspects[aspect].name],
        slice: { holder, aspect },
        counts,
      }),
    )
    .sort((a, b) => total(b.counts) - total(a.counts));
  return section(
    `Who thinks what${about}`,
    "Views that the writers report others to hold, over all the data. holders.csv has every row.",
    countTable(["Holder", "Aspect"], rows),
  );
}

const main = h("main");

function render(): void {
  const about = filter.aspect === undefined ? "" : `: ${data.aspects[filter.aspect].name}`;
  const groups = [...countsBy(filter, 1)]
    .sort((a, b) => a[0] - b[0])
    .map(([group, counts]): CountRow => ({ names: [data.groups[group]], slice: { ...filter, group }, counts }));
  const sections: Child[] = query.trim()
    ? [section("Sentences", "", sentenceList(filter, query))]
    : [
        h(
          "div",
          { class: "pair" },
          section("Most praised", "", bars(filter, 0)),
          section("Most criticised", "", bars(filter, 1)),
        ),
        aspectSection(),
        data.groups.length > 0 &&
          section(
            `By ${data.by}${about}`,
            about ? "" : "Choose an aspect above to compare on it alone.",
            countTable([data.by], groups),
          ),
        data.periods.length > 1 &&
          section(
            `Is it getting worse${about ? `${about}?` : "?"}`,
            "The share of opinions that are negative, with its 95% interval.",
            trend(filter, Math.min(1000, window.innerWidth - 60)),
          ),
        data.holders.length > 0 && holderSection(about),
      ];
  main.replaceChildren(...sections.filter((one) => one !== false && one !== undefined));
}

function chooser(label: string, names: string[], none: string, choose: (index: number | undefined) => void): Child {
  const onchange = (event: Event): void => {
    const index = (event.target as HTMLSelectElement).selectedIndex;
    choose(index === 0 ? undefined : index - 1);
    render();
  };
  return (
    names.length > 1 &&
    h("label", {}, label, h("select", { onchange }, ...[none, ...names].map((name) => h("option", {}, name))))
  );
}

const range: (number | undefined)[] = [];
const choosePeriod = (end: number) => (index: number | undefined) => {
  range[end] = index;
  filter.periods = range.some((period) => period !== undefined)
    ? [range[0] ?? 0, range[1] ?? data.periods.length - 1]
    : undefined;
};
const oninput = (event: Event): void => {
  query = (event.target as HTMLInputElement).value;
  render();
};

if (data.title) document.title = `${data.title}: Doxa report`;
document.body.append(
  h(
    "header",
    {},
    h("h1", {}, "What people think"),
    h(
      "p",
      { class: "note" },
      `${[data.title, ...data.facts].filter(Boolean).join(" · ")}. Select any count to read its sentences.`,
    ),
  ),
  h(
    "div",
    { class: "filters", role: "search" },
    h(
      "label",
      { class: "grow" },
      "Search",
      h("input", { type: "search", placeholder: "Words in a sentence", oninput }),
    ),
    chooser(
      "Aspect",
      data.aspects.map(({ name }) => name),
      "All",
      (aspect) => Object.assign(filter, { aspect }),
    ),
    chooser(data.by, data.groups, "All", (group) => Object.assign(filter, { group })),
    chooser("From", data.periods, "Start", choosePeriod(0)),
    chooser("To", data.periods, "End", choosePeriod(1)),
  ),
  main,
  h(
    "footer",
    { class: "note" },
    "Made by Doxa. Opinions are found automatically, and some will be wrong: read the sentences before you rely on a count.",
  ),
);
render();
