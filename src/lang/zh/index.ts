import type { ModelFolder } from "../../learn/model-folder.ts";
import { type Language, MAX_WORD_UNITS, shapeOf, type Unit } from "../../text/language.ts";
import { Lexicon } from "../../text/lexicon.ts";
import { indexScales } from "../../text/scales.ts";
import { chineseNames } from "./names.ts";
import { SCALES } from "./scales.ts";
import { foldScript } from "./script.ts";
import { HAN, segmenter } from "./segment.ts";
import { classesOf, normalise } from "./words.ts";

/** Just above the largest value in jieba's IDF table. */
const UNKNOWN_IDF = 14;

export function chinese(models: ModelFolder): Language {
  const lexicon = new Lexicon(() => models.text("zh/lexicon.tsv"));
  const wordIdf = (word: string): number => lexicon.get(word)?.idf || UNKNOWN_IDF;

  return {
    code: "zh",
    separator: "",
    lexicon,
    names: chineseNames(lexicon),
    normalise,
    classesOf,
    segment: segmenter(lexicon),
    prepare: foldScript,
    keepsSpelling: true,
    attributes: new Set(
      "质量 品种 面积 效果 速度 态度 能力 功能 体验 时间 方式 程度 设计 性能 种类 系统 人员 条件 水平 感 度 性 量 品 子 力 率".split(
        " ",
      ),
    ),
    // Chinese does not inflect; the lemma of a Taiwanese term is its mainland twin (萤幕, 屏幕).
    lemma: (norm) => lexicon.get(norm)?.lemmas[0] || norm,
    idf: (words) =>
      lexicon.get(words.join(""))?.idf ||
      Math.min(
        UNKNOWN_IDF,
        words.reduce((sum, word) => sum + wordIdf(word), 0),
      ),
    synonyms: [
      "屏幕 显示屏 屏",
      "味道 口味",
      "分量 份量",
      "物流 快递 配送 送货",
      "价格 价钱 价位",
      "服务员 服务人员 服务生",
      "卫生间 洗手间 厕所 浴室",
      "酒店 宾馆",
      "电视 电视机",
      "续航 续航能力 续航时间",
      "猫 猫咪 猫猫 小猫",
      "房间 客房",
    ].map((names) => names.split(" ")),
    scales: indexScales(SCALES),
    patterns: {
      partOf: new Set(),
      owns: new Set(["的"]),
      has: new Set(["有", "带", "包括", "具有", "含"]),
      none: new Set(["没有", "没", "无"]),
    },

    tagFeatures(word, norm) {
      const plain = norm.replace(/\d/g, "0");
      const entry = lexicon.get(norm);
      const characters = [...plain];
      const first = characters[0];
      const last = characters[characters.length - 1];
      const length = Math.min(characters.length, 5);
      const pos = entry?.pos ?? "?";
      const posOf = (character: string): string => lexicon.get(character)?.pos ?? "?";
      const opinion = Math.abs(entry?.polarity ?? 0);
      return [
        ...[`w${plain}`, `s${last}`, `h${shapeOf(word)}${length}`, `d${pos}`],
        ...[`p${first}`, `p2${plain.slice(0, 2)}`, `s2${plain.slice(-2)}`, `sl${last}${length}`, `dl${pos}${length}`],
        ...[`o${opinion}${pos}`, `c${posOf(first)} ${posOf(last)}${length}`, `ds${pos}${last}`],
        ...characters.slice(0, 4).map((character) => `i${character}`),
      ];
    },

    units(word, norm) {
      const entry = lexicon.get(norm);
      const characters = HAN.test(word) ? [...word].slice(0, MAX_WORD_UNITS) : [norm];
      let offset = 0;
      return characters.map((character, i): Unit => {
        const place = characters.length === 1 ? "S" : i === 0 ? "B" : i === characters.length - 1 ? "E" : "M";
        const features = [
          `c${character.replace(/\d/g, "0")}`,
          `c${place}${character}`,
          `w${i}${norm}`,
          `d${place}${entry?.pos ?? "?"}`,
          `o${place}${entry?.polarity ?? 0}`,
          `h${place}${shapeOf(word)}${characters.length}`,
        ];
        offset += character.length;
        return { offset: offset - character.length, vectorKeys: [character, norm], features };
      });
    },
  };
}
