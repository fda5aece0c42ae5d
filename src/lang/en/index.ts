import type { ModelFolder } from "../../learn/model-folder.ts";
import { type Language, shapeOf } from "../../text/language.ts";
import { Lexicon } from "../../text/lexicon.ts";
import { indexScales } from "../../text/scales.ts";
import { Table } from "../../text/table.ts";
import { ADJ, AUX, NOUN, PROPN, VERB } from "../../text/tags.ts";
import { names } from "./names.ts";
import { SCALES } from "./scales.ts";
import { segment } from "./segment.ts";
import { classesOf, normalise } from "./words.ts";

/** Just rarer than the rarest word and the rarest pair in the frequency tables. */
const UNKNOWN_WORD_IDF = 17;
const UNKNOWN_PAIR_IDF = 15;

export function english(models: ModelFolder): Language {
  const lexicon = new Lexicon(() => models.text("en/lexicon.tsv"));
  let pairs: Table | undefined;
  const wordIdf = (word: string): number => lexicon.get(word)?.idf || UNKNOWN_WORD_IDF;

  return {
    code: "en",
    separator: " ",
    lexicon,
    names,
    normalise,
    classesOf,
    segment,
    prepare: (text) => text,
    keepsSpelling: false,
    attributes: new Set(
      "quality size life area level speed time system experience selection choice option type feature function point control space mode design performance range line set unit piece work center machine".split(
        " ",
      ),
    ),
    synonyms: [
      "screen,display,lcd",
      "price,cost,pricing,priced",
      "picture,photo,image,pic",
      "staff,employee,personnel",
      "waiter,waitress,server",
      "atmosphere,ambiance,ambience,vibe",
      "starter,appetizer",
      "delivery,shipping",
      "sound,audio",
      "app,application",
      "os,operating system",
      "wifi,wi-fi,internet,internet access",
      "front desk,reception",
      "furniture,furnishing",
      "vacation,holiday",
      "elevator,lift",
      "taste,flavor,flavour",
      "color,colour",
    ].map((names) => names.split(",")),
    scales: indexScales(SCALES),
    patterns: {
      partOf: new Set(["of", "in", "on"]),
      owns: new Set(["'s"]),
      has: new Set(["have", "include", "contain", "consist", "comprise"]),
      none: new Set(["no"]),
    },

    lemma(norm, tag) {
      const column = tag === NOUN || tag === PROPN ? 0 : tag === VERB || tag === AUX ? 1 : tag === ADJ ? 2 : -1;
      if (column < 0) return norm;
      const entry = lexicon.get(norm);
      // "Confusing" and "annoyed" are opinion words of their own.
      if (column === 1 && entry?.polarity && /a/i.test(entry.pos)) return norm;
      if (entry) return entry.lemmas[column] || norm;
      return column === 0 ? norm.replace(/(?<=[a-z]{2}[^isu])s$/, "") : norm;
    },

    tagFeatures(word, norm) {
      const plain = norm.replace(/\d/g, "0");
      const shape = shapeOf(word);
      const entry = lexicon.get(norm);
      const pos = entry ? entry.pos : "?";
      const suffixes = [1, 2, 4, 5].map((length) => `s${length}${plain.slice(-length)}`);
      const prefixes = [1, 2, 3].map((length) => `p${length}${plain.slice(0, length)}`);
      const rarity = Math.round((entry?.idf ?? 0) / 2);
      const context = [`w${plain}`, `s3${plain.slice(-3)}`, `h${shape}`, `d${pos}`];
      return [
        ...context,
        ...suffixes,
        ...prefixes,
        `c${word}`,
        `dh${pos}${shape}`,
        `ds${pos}${plain.slice(-2)}`,
        `r${rarity}${shape}`,
      ];
    },

    units(word, norm) {
      const plain = norm.replace(/\d/g, "0");
      const entry = lexicon.get(norm);
      const features = [
        `w${plain}`,
        `l${entry?.lemmas.find(Boolean) ?? plain}`,
        `s${plain.slice(-3)}`,
        `p${plain.slice(0, 4)}`,
        `h${shapeOf(word)}`,
        `o${entry?.polarity ?? 0}${Math.round(3 * (entry?.prior ?? 0))}`,
      ];
      return [{ offset: 0, vectorKeys: [norm], features }];
    },

    idf(words) {
      if (words.length === 1) return wordIdf(words[0]);
      pairs ??= new Table(models.text("en/word-pairs.tsv"));
      // A phrase is at least as rare as any word or pair in it.
      let idf = Math.max(...words.map(wordIdf));
      for (let i = 1; i < words.length; i++) {
        idf = Math.max(idf, Number(pairs.get(`${words[i - 1]} ${words[i]}`)?.[0] ?? UNKNOWN_PAIR_IDF));
      }
      return idf;
    },
  };
}
