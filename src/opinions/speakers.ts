import { type Gender, NAME_BREAK, type Name, type Names } from "../text/language.ts";
import { contains } from "../text/record.ts";
import type { DocumentSentence, Holder } from "./document.ts";

/** A name as it stands in a sentence. */
export interface PlacedName extends Name {
  offset: number;
  /** Whether it opens its sentence or nearly so, as a subject does. */
  leads: boolean;
}

interface Referent {
  name: string;
  isPerson: boolean;
  gender?: Gender;
}

/** A pronoun is traced this many sentences back at most. */
const PRONOUN_REACH = 5;
/** A part that more names share than this tells nobody apart. */
const MAX_NAMESAKES = 12;

/** Who is named in a document, under every form of their name. */
class Cast {
  private readonly referents = new Map<string, Referent>();
  /** By the first and the last part of a name: where its fuller forms are to be found. */
  private readonly byEdge = new Map<string, Set<Referent>>();
  private readonly byRole = new Map<string, Set<Referent>>();

  constructor(
    private readonly rules: Names,
    names: Name[],
  ) {
    for (const { name, isPerson, gender } of names) {
      const referent: Referent = this.referents.get(name) ?? { name, isPerson };
      this.referents.set(name, referent);
      referent.isPerson ||= isPerson;
      if (gender !== "thing")
        for (const edge of edgesOf(name)) this.byEdge.set(edge, (this.byEdge.get(edge) ?? new Set()).add(referent));
    }
    for (const name of names) {
      const referent = this.fullest(name);
      if (!referent) continue;
      if (referent.name !== name.name) referent.isPerson = true;
      if (name.gender !== "thing") referent.gender ??= name.gender;
      if (name.role) this.byRole.set(name.role, (this.byRole.get(name.role) ?? new Set()).add(referent));
    }
  }

  /** Undefined where the name could stand for two people. */
  fullest({ name, gender }: Name): Referent | undefined {
    const near = edgesOf(name).flatMap((edge) => {
      const alike = this.byEdge.get(edge) ?? new Set<Referent>();
      return alike.size > MAX_NAMESAKES ? [] : [...alike];
    });
    const fuller =
      gender === "thing"
        ? []
        : [...new Set(near)].filter((other) => this.rules.shortens(name, other.name) && fits(other, gender));
    // "Candidate Ana Ruiz" must not outdo "Ana Ruiz": a form that holds another is passed over.
    const plain = fuller.filter(
      (one) =>
        !fuller.some((other) => one.name.length > other.name.length && this.rules.shortens(other.name, one.name)),
    );
    const own = this.referents.get(name);
    if (plain.length === 0 || (own?.isPerson && /\s/.test(name) && plain[0].name.endsWith(name))) return own;
    return plain.length === 1 ? plain[0] : undefined;
  }

  withRole(role: string): Referent | undefined {
    const found = [...(this.byRole.get(role) ?? [])];
    return found.length === 1 ? found[0] : undefined;
  }
}

function edgesOf(name: string): string[] {
  const parts = name.split(NAME_BREAK);
  return [parts[0], parts[parts.length - 1]];
}

function fits(referent: Referent, gender: Gender | undefined): boolean {
  return !gender || !referent.gender || referent.gender === gender;
}

/** Sets each holder's `speaker` to the fullest name that the document gives it, or leaves it null when unsure. */
export function resolveSpeakers(rules: Names, sentences: DocumentSentence[], names: PlacedName[][]): void {
  const holdersOf = (sentence: DocumentSentence): Holder[] =>
    [...sentence.statements, ...sentence.opinions].flatMap(({ holder }) =>
      holder?.record === sentence.record && contains(sentence.span, holder.span) ? holder : [],
    );
  const named = sentences.flatMap(holdersOf).flatMap(({ mention }) => (mention.kind === "name" ? mention : []));
  const cast = new Cast(rules, [...names.flat(), ...named]);
  /** Who is being talked of, latest last. Undefined stands for someone without a name. */
  const topics: [sentence: number, referent: Referent | undefined][] = [];

  const resolve = ({ mention }: Holder, s: number): Referent | undefined => {
    if (mention.kind === "name") return cast.fullest(mention);
    if (mention.kind === "role") return mention.definite ? cast.withRole(mention.role) : undefined;
    if (mention.kind === "writer" || !mention.gender) return undefined;
    const found = topics
      .slice(-20)
      .findLast(([at, referent]) => at >= s - PRONOUN_REACH && (!referent || fits(referent, mention.gender)))?.[1];
    if (found) found.gender = mention.gender;
    return found;
  };

  for (const [s, sentence] of sentences.entries()) {
    const isReported = (offset: number): boolean =>
      sentence.statements.some(({ statement }) => statement.content && contains(statement.content, [offset, offset]));
    const subject = names[s].find((name) => !isReported(name.offset) && cast.fullest(name)?.isPerson);
    const holders = [...new Set(holdersOf(sentence))].sort((a, b) => a.span[0] - b.span[0]);
    const isNew = subject && (subject.leads || (topics.at(-1)?.[0] ?? -9) < s - 2);
    if (subject && isNew && !holders.some(({ span }) => span[0] <= subject.offset))
      topics.push([s, cast.fullest(subject)]);
    for (const holder of holders) {
      const referent = resolve(holder, s);
      const { mention } = holder;
      holder.speaker = referent?.name ?? null;
      if (isReported(holder.span[0])) continue;
      if (referent?.isPerson) topics.push([s, referent]);
      else if (mention.kind === "role" && mention.isPerson) topics.push([s, undefined]);
    }
  }
}
