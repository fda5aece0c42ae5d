import { InputError } from "../errors.ts";
import { type LabelledRecord, POLARITIES } from "../text/record.ts";
import { Files, type ReadOptions } from "./records.ts";
import { cellText, isPlainObject, type Values } from "./rows.ts";

const ROLES = { opinions: ["target", "expression", "holder"], statements: ["holder", "cue", "content"] } as const;
const TRUTH: Record<string, boolean> = { true: true, false: false, 1: true, 0: false, yes: true, no: false };

/** Refuses labels that are not spans of the record's text. `where` names the record. */
export function checkLabels(record: LabelledRecord, where: string): void {
  const refuse = (reason: string): never => {
    throw new InputError(`${where}: ${reason}.`);
  };
  if (typeof record?.text !== "string") refuse('it has no "text"');
  for (const [key, roles] of Object.entries(ROLES)) {
    const labels: unknown = record[key as keyof typeof ROLES] ?? [];
    if (!Array.isArray(labels) || !labels.every(isPlainObject)) refuse(`"${key}" must be a list of objects`);
    for (const label of labels as Values[]) {
      for (const role of roles) {
        const span = label[role] ?? null;
        if (span === null) continue;
        if (!Array.isArray(span) || span.length !== 2 || !span.every(Number.isInteger))
          refuse(`the ${role} ${JSON.stringify(span)} is not [start, end]`);
        const [start, end] = span as number[];
        if (start < 0 || end <= start || end > record.text.length)
          refuse(`the ${role} [${start}, ${end}] is empty or outside its text of ${record.text.length} characters`);
      }
      if (![...POLARITIES, "conflict", null].includes((label.polarity ?? null) as string))
        refuse(`the polarity ${JSON.stringify(label.polarity)} is not positive, negative, neutral, conflict or null`);
      if (typeof (label.targetText ?? "") !== "string") refuse('"targetText" must be a string');
    }
  }
}

/** Files of gold, predicted or training records, in Doxa's own shape or that of a public data set. */
export async function readLabelled(paths: string | string[], options: ReadOptions = {}): Promise<LabelledRecord[]> {
  const records: LabelledRecord[] = [];
  const files = new Files(paths, { ...options, isGold: true });
  for await (const batch of files.batches()) {
    for (const { record, file, row } of batch) {
      const { opinions, statements } = row.values as Partial<LabelledRecord>;
      const mark = cellText(row.values.opinionated).trim().toLowerCase();
      if (mark && !Object.hasOwn(TRUTH, mark))
        throw new InputError(`${file}, line ${row.line}: "opinionated" must be true or false.`);
      const labelled = { ...record, opinions, statements, opinionated: TRUTH[mark] };
      checkLabels(labelled, `${file}, line ${row.line}`);
      records.push(labelled);
    }
  }
  const empty = records.length === 0 ? paths : files.names.find((name) => !(name in files.report.textColumns));
  if (empty) throw new InputError(`${empty} holds no records. Check that it is the right file.`);
  return records;
}
