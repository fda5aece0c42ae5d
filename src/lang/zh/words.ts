import { wordClasses } from "../../text/language.ts";
import { WordClass } from "../../text/word-types.ts";

export const DEGREE_WORDS = "非常 特别 比较 相当 十分 超级 有点 有些 稍微 实在 真的 很 挺 太 蛮 最 超 更 较 真 极";

const classesOfWord = wordClasses([
  [WordClass.negator, "不 没 没有 无 未 别 不是 不够 不太 不算 不会 不能 并不 从不 毫无 不怎么 不大"],
  [WordClass.degree, DEGREE_WORDS],
  [WordClass.terminal, "。 ! ?"],
  [WordClass.clauseBreak, ", ; : ~ … . 但 但是 不过 可是 然而 就是 只是"],
  [WordClass.quote, "\" '"],
  [WordClass.condition, "如果 假如 若是 要是"],
  [WordClass.denial, "否认"],
  [WordClass.hedge, "太 过 过于 偏 略 稍 稍微 有点 有些 有点儿 不够 希望 要是 如果 以为 担心 怕 再 占 占用"],
  [WordClass.closer, ") ] 】 》"],
  [
    WordClass.vague,
    `东西 时候 时间 人 感觉 问题 事 事情 方面 情况 点 地方 样子 时 次 个 天 年 月 日 朋友 大家 总体 整体 原因 结果 缺点 优点
     有点 小时 分钟 下次 个人 话 体 总的 其他 一切`,
  ],
]);

/** A term that starts with a linking particle is the tail of a phrase, not a word. */
export function classesOf(norm: string): number {
  return classesOfWord(norm) | (/^[之的]./.test(norm) ? WordClass.vague : 0);
}

export function normalise(word: string): string {
  // Many reviewers separate clauses with spaces alone.
  if (word.trim() === "") return ",";
  if (word === "…") return word;
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[“”「」]/g, '"')
    .replace(/[‘’『』]/g, "'");
}

/** Corpora disagree on whether these belong to an expression, so scoring cuts them from both sides. */
export const LEADING_DEGREE =
  /^(?:非常|特[别別]|比[较較]|相[当當]|超[级級]?|十分|真[的是心]?|[实實]在|稍微|有一?[点點些]|[很挺太蛮蠻最还還])+(?=.)/;
