import type { Mention, Name, Names } from "../../text/language.ts";
import type { Lexicon } from "../../text/lexicon.ts";
import { PROPN } from "../../text/tags.ts";
import type { Tokens } from "../../text/tokens.ts";

const WRITER = /^(?:我|我们|本人|个人|俺|偶|咱|咱们|笔者)$/;
const UNTRACEABLE = /^(?:[他她它你]们|它|你|您|其|大家|有人|自己)$/;
const TITLE =
  "前?副?(?:总统|总理|主席|首相|国王|参?议长|[部院局市省县校会所处署司厅州团]长|秘书长|董事长|理事长|委员|[参众]?议员|发言人|教授|博士|医生|律师|大使|经理|总裁|主任|大臣|教练|记者)|先生|女士|夫人|小姐";
const IS_TITLE = new RegExp(`(?:${TITLE})$`);
/** 李总统登辉先生: surname, title, given name. */
const TITLE_INSIDE = new RegExp(`^(\\p{sc=Han})(${TITLE})(\\p{sc=Han}{2})?(?:先生|女士)?$`, "u");
const DOT = /^[·•‧・]$/;

export function chineseNames(lexicon: Lexicon): Names {
  const isNamePart = (tokens: Tokens, i: number): boolean => {
    const norm = tokens.norm(i);
    const pos = lexicon.get(norm)?.pos;
    if (IS_TITLE.test(norm) || !/\p{L}/u.test(norm)) return false;
    return pos?.startsWith("nr")
      ? tokens.tag[i] === PROPN || norm.length > 2
      : tokens.tag[i] === PROPN && pos !== "ns" && pos !== "nt";
  };

  function find(tokens: Tokens, from: number, to: number): Name[] {
    const names: Name[] = [];
    for (let start = from; start < to; start++) {
      if (!isNamePart(tokens, start)) continue;
      let end = start + 1;
      while (
        end < to &&
        (isNamePart(tokens, end) || DOT.test(tokens.norm(end - 1)) || (DOT.test(tokens.norm(end)) && end + 1 < to))
      )
        end++;
      const name = tokens.text.slice(...tokens.span(start, end));
      const role = [start - 1, end]
        .filter((i) => i >= 0 && i < tokens.count)
        .map((i) => IS_TITLE.exec(tokens.norm(i))?.[0])
        .find(Boolean);
      if (name.length > 1)
        names.push({
          kind: "name",
          token: start,
          name,
          role,
          isPerson: Boolean(role) || /^\p{sc=Han}{3}$|[·•‧・]/u.test(name),
        });
      start = end;
    }
    return names;
  }

  function mention(tokens: Tokens, from: number, to: number): Mention {
    const norm = Array.from({ length: to - from }, (_, i) => tokens.norm(from + i)).join("");
    const text = tokens.text.slice(...tokens.span(from, to));
    if (WRITER.test(norm)) return { kind: "writer" };
    if (norm === "他" || norm === "她") return { kind: "pronoun", gender: norm === "他" ? "male" : "female" };
    if (UNTRACEABLE.test(norm)) return { kind: "pronoun" };
    const titled = TITLE_INSIDE.exec(norm);
    if (titled && !/[副前该老]/.test(titled[1])) {
      const name = titled[3] ? text[0] + text.slice(1 + titled[2].length, 3 + titled[2].length) : text;
      return { kind: "name", token: from, name, role: titled[2], isPerson: true };
    }
    const role = IS_TITLE.exec(norm)?.[0];
    // A title may follow the name (赖清德副总统), and so may its Latin spelling in brackets.
    const end = tokens.end[to - 1] - (role?.length ?? /[（(][^（(]*$/.exec(text)?.[0].length ?? 0);
    const last = find(tokens, from, Math.min(to, tokens.tokenAt(end - 1) + 1)).at(-1);
    if (last && tokens.start[last.token] + last.name.length === end)
      return role ? { ...last, role, isPerson: true } : last;
    if (!role && tokens.tag[from] === PROPN)
      return { kind: "name", token: from, name: text, gender: "thing", isPerson: false };
    return {
      kind: "role",
      role: role ?? tokens.norm(to - 1),
      definite: norm === role || /^(?:该|这位|这名)/.test(norm),
      isPerson: Boolean(role),
    };
  }

  return {
    mention,
    find,
    bare: (words) => words,
    genderWords: [[], []],
    holderEnd: (_tokens, _from, to) => to,
    shortens: (short, full) =>
      (DOT.test(full.at(-short.length - 1) ?? "") && full.endsWith(short)) ||
      (DOT.test(full[short.length] ?? "") && full.startsWith(short)),
  };
}
