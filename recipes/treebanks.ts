import { RELATIONS } from "../src/syntax/parser.ts";
import { TAGS } from "../src/text/tags.ts";
import { readLines } from "./data.ts";

export interface TreeWord {
  form: string;
  upos: string;
  xpos: string;
  /** Counted from 0; -1 for the root. */
  head: number;
  relation: string;
}

export interface Tree {
  id: string;
  text: string;
  words: TreeWord[];
}

export function readTreebank(name: string): Tree[] {
  const blocks = readLines(`treebanks/${name}.conllu.gz`).join("\n").trim().split("\n\n");
  return blocks.map((block) => {
    const words = block
      .split("\n")
      .filter((line) => /^\d+\t/.test(line))
      .map((line): TreeWord => {
        const [, form, , upos, xpos, , head, relation] = line.split("\t");
        return { form, upos, xpos, head: +head - 1, relation };
      });
    const text = /^# text = (.*)/m.exec(block)?.[1] ?? words.map((word) => word.form).join("");
    return { id: /^# sent_id = (.*)/m.exec(block)?.[1] ?? "", text, words };
  });
}

export function tagsOf(tree: Tree): number[] {
  return tree.words.map((word) => TAGS.indexOf(word.upos));
}

export function relationsOf(tree: Tree): number[] {
  return tree.words
    .map((word) => RELATIONS.indexOf(word.relation.split(":")[0]))
    .map((index) => (index < 0 ? RELATIONS.indexOf("dep") : index));
}

/** Hangs `child`'s head on `child`, which takes the head's place. */
function promote(words: TreeWord[], child: number, relation: string): void {
  const head = words[words[child].head];
  [words[child].head, words[child].relation] = [head.head, head.relation];
  [head.head, head.relation] = [child, relation];
}

function isWithin(words: TreeWord[], word: number, ancestor: number): boolean {
  return word === ancestor || (word >= 0 && isWithin(words, words[word].head, ancestor));
}

const RENAMED: Record<string, string> = {
  dobj: "obj",
  "case:suff": "compound",
  "case:aspect": "aux",
  auxpass: "aux",
  nsubjpass: "nsubj",
  csubjpass: "csubj",
  neg: "advmod",
  foreign: "flat",
  name: "flat",
  mwe: "fixed",
  "aux:caus": "case",
};

function convertLabels(word: TreeWord, words: TreeWord[]): void {
  const { upos, xpos, relation } = word;
  const isPredicate = /VERB|ADJ/.test(words[word.head]?.upos ?? "");
  if (upos === "CONJ") word.upos = "CCONJ";
  else if (xpos === "VC" || xpos === "AS" || relation === "auxpass") word.upos = "AUX";
  else if (xpos === "BB") word.upos = "ADP";
  else if (xpos === "UH") word.upos = "PART";
  else if (
    (upos === "ADV" && relation === "mark") ||
    (upos === "PART" && /^(?:acl:relcl|mark:advb?)$/.test(relation) && /^DE/.test(xpos))
  )
    word.upos = "SCONJ";
  word.relation = RENAMED[relation] ?? relation;
  if (/^DE/.test(xpos) && relation === "acl:relcl") word.relation = "mark";
  else if (relation === "det" && /NOUN|PROPN|PART|PRON/.test(upos)) word.relation = "nmod";
  else if (relation === "acl" && isPredicate) word.relation = upos === "ADP" ? "case" : "advcl";
  else if (/^(?:nmod|advmod)/.test(relation) && isPredicate && /NOUN|PROPN|PART|PRON/.test(upos)) word.relation = "obl";
}

/** Chinese UD v1 as v2, by the regular differences between the two versions of the dev split. */
export function toVersion2(tree: Tree): Tree {
  const words = tree.words.map((word) => ({ ...word }));
  const childrenOf = (head: number): number[] => [...words.keys()].filter((i) => words[i].head === head);
  for (const word of words) convertLabels(word, words);
  for (const [i, word] of words.entries()) {
    const head = words[word.head];
    // The number heads its classifier, and a conjunction hangs on the conjunct after it.
    if (
      word.relation === "nummod" &&
      head.xpos === "NNB" &&
      head.relation === "nmod" &&
      head.head > word.head &&
      words[head.head].xpos !== "NNB"
    ) {
      const classifier = word.head;
      promote(words, i, "clf");
      word.relation = "nummod";
      for (const child of childrenOf(classifier)) words[child].head = i;
    } else if (word.relation === "cc")
      word.head = childrenOf(word.head).find((j) => j > i && words[j].relation === "conj") ?? word.head;
  }
  // Of clauses set side by side, the first is the root.
  const root = words.findIndex((word) => word.head < 0);
  const clauses = childrenOf(root).filter((i) => i < root && words[i].relation === "dep");
  if (clauses.length > 0) {
    for (const child of childrenOf(root))
      if (child < clauses[0] || clauses.slice(1).includes(child)) words[child].head = clauses[0];
    for (const clause of clauses.slice(1)) words[clause].relation = "parataxis";
    promote(words, clauses[0], "parataxis");
    if (words[words.length - 1].upos === "PUNCT") words[words.length - 1].head = clauses[0];
  }
  for (const [i, word] of words.entries()) {
    if (word.relation !== "punct" || !/^[，、；：]$/.test(word.form) || i === 0 || i === words.length - 1) continue;
    // A comma hangs on the dependent phrase that it sets off.
    const topOf = (j: number, other: number): number =>
      words[j].head < 0 || isWithin(words, other, words[j].head) ? j : topOf(words[j].head, other);
    const [left, right] = [topOf(i - 1, i + 1), topOf(i + 1, i - 1)];
    const isLaterPart =
      /^(?:conj|parataxis)$/.test(words[right].relation) || isWithin(words, i + 1, left) || words[left].head < i;
    const head = isLaterPart ? right : left;
    if (!isWithin(words, head, i)) word.head = head;
  }
  return { ...tree, words };
}

/** The tree over other word boundaries: pieces that `ends` joins become one word, which takes after their head. */
export function mergeWords(tree: Tree, ends: Set<number>): Tree {
  const groups: number[][] = [[]];
  let offset = 0;
  for (const [i, word] of tree.words.entries()) {
    groups[groups.length - 1].push(i);
    offset += word.form.length;
    if (ends.has(offset)) groups.push([]);
  }
  const leaders = (group: number[]): number[] => group.filter((i) => !group.includes(tree.words[i].head));
  // Only a connected piece of the tree can be merged.
  const merged = groups.flatMap((group) => (leaders(group).length === 1 ? [group] : group.map((i) => [i])));
  const words = merged.map((group): TreeWord => {
    const leader = tree.words[leaders(group)[0]];
    const upos =
      group.length > 1 && /^SF/.test(leader.xpos)
        ? tree.words[group[0]].upos === "PROPN"
          ? "PROPN"
          : "NOUN"
        : leader.upos;
    return {
      ...leader,
      upos,
      form: group.map((i) => tree.words[i].form).join(""),
      head: merged.findIndex((other) => other.includes(leader.head)),
    };
  });
  return { ...tree, words };
}
