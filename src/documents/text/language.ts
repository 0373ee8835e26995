import { describeLanguage, knownTag } from '../../message/languages.ts';

export const directionOf = (lang: string): 'rtl' | 'ltr' => (describeLanguage(lang).rtl ? 'rtl' : 'ltr');

/** The new value of a field in which a file states its own language or direction. */
export function languageSetting(name: string, value: string, lang: string): string | undefined {
  if (/^(?:lang|language|locale)$/i.test(name) && knownTag(value))
    return value.includes('_') ? lang.replace('-', '_') : lang;
  return /^(?:dir|direction)$/i.test(name) && /^(?:ltr|rtl)$/.test(value) ? directionOf(lang) : undefined;
}
