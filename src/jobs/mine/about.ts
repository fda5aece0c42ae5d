import type { Pipeline } from "../../syntax/pipeline.ts";
import { tokenise } from "../../text/language.ts";
import type { InputRecord } from "../../text/record.ts";
import { NOUN } from "../../text/tags.ts";
import type { Engine } from "../engine.ts";

/** A text's words in their base forms. Those in Latin letters are set off by spaces, so that they match only whole. */
function plainWords(text: string, { language, tokens }: Pipeline): string {
  tokenise(language, text, tokens);
  let words = "";
  for (let i = 0; i < tokens.count; i++) {
    const word = language.lemma(tokens.norm(i), NOUN);
    words += word < "\u2e80" ? ` ${word} ` : word;
  }
  return words;
}

/** Whether a text has the term's words, in any letter case or script, singular or plural. */
export function mentionTest(term: string, engine: Engine): (record: InputRecord) => boolean {
  const wanted = new Map<Pipeline, string>();
  return ({ text }) => {
    const pipeline = engine.pipeline(engine.languageOf(text));
    if (!pipeline) return text.toLowerCase().includes(term.trim().toLowerCase());
    return plainWords(text, pipeline).includes(wanted.getOrInsertComputed(pipeline, () => plainWords(term, pipeline)));
  };
}
