import type { ModelFolder } from "../learn/model-folder.ts";
import type { Language } from "../text/language.ts";
import { english } from "./en/index.ts";
import { chinese } from "./zh/index.ts";

const FACTORIES: Record<string, (models: ModelFolder) => Language> = { en: english, zh: chinese };

export const LANGUAGE_CODES = Object.keys(FACTORIES);

/** Cheap: a language loads its dictionaries when it first needs them. */
export function createLanguage(code: string, models: ModelFolder): Language {
  return FACTORIES[code](models);
}

export { detectLanguage, UNKNOWN_LANGUAGE } from "./detect.ts";
export { LEADING_DEGREE } from "./zh/words.ts";
