import { cellText } from "./rows.ts";

/** Makes Excel read the file as UTF-8. */
export const BYTE_ORDER_MARK = "\ufeff";

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NUMBER = /^[+-]?\d+(?:[.,]\d+)?$/;
const NEEDS_CARE = /[",\n\r;\t]|^[\s=+\-@＝＋－＠]/;

/** A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvCell(value: unknown): string {
  if (typeof value === "number") return String(value);
  const text = cellText(value);
  if (!NEEDS_CARE.test(text)) return text;
  return `"${FORMULA.test(text) && !NUMBER.test(text) ? "'" : ""}${text.includes('"') ? text.replaceAll('"', '""') : text}"`;
}

/** Undoes the apostrophe of `csvCell`. */
export function unguarded(text: string): string {
  return text[0] === "'" && FORMULA.test(text.slice(1)) ? text.slice(1) : text;
}

export function csvLine(cells: unknown[]): string {
  return `${cells.map(csvCell).join(",")}\r\n`;
}

export function csvFile(header: string[], rows: unknown[][]): string {
  return BYTE_ORDER_MARK + csvLine(header) + rows.map(csvLine).join("");
}
