import type { Pipeline } from "../syntax/pipeline.ts";
import { type Gender, NAME_BREAK, type Name, type Names } from "../text/language.ts";
import { contains } from "../text/record.ts";
import type { DocumentSentence, Holder } from "./document.ts";

interface Referent {
  name: string;
  isPerson: boolean;
  gender?: Gender;
  /** Those whose names this one could stand for. */
  fuller?: Referent[];
  /** Above 0 for a first name that is more often a woman's. */
  lean?: number;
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
    const animate = new Set<Referent>();
    for (const { name, isPerson, gender } of names) {
      const referent = this.referents.getOrInsert(name, { name, isPerson });
      referent.isPerson ||= isPerson;
      if (gender !== "thing") animate.add(referent);
    }
    for (const referent of animate) {
      for (const edge of edgesOf(referent.name)) this.byEdge.getOrInsert(edge, new Set()).add(referent);
    }
    for (const name of names) {
      const referent = this.fullest(name);
      if (!referent) continue;
      if (referent.name !== name.name) referent.isPerson = true;
      if (name.gender !== "thing") referent.gender ??= name.gender;
      if (name.role) this.byRole.getOrInsert(name.role, new Set()).add(referent);
    }
  }

  /** Undefined where the name could stand for two people. */
  fullest({ name, gender }: Name): Referent | undefined {
    const own = this.referents.get(name) as Referent;
    if (gender === "thing") return own;
    own.fuller ??= this.namesakes(name).filter((other) => this.rules.shortens(name, other.name));
    if (own.fuller.length === 0) return own;
    const fuller = own.fuller.filter((other) => fits(other, gender));
    // "Candidate Ana Ruiz" must not outdo "Ana Ruiz": a form that holds another is passed over.
    const plain = fuller.filter(
      (one) =>
        !fuller.some((other) => one.name.length > other.name.length && this.rules.shortens(other.name, one.name)),
    );
    if (plain.length === 0 || (own.isPerson && /\s/.test(name) && plain[0].name.endsWith(name))) return own;
    return plain.length === 1 ? plain[0] : undefined;
  }

  withRole(role: string): Referent | undefined {
    const found = [...(this.byRole.get(role) ?? [])];
    return found.length === 1 ? found[0] : undefined;
  }

  private namesakes(name: string): Referent[] {
    const near = new Set<Referent>();
    for (const edge of edgesOf(name)) {
      const alike = this.byEdge.get(edge);
      if (alike && alike.size <= MAX_NAMESAKES) for (const other of alike) near.add(other);
    }
    return [...near];
  }
}

function edgesOf(name: string): string[] {
  const parts = name.split(NAME_BREAK);
  return [parts[0], parts[parts.length - 1]];
}

function fits(referent: Referent, gender: Gender | undefined): boolean {
  return !gender || !referent.gender || referent.gender === gender;
}

/** How much nearer a first name's vector must be to one gender's words than to the other's. */
const CLEAR_LEAN = 0.5;

/** The gender that a first name suggests. It is too weak to settle anything alone. */
function likelyGender(referent: Referent, { vectors, language }: Pipeline): Gender | undefined {
  const [first, ...rest] = referent.name.toLowerCase().split(NAME_BREAK);
  if (referent.gender || rest.length === 0) return referent.gender;
  referent.lean ??= language.names.genderWords
    .map((words) => words.reduce((sum, word) => sum + vectors.cosine(first, word), 0))
    .reduce((female, male) => female - male);
  return Math.abs(referent.lean) < CLEAR_LEAN ? undefined : referent.lean > 0 ? "female" : "male";
}

/** The holders whose words stand in the sentence itself, each once. */
function ownHolders({ statements, opinions, record, span }: DocumentSentence): Holder[] {
  const holders: Holder[] = [];
  for (const { holder } of [...statements, ...opinions])
    if (holder?.record === record && contains(span, holder.span) && !holders.includes(holder)) holders.push(holder);
  return holders;
}

/** Sets each holder's `speaker` to the fullest name that the document gives it, or leaves it null when unsure. */
export function resolveSpeakers(pipeline: Pipeline, sentences: DocumentSentence[]): void {
  const holdersOf = sentences.map(ownHolders);
  const names: Name[] = sentences.flatMap((sentence) => sentence.names);
  for (const holders of holdersOf) for (const { mention } of holders) if (mention.kind === "name") names.push(mention);
  const cast = new Cast(pipeline.language.names, names);
  /** Who is being talked of, latest last. Undefined stands for someone without a name. */
  const topics: [sentence: number, referent: Referent | undefined][] = [];

  const resolve = ({ mention }: Holder, s: number): Referent | undefined => {
    if (mention.kind === "name") return cast.fullest(mention);
    if (mention.kind === "role") return mention.definite ? cast.withRole(mention.role) : undefined;
    if (mention.kind === "writer" || !mention.gender) return undefined;
    const [at, topic] =
      topics
        .slice(-20)
        .findLast(([at, referent]) => at >= s - PRONOUN_REACH && (!referent || fits(referent, mention.gender))) ?? [];
    let found = topic;
    // "John Smith met Mary Jones. She said"
    if (topic && (likelyGender(topic, pipeline) ?? mention.gender) !== mention.gender) {
      const named = new Set(sentences[at as number].names.map((name) => cast.fullest(name)));
      const others = [...named].filter((one) => one?.isPerson && likelyGender(one, pipeline) === mention.gender);
      found = others.length === 1 ? others[0] : undefined;
    }
    if (found) found.gender = mention.gender;
    return found;
  };

  for (const [s, sentence] of sentences.entries()) {
    const isReported = (offset: number): boolean =>
      sentence.statements.some(({ statement }) => statement.content && contains(statement.content, [offset, offset]));
    const subject = sentence.names.find((name) => !isReported(name.offset) && cast.fullest(name)?.isPerson);
    const holders = holdersOf[s].sort((a, b) => a.span[0] - b.span[0]);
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
