import { type Counts, wilson } from "../data.ts";
import { type Child, h, number, POLARITY_NAMES } from "./dom.ts";
import { describe, openSentences } from "./sentences.ts";
import { countsBy, data, type Slice, total } from "./view.ts";

const BARS = 10;

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function countButton(slice: Slice, count: number): Child {
  return count === 0
    ? "0"
    : h(
        "button",
        { class: "count", "aria-label": `${number(count)}: ${describe(slice)}`, onclick: () => openSentences(slice) },
        number(count),
      );
}

/** The aspects with the most opinions of one polarity. */
export function bars(slice: Slice, polarity: number): HTMLElement {
  const rows = [...countsBy(slice, 0)]
    .filter(([, counts]) => counts[polarity] > 0)
    .sort((a, b) => b[1][polarity] - a[1][polarity])
    .slice(0, BARS);
  const items = rows.map(([aspect, counts]) =>
    h(
      "button",
      { class: `bar ${POLARITY_NAMES[polarity]}`, onclick: () => openSentences({ ...slice, aspect, polarity }) },
      h("span", { class: "name" }, data.aspects[aspect].name),
      h("span", { class: "track" }, h("span", { style: `width:${percent(counts[polarity] / rows[0][1][polarity])}` })),
      h("span", { class: "value" }, number(counts[polarity]), h("small", {}, ` of ${number(total(counts))}`)),
    ),
  );
  return h("div", {}, ...items, rows.length === 0 && h("p", { class: "note" }, "None."));
}

/** The positive share as a dot, on its 95% interval. */
function interval([positive, negative]: Counts): HTMLElement {
  if (positive + negative === 0) return h("span");
  const [low, high] = wilson(positive, positive + negative);
  const share = positive / (positive + negative);
  const track = h(
    "span",
    { class: "interval" },
    h("span", { style: `left:${percent(low)};width:${percent(high - low)}` }),
    h("b", { style: `left:${percent(share)}` }),
  );
  return h(
    "span",
    { class: "share" },
    track,
    h("span", {}, percent(share), h("small", {}, ` ${Math.round(100 * low)}–${percent(high)}`)),
  );
}

export interface CountRow {
  names: Child[];
  slice: Slice;
  counts: Counts;
  extras?: string[];
}

/** A table of counts that grows on request. */
export function countTable(names: string[], rows: CountRow[], extras: string[] = []): HTMLElement {
  const heads = [
    ...names.map((name) => h("th", { class: "left" }, name)),
    ...["Opinions", "Positive", "Negative"].map((name) => h("th", {}, name)),
  ];
  const body = h("tbody");
  const more = h("button", { class: "plain", onclick: () => show(rows.length) }, `Show all ${number(rows.length)}`);
  const show = (limit: number): void => {
    for (const { names: cells, slice, counts, extras: values = [] } of rows.slice(
      body.children.length,
      Math.min(limit, body.children.length + 300),
    )) {
      const buttons = [undefined, 0, 1].map((polarity) =>
        h("td", {}, countButton({ ...slice, polarity }, total(counts, polarity))),
      );
      body.append(
        h(
          "tr",
          {},
          ...cells.map((cell) => h("td", { class: "left" }, cell)),
          ...buttons,
          h("td", {}, interval(counts)),
          ...values.map((value) => h("td", { class: "wide" }, value)),
        ),
      );
    }
    more.hidden = body.children.length === rows.length;
    if (rows.length - body.children.length > 300) more.textContent = "Show more";
  };
  show(12);
  const head = h(
    "tr",
    {},
    ...heads,
    h("th", {}, "Positive share"),
    ...extras.map((name) => h("th", { class: "wide" }, name)),
  );
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, head), body), more);
}

/** The negative share in each period, with its interval. */
export function trend(slice: Slice, width: number): HTMLElement {
  const [height, left, right, top, bottom] = [230, 42, 30, 12, 28];
  const points = [...countsBy(slice, 2)]
    .filter(([period, [positive, negative]]) => period >= 0 && positive + negative > 0)
    .sort((a, b) => a[0] - b[0]);
  if (points.length === 0) return h("p", { class: "note" }, "No dated opinions.");
  const [first, last] = [points[0][0], points[points.length - 1][0]];
  const ceiling = Math.min(
    1,
    Math.max(
      0.2,
      Math.ceil(
        5 * Math.max(...points.map(([, [positive, negative]]) => (negative + 1) / (positive + negative + 2))) + 0.5,
      ) / 5,
    ),
  );
  const x = (period: number): number =>
    left + (width - left - right) * (last > first ? (period - first) / (last - first) : 0.5);
  const y = (share: number): number => top + (height - top - bottom) * (1 - Math.min(1, share / ceiling));
  const grid = [0, 0.5, 1].flatMap((part) => [
    h("line", { class: "grid", x1: left, x2: width - right, y1: y(part * ceiling), y2: y(part * ceiling) }),
    h("text", { x: left - 8, y: y(part * ceiling) + 4, "text-anchor": "end" }, percent(part * ceiling)),
  ]);
  const every = Math.ceil(((last - first + 1) * 90) / width);
  const labels = data.periods.flatMap((name, period) =>
    period >= first && period <= last && (period - first) % every === 0
      ? h("text", { x: x(period), y: height - 6, "text-anchor": "middle" }, name)
      : [],
  );
  const line = points
    .map(
      ([period, [positive, negative]], i) =>
        `${i === 0 ? "M" : "L"}${x(period)},${y(negative / (positive + negative))}`,
    )
    .join("");
  const dots = points.map(([period, [positive, negative]]) => {
    const [low, high] = wilson(negative, positive + negative);
    const label = `${data.periods[period]}: ${number(negative)} negative of ${number(positive + negative)}`;
    const open = (): void =>
      openSentences({ ...slice, periods: [period, period], polarity: negative > 0 ? 1 : undefined });
    const onkeydown = (event: Event): void => {
      if (!["Enter", " "].includes((event as KeyboardEvent).key)) return;
      event.preventDefault();
      open();
    };
    return h(
      "g",
      { tabindex: 0, role: "button", "aria-label": label, onclick: open, onkeydown },
      h("title", {}, label),
      h("line", { class: "range", x1: x(period), x2: x(period), y1: y(low), y2: y(high) }),
      h("circle", { cx: x(period), cy: y(negative / (positive + negative)), r: 4.5 }),
    );
  });
  return h(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, class: "trend" },
    ...grid,
    ...labels,
    h("path", { d: line }),
    ...dots,
  );
}
