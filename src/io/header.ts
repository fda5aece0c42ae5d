import { findColumn, isTextName } from "./columns.ts";
import { cellText, type Reporter, type Values } from "./rows.ts";

export function isBlank(cells: unknown[]): boolean {
  return cells.every((cell) => cellText(cell).trim() === "");
}

export function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

function filled(cells: unknown[]): string[] {
  return cells.map((cell) => cellText(cell).trim()).filter(Boolean);
}

/** Whether a row reads as names rather than data. Survey exports have questions for names, so those pass. */
export function looksLikeHeader(cells: unknown[]): boolean {
  const names = filled(cells);
  const isData = (cell: string): boolean =>
    /^[\d.,/: -]+$|[.!。！，]$/.test(cell) || (cell.split(" ").length > 4 && !/[?？)]$/.test(cell));
  return (
    names.some(isTextName) ||
    (!names.some(isData) &&
      (names.length > 1 || /^\p{sc=Han}{1,3}$|[容本论論见見馈饋]$|^[\w-]+(?: [\w-]+)?$|[?？]$/u.test(names[0] ?? "")))
  );
}

export interface Header {
  names: string[];
  /** How many of the rows given are not data. */
  rows: number;
}

/** Finds the header among a table's first rows that are not blank, below any titles. `wanted` are columns known to be in it. */
export function findHeader(rows: unknown[][], reporter: Pick<Reporter, "note">, wanted: string[] = []): Header {
  const usual = commonest(rows.map((cells) => filled(cells).length));
  const isFullWidth = (cells: unknown[]): boolean => filled(cells).length >= Math.min(usual, Math.max(2, 0.7 * usual));
  const named = rows.slice(0, 12).findIndex((cells) => filled(cells).some(isTextName) && isFullWidth(cells));
  const first = Math.max(0, rows.findIndex(isFullWidth));
  const guess =
    named >= 0 &&
    rows.slice(0, named).every((cells) => filled(cells).length <= Math.max(2, usual - 1)) &&
    (usual > 1 || named === 0 || rows[named].length > 1 || named < 4)
      ? named
      : first;
  const hasWanted = (cells: unknown[]): boolean => wanted.every((column) => findColumn(filled(cells), column));
  const at = wanted.length > 1 && rows.some(hasWanted) ? rows.findIndex(hasWanted) : guess;
  if (at > 0) reporter.note(`took the first ${at === 1 ? "row for a title" : `${at} rows for titles`}`);
  const hasNames = rows.length > 0 && looksLikeHeader(rows[at]);
  if (!hasNames && rows.length > 0) reporter.note("has no header, so its columns are numbered");
  if (hasNames && !filled(rows[at]).some(isTextName) && filled(rows[at]).length < 3)
    reporter.note(`took "${filled(rows[at]).join(", ")}" for the header`);
  // A survey may have codes, then the questions, and in Qualtrics's CSV a row of ids.
  const [codes, questions] = [at, at + 1].map((row) => (rows[row] ?? []).map(cellText));
  const respelled = questions.filter((cell, i) => cell !== codes[i] && findColumn([codes[i] ?? ""], cell));
  const last = hasNames && respelled.length > 1 ? at + 1 : at;
  const hasIds = cellText(rows[last + 1]?.[0]).startsWith('{"ImportId"');
  const keepsCodes =
    wanted.length > 0
      ? wanted.some((column) => findColumn(codes, column) && !findColumn(questions, column))
      : codes.some(isTextName);
  if (last > at) reporter.note("took its first two rows for the header");
  const names: string[] = [];
  for (const [i, cell] of (rows[keepsCodes ? at : last] ?? []).entries()) {
    const name = (hasNames && cellText(cell).trim()) || `column ${i + 1}`;
    names.push(names.includes(name) || name === "__proto__" ? `${name} (${i + 1})` : name);
  }
  return { names, rows: last + Number(hasNames) + Number(hasIds) };
}

export function toValues(names: string[], cells: unknown[]): Values {
  const values: Values = {};
  for (let i = 0; i < names.length; i++) values[names[i]] = cells[i] ?? "";
  return values;
}
