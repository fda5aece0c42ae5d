import { type Language, NAME_BREAK } from "../text/language.ts";
import { byString } from "../text/vocabulary.ts";

/** A longer form must be this many times commoner than its rivals together to claim a short one. */
const DOMINANCE = 10;
/** A surname with this idf needs a full name as common as itself; an everyday word (Israel, May) needs far more. */
const EVEN_IDF = 11.6;
/** Only the commonest names of one surname are compared with each other. */
const MAX_NAMESAKES = 50;

function lastPart(name: string): string {
  return (name.split(NAME_BREAK).at(-1) as string).toLowerCase();
}

/** The name under which each speaker is counted across articles. A short name stays apart where it could be two people. */
export function mergeSpeakers(counts: Map<string, number>, languages: Language[]): Map<string, string> {
  const countOf = (name: string): number => counts.get(name) as number;
  const names = [...counts.keys()].sort((a, b) => countOf(b) - countOf(a) || byString(a, b));
  const byEnding = new Map<string, string[]>();
  for (const name of names) {
    const alike = byEnding.getOrInsert(lastPart(name), []);
    if (alike.length < MAX_NAMESAKES) alike.push(name);
  }
  const merged = new Map<string, string>();
  for (const name of names) {
    const near = byEnding.get(lastPart(name)) as string[];
    const shortens = (short: string, full: string): boolean =>
      languages.some(({ names }) => names.shortens(short, full));
    const [best, ...others] = near.filter((full) => shortens(name, full));
    const rivals = others.filter((other) => !shortens(best, other));
    const idf = languages.find(({ names }) => best && names.shortens(name, best))?.idf([name.toLowerCase()]) ?? 0;
    const isClear =
      best &&
      countOf(best) > DOMINANCE * rivals.reduce((sum, rival) => sum + countOf(rival), 0) &&
      countOf(best) >= Math.min(DOMINANCE, Math.exp(EVEN_IDF - idf)) * countOf(name);
    // A form of two words or more is itself a full name, and takes in rarer, longer ones.
    const commoner = near.find(
      (other) =>
        merged.has(other) &&
        (other.toLowerCase() === name.toLowerCase() || (other.includes(" ") && shortens(other, name))),
    );
    merged.set(name, commoner ? (merged.get(commoner) as string) : isClear && !name.includes(" ") ? best : name);
  }
  return merged;
}
