import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

export type Values = Record<string, unknown>;

/** What every format is read into. */
export interface Row {
  /** The line of the file, or for formats without lines the row's number. */
  line: number;
  values: Values;
}

/** Where a reader says what it did not take as it stood. */
export interface Reporter {
  /** A row that cannot be used. */
  skip(line: number, reason: string): void;
  /** `isProblem` if data may be lost or misread. */
  note(message: string, isProblem?: boolean): void;
}

export function isPlainObject(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function checkNesting(value: unknown, where: () => string, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.nesting)
    throw new InputError(`${where()} is nested deeper than the limit of ${LIMITS.nesting} levels. Flatten it.`);
  for (const key in value) checkNesting((value as Values)[key], where, depth + 1);
}

/** Nested objects as columns named by their paths, such as `content.label`. */
export function flatten(values: Values): Values {
  if (!Object.values(values).some(isPlainObject)) return values;
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) =>
      isPlainObject(value)
        ? Object.entries(flatten(value)).map(([inner, leaf]) => [`${key}.${inner}`, leaf])
        : [[key, value]],
    ),
  );
}

export function cellText(value: unknown): string {
  return typeof value === "string"
    ? value
    : value === null || value === undefined
      ? ""
      : typeof value === "object"
        ? JSON.stringify(value)
        : String(value);
}

/** A date as its day, or with its time if it has one; a big integer as digits. */
export function plainValue(value: unknown): unknown {
  if (value instanceof Date)
    return Number.isNaN(value.getTime()) ? null : value.toISOString().replace("T00:00:00.000Z", "");
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value)) return value.map(plainValue);
  return isPlainObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plainValue(inner)]))
    : value;
}
