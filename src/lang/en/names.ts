import type { Gender, Mention, Name, Names } from "../../text/language.ts";
import { plainWords } from "../../text/markup.ts";
import { ADJ, NOUN, PROPN } from "../../text/tags.ts";
import type { Tokens } from "../../text/tokens.ts";

function setOf(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

const WRITER = setOf("i we me us my our");
const PRONOUNS: Record<string, Gender | undefined> = {
  he: "male",
  him: "male",
  his: "male",
  she: "female",
  her: "female",
};
const UNTRACEABLE = setOf("it its they them their you your who which that this one some many others those");
const HONORIFICS: Record<string, Gender | undefined> = {
  mr: "male",
  sir: "male",
  lord: "male",
  mrs: "female",
  ms: "female",
  miss: "female",
  dame: "female",
  lady: "female",
};
const TITLES = setOf(
  `dr prof professor president minister secretary senator sen sens rep representative congressman congresswoman governor gov
   mayor judge justice chancellor chairman chairwoman chair director chief spokesman spokeswoman spokesperson leader speaker
   general gen captain capt colonel col lt sgt sergeant inspector detective officer sheriff coach rev pope ambassador
   commissioner attorney executive ceo manager coroner councillor nominee candidate editor host democrat republican`,
);
const BODIES = setOf(
  `inc corp co ltd company group party house department ministry office council committee commission agency association union
   university college institute center centre bank police court government administration service services news times post
   press journal foundation senate congress parliament state states city street county hospital school club united radio`,
);
const LINKS = setOf("- de van von der bin al el du da");
const DAYS_AND_MONTHS =
  /^(?:\w+day|january|february|march|april|june|july|august|september|october|november|december)$/;
/** These come before places and things more often than before people. */
const BEFORE_THING = setOf("the a an in at into across near");

function plain(tokens: Tokens, i: number): string {
  const norm = tokens.norm(i);
  return norm.endsWith(".") ? norm.slice(0, -1) : norm;
}

function isTitle(tokens: Tokens, i: number): boolean {
  return Object.hasOwn(HONORIFICS, plain(tokens, i)) || TITLES.has(plain(tokens, i));
}

function isCapitalised(tokens: Tokens, i: number): boolean {
  return /^\p{Lu}/u.test(tokens.words.texts[tokens.word[i]]);
}

function isNamePart(tokens: Tokens, i: number): boolean {
  if (tokens.tag[i] !== PROPN && !(tokens.words.texts[tokens.word[i]].charCodeAt(0) < 97 && isTitle(tokens, i)))
    return false;
  return isCapitalised(tokens, i) && !DAYS_AND_MONTHS.test(tokens.norm(i));
}

/** The head of an apposition such as ", the health minister,". */
function roleAfter(tokens: Tokens, end: number): string | undefined {
  if (end + 1 >= tokens.count || tokens.norm(end) !== ",") return undefined;
  let i = end + 1;
  if (/^(?:the|a|an)$/.test(tokens.norm(i))) i++;
  while (i + 1 < tokens.count && tokens.tag[i + 1] <= ADJ && tokens.tag[i] <= ADJ) i++;
  return i < tokens.count && (tokens.tag[i] === NOUN || isTitle(tokens, i)) ? plain(tokens, i) : undefined;
}

/** Where a body's name starts: "Labour Party" and "the Federal Reserve" begin with words that are not tagged as names. */
function bodyStart(tokens: Tokens, from: number, start: number, end: number): number | undefined {
  let first = start;
  while (first > from && [NOUN, ADJ].includes(tokens.tag[first - 1]) && isCapitalised(tokens, first - 1)) first--;
  const isDefinite = end - start === 1 && first > 0 && tokens.norm(first - 1) === "the";
  return BODIES.has(plain(tokens, end - 1)) || isDefinite ? first : undefined;
}

function wordsOf(tokens: Tokens, from: number, to: number): string {
  return plainWords(tokens.text.slice(...tokens.span(from, to)));
}

/** With the token after its last. */
type BoundedName = Name & { end: number };

function find(tokens: Tokens, from: number, to: number): BoundedName[] {
  const names: BoundedName[] = [];
  for (let start = from; start < to; start++) {
    if (!isNamePart(tokens, start)) continue;
    let end = start + 1;
    while (
      end < to &&
      (isNamePart(tokens, end) || (LINKS.has(tokens.norm(end)) && end + 1 < to && isNamePart(tokens, end + 1)))
    )
      end++;
    let first = end - 1;
    while (first > start && !isTitle(tokens, first - 1)) first--;
    // "Secretary of State John Kerry"
    if (end - first > 2 && first > 1 && tokens.norm(first - 1) === "of" && isTitle(tokens, first - 2)) first++;
    first = bodyStart(tokens, names.at(-1)?.end ?? from, start, end) ?? first;
    const before = first > 0 ? plain(tokens, first - 1) : "";
    const hasTitle = first > 0 && isTitle(tokens, first - 1);
    const name = wordsOf(tokens, first, end);
    const isThing =
      BODIES.has(plain(tokens, end - 1)) || /^[A-Z]{3}|^[A-Z.]+$/.test(name) || (!hasTitle && BEFORE_THING.has(before));
    if (!isTitle(tokens, end - 1)) {
      const isRole = hasTitle ? !Object.hasOwn(HONORIFICS, before) : first > 0 && tokens.tag[first - 1] === NOUN;
      const gender = isThing ? "thing" : Object.hasOwn(HONORIFICS, before) ? HONORIFICS[before] : undefined;
      names.push({
        kind: "name",
        token: first,
        end,
        name,
        gender,
        role: isRole ? before : roleAfter(tokens, end),
        isPerson: !isThing && (hasTitle || end - first === 2),
      });
    }
    start = end;
  }
  return names;
}

/** Where a holder's own noun phrase ends, before any apposition or qualifier. */
function headEnd(tokens: Tokens, from: number, to: number): number {
  let end = from + 1;
  while (end < to && !/^(?:[,(]|--|who|which|that|for|from|at|in|with|on|by)$/.test(tokens.norm(end))) end++;
  return end;
}

function mention(tokens: Tokens, from: number, to: number): Mention {
  const first = tokens.norm(from);
  if (to - from === 1 && WRITER.has(first) && tokens.tag[from] !== PROPN) return { kind: "writer" };
  if (to - from === 1 && Object.hasOwn(PRONOUNS, first)) return { kind: "pronoun", gender: PRONOUNS[first] };
  if (to - from === 1 && UNTRACEABLE.has(first)) return { kind: "pronoun" };
  const end = headEnd(tokens, from, to);
  const inHead = find(tokens, from, end);
  const leading = inHead.find(
    (name) => name.isPerson && name.token === from && name.end < tokens.count && tokens.norm(name.end) === "of",
  );
  const last = inHead.at(-1);
  if (leading) return leading;
  if (last?.end === end) {
    const hasOf = last.token > from && tokens.norm(last.token - 1) === "of";
    if (!hasOf) return last;
    // "The Bank of England" is a name; "a friend of Ruiz" is not.
    if (inHead.length > 1)
      return {
        ...last,
        name: wordsOf(tokens, inHead[0].token, end),
        gender: "thing",
        isPerson: false,
      };
  }
  // "Her lawyer, Ana Ruiz,"
  const apposed = end < to && tokens.norm(end) === "," ? find(tokens, end + 1, to)[0] : undefined;
  if (apposed?.token === end + 1 && apposed.isPerson) return apposed;
  const role = plain(tokens, end - 1);
  return {
    kind: "role",
    role,
    definite: first === "the",
    isPerson: TITLES.has(role) || /(?:man|er|or|ist|ent|ial|ce)$/.test(role),
  };
}

export const names: Names = {
  mention,
  find,
  bare: (words) => words.replace(/^(?:the|mrs?\.?|ms\.?) /, ""),
  genderWords: [
    ["she", "her", "mrs"],
    ["he", "his", "mr"],
  ],
  holderEnd(tokens, from, to) {
    for (let i = from + 1; i < to; i++) if (tokens.norm(i) === ",") return i;
    return to;
  },
  shortens(short, full) {
    const parts = full.split(/\s+/);
    // "Party" is not short for "Labour Party", nor "England" for "Bank of England".
    if (BODIES.has((parts.at(-1) as string).toLowerCase()) || parts.includes("of")) return false;
    return (
      parts.length <= 3 && (full.endsWith(` ${short}`) || (parts.length === 3 && short === `${parts[0]} ${parts[2]}`))
    );
  },
};
