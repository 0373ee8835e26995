// What an entry's flags and context ask of its translations.
import { NO_RULES, type Rules } from '../../message/message.ts';
import { findSyntax } from '../../message/syntaxes/index.ts';
import type { PoEntry } from './entries.ts';

/** gettext's flags, where the dialect has another name here. */
const FLAG_DIALECTS = new Map(
  Object.entries({
    'gcc-internal': 'c',
    'perl-brace': 'brace',
    'qt-plural': 'qt',
    awk: 'c',
    elisp: 'printf',
    elixir: 'rails',
    icu: 'icu',
    java: 'java-always',
    kde: 'qt',
    'kde-kuit': 'qt',
    lisp: 'scheme',
    tcl: 'c',
    'c++': 'rust',
  }),
);

export function rulesOf({ flags, context }: PoEntry): Rules {
  if (flags.length === 0) return context ? { context } : NO_RULES;
  const rules: Rules = context ? { context } : {};
  const named = flags.flatMap((flag) => /^(?!no-|possible-)([\w-]+?|c\+\+)(?:-message)?-format$/.exec(flag)?.[1] ?? []);
  const dialects = [...new Set(named.map((name) => FLAG_DIALECTS.get(name) ?? name))].filter(findSyntax);
  const syntax = [dialects.join('+'), dialects[0]].map((each) => `gettext-flag:${each}`).find(findSyntax);
  if (syntax) rules.syntax = syntax;
  else if (flags.some((flag) => /^no-.+-format$/.test(flag))) rules.syntax = 'gettext:plain';
  const limit = (name: string): number =>
    Number(flags.find((flag) => flag.startsWith(`${name}:`))?.slice(name.length + 1));
  if (limit('max-length') > 0) rules.maxLength = limit('max-length');
  if (limit('max-lines') > 0) rules.maxLines = limit('max-lines');
  return rules;
}

export const isFuzzy = ({ flags }: PoEntry): boolean => flags.includes('fuzzy');
export const withoutFuzzy = (line: string): string => line.replace(/,\s*fuzzy\b/, '').replace(/^#\s*$/, '');
