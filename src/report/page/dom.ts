export type Child = Node | string | false | undefined;

const SVG_TAGS = /^(?:svg|g|path|circle|line|text|rect|title)$/;

/** Strings become text nodes, never markup. Attributes named "on..." are listeners. */
export function h(
  tag: string,
  attributes: Record<string, string | number | boolean | ((event: Event) => void)> = {},
  ...children: Child[]
): HTMLElement {
  const element = SVG_TAGS.test(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element as HTMLElement;
}

export function number(count: number): string {
  return count.toLocaleString("en");
}

export const POLARITY_NAMES = ["positive", "negative", "neutral", "unrated"];
const SIGNS = ["+", "−", "○", "?"];
const ROLES = ["target", "expression", "holder"];

/** A sentence with its spans marked. `marks` holds the start and end of the target, expression and holder; -1 for none. */
export function markedSentence(sentence: string, marks: number[], polarity: number, details: string[]): HTMLElement {
  const cuts = [...new Set([0, sentence.length, ...marks.filter((offset) => offset >= 0)])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, i) => {
    const role = ROLES.find((_, r) => marks[2 * r] >= 0 && marks[2 * r] <= cuts[i] && end <= marks[2 * r + 1]);
    const words = sentence.slice(cuts[i], end);
    return role ? h("mark", { class: role, title: role }, words) : words;
  });
  return h(
    "li",
    { class: POLARITY_NAMES[polarity] },
    h("span", { class: "sign", role: "img", "aria-label": POLARITY_NAMES[polarity] }, SIGNS[polarity]),
    h(
      "div",
      {},
      h("p", { lang: /\p{sc=Han}/u.test(sentence) ? "zh" : "en" }, ...pieces),
      h("small", {}, details.filter(Boolean).join(" · ")),
    ),
  );
}

export function legend(): HTMLElement {
  return h("p", { class: "note" }, ...ROLES.flatMap((role) => [h("mark", { class: role }, role), " "]));
}
