import { SaxesParser } from "saxes";
import { InputError } from "../errors.ts";
import type { OpinionLabel, Polarity, Span } from "../text/record.ts";
import type { Row } from "./rows.ts";

/** SemEval-2014 (`aspectTerm`) and 2015 to 2016 (`Opinion`). Their offsets count code points. */
function readSemEval(xml: string, name: string): Row[] {
  const rows: Row[] = [];
  const parser = new SaxesParser();
  let sentence = { id: "", text: "", opinions: [] as OpinionLabel[] };
  let isInText = false;
  const offset = (points: string): number =>
    /^\d+$/.test(points)
      ? [...sentence.text.padEnd(Math.min(+points, 1e6))].slice(0, +points).join("").length
      : Number.NaN;
  parser.on("opentag", ({ name: tag, attributes }) => {
    const { id, from, to, polarity, target } = attributes as Record<string, string>;
    isInText = tag === "text";
    if (tag === "sentence") {
      sentence = { id: id ?? String(rows.length + 1), text: "", opinions: [] };
      rows.push({ line: parser.line, values: sentence });
    } else if (tag === "aspectTerm" || tag === "Opinion") {
      sentence.opinions.push({
        target: target === "NULL" || from === undefined ? null : [offset(from), offset(to)],
        polarity: (polarity as Polarity) || null,
      });
    }
  });
  const append = (text: string): void => {
    if (isInText) sentence.text += text;
  };
  parser.on("text", append);
  parser.on("cdata", append);
  parser.on("closetag", () => {
    isInText = false;
  });
  try {
    parser.write(xml).close();
  } catch (error) {
    throw new InputError(`${name} is not valid XML: ${(error as Error).message}`);
  }
  return rows;
}

const ASTE_POLARITIES: Record<string, Polarity> = { POS: "positive", NEG: "negative", NEU: "neutral" };

/** `The screen is great .####[([1], [3], 'POS')]`, where numbers count the words between spaces. */
function readAste(text: string, name: string): Row[] {
  return text.split(/\r?\n/).flatMap((line, i): Row[] => {
    if (!line.trim()) return [];
    const [sentence, triplets] = line.split("####");
    const words = [...sentence.matchAll(/\S+/g)];
    const matches = [...(triplets ?? "").matchAll(/\(\[([\d, ]+)\], *\[([\d, ]+)\], *['"](POS|NEG|NEU)['"]\)/g)];
    if (triplets === undefined || matches.length !== triplets.split("(").length - 1)
      throw new InputError(`${name}, line ${i + 1}, is not a sentence, "####" and a list of triplets.`);
    const span = (numbers: string): Span => {
      const [first, last] = [0, -1].map((end) => words[Number(numbers.split(",").at(end))]);
      return [first?.index ?? -1, last ? last.index + last[0].length : -1];
    };
    const opinions = matches.map(([, target, expression, polarity]) => ({
      target: span(target),
      expression: span(expression),
      polarity: ASTE_POLARITIES[polarity],
    }));
    return [{ line: i + 1, values: { text: sentence, opinions } }];
  });
}

/** Hu and Liu's `picture[+2],battery life[-1][u]##the sentence`, typed by hand and with its slips. */
function readHuLiu(text: string): Row[] {
  return text.split(/\r?\n/).flatMap((line, i): Row[] => {
    const parts = /^([^#]*)(?:##|(?<=\])#)(.*)$/.exec(line);
    if (!parts || line.startsWith("*")) return [];
    const sentence = parts[2].trim();
    const opinions = [...parts[1].matchAll(/([^,[\]{}]+)[[{]([+-]?)\d?[\]}]?((?:[[{]\w+[\]}])*)/g)].map(
      ([, term, sign, flags]): OpinionLabel => {
        const targetText = term.trim();
        const start = /[up]/.test(flags) ? -1 : ` ${sentence.toLowerCase()} `.indexOf(` ${targetText.toLowerCase()} `);
        return {
          targetText,
          target: start < 0 || !targetText ? null : [start, start + targetText.length],
          polarity: sign === "+" ? "positive" : sign === "-" ? "negative" : null,
        };
      },
    );
    return [{ line: i + 1, values: { text: sentence, opinions } }];
  });
}

export function goldReaderFor(head: string): ((text: string, name: string) => Row[]) | undefined {
  if (/^\s*</.test(head)) return readSemEval;
  if (head.includes("####[")) return readAste;
  return /^##|\]##/m.test(head) ? readHuLiu : undefined;
}
