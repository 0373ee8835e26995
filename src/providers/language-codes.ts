import { baseLanguage } from '../message/languages.ts';

/** An engine's code for a tag: the one that it has for the region or the script, or else for the language. */
export function engineCode(lang: string, codes: Readonly<Record<string, string>>): string {
  const base = baseLanguage(lang);
  return codes[lang] ?? codes[`${base}-${new Intl.Locale(lang).maximize().script}`] ?? codes[base] ?? base;
}
