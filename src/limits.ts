/** Input past these is refused. docs/input.md lists them. */
export const LIMITS = {
  /** Characters of one record's text. */
  text: 5_000_000,
  /** Characters of one line or row, with all its columns. */
  row: 16_000_000,
  /** Characters of the records that share a `doc`. */
  document: 20_000_000,
  /** Bytes of a file that has to be read whole: JSON, XML, Parquet, XLSX. */
  wholeFile: 500_000_000,
  workbookUnpacked: 500_000_000,
  nesting: 64,
  columns: 2000,
  /** Distinct values of the column that products are compared by. */
  groups: 100_000,
  requestBody: 10_000_000,
  requestRecords: 10_000,
  threads: 256,
} as const;

/** "1 record", "2,000 records" */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}
