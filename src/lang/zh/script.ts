import { createRequire } from "node:module";
import { type Rewritten, rewrite } from "../../text/rewrite.ts";

const FULL_WIDTH = /[０-９Ａ-Ｚａ-ｚ]/g;
const CHARACTER = /./gsu;

let convert: ((text: string) => string) | undefined;

export function toSimplified(text: string): string {
  // Not "tw" to "cn", which would also turn Simplified 么 into 幺.
  convert ??= createRequire(import.meta.url)("opencc-js/t2cn").Converter({ from: "t", to: "cn" }) as (
    text: string,
  ) => string;
  return convert(text);
}

/** By UTF-16 unit: 0 until first seen, then whether conversion keeps it or may change it. */
const fates = new Uint8Array(1 << 16);
const KEPT = 1;
const CHANGED = 2;

function isSimplified(text: string): boolean {
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    // Surrogates of the ideographic planes count as changed.
    fates[unit] ||= (unit >= 0xd840 && unit < 0xd8c0) || toSimplified(text[i]) !== text[i] ? CHANGED : KEPT;
    if (fates[unit] === CHANGED) return false;
  }
  return true;
}

/** Simplified characters and half-width letters, with offsets back into the text as given. */
export function foldScript(source: Rewritten): Rewritten {
  const narrow = rewrite(source, FULL_WIDTH, (letter) => String.fromCharCode(letter.charCodeAt(0) - 0xfee0));
  if (isSimplified(narrow.text)) return narrow;
  const simplified = toSimplified(narrow.text);
  if (simplified.length === narrow.text.length && !/[\ud800-\udfff]/.test(simplified))
    return { ...narrow, text: simplified };
  // Conversion keeps the number of characters, but a few change their UTF-16 length.
  const characters = simplified[Symbol.iterator]();
  return rewrite(narrow, CHARACTER, (character) => characters.next().value ?? character);
}
