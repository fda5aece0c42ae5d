import { type LabelledRecord, POLARITIES, type Polarity } from "../text/record.ts";
import type { GoldFrame } from "./frame-trainer.ts";

export function opinionFrames(record: LabelledRecord): GoldFrame[] {
  return (record.opinions ?? []).map(({ expression = null, target = null, holder = null, polarity }) => {
    const label = POLARITIES.indexOf(polarity as Polarity);
    return { spans: [expression, target, holder], label: label < 0 ? null : label };
  });
}

/** A statement without a cue only continues a quotation, which `quotations.ts` finds by rule. */
export function statementFrames(record: LabelledRecord): GoldFrame[] {
  return (record.statements ?? [])
    .filter(({ cue }) => cue)
    .map(({ cue = null, content = null, holder = null }) => ({ spans: [cue, content, holder], label: 0 }));
}
