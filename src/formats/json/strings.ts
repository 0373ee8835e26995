// JSON whose messages are plain strings, flat or nested. The formats differ in the syntax of those.
import type { Syntax } from '../../message/pattern.ts';
import { guessSyntax } from '../../message/syntaxes/guess.ts';
import { icuSyntax } from '../../message/syntaxes/icu.ts';
import { COMMON_SYNTAX, syntaxById } from '../../message/syntaxes/index.ts';
import { vueSyntax } from '../../message/syntaxes/vue.ts';
import type { Format, FormatOptions } from '../format.ts';
import { nestedLeaves } from '../shared/leaves.ts';
import { languageCodes } from '../shared/paths.ts';
import { TreeFile } from '../shared/tree-file.ts';
import { JSON_STORAGE } from '../shared/tree-parts.ts';
import { jsonTraits } from './kind.ts';

const withSyntax = (
  syntax: (options: FormatOptions) => Syntax,
): Pick<Format, 'syntax' | 'parse' | 'readLang' | 'spellLang'> => ({
  ...languageCodes('-'),
  syntax,
  parse: (text, lang, options) =>
    new TreeFile(text, lang, JSON_STORAGE, nestedLeaves(syntax(options), lang), syntax(options)),
});

export const intlWiring: Format['wiring'] = (_, code) => [
  `Add "${code}" to the app's list of locales (for next-intl, in its routing settings) and to its language switcher.`,
  'Load the new file where the others are loaded, and compile it if the build compiles messages.',
];

export const icuJson: Format = {
  ...jsonTraits('icu'),
  ...withSyntax(() => icuSyntax),
  title: 'ICU JSON',
  manual: {
    foundAt: '`{lang}/**/*.json`, `{lang}.json`',
    notes: [
      'ICU MessageFormat as FormatJS and next-intl read it, in flat or nested objects.',
      'A message that is one plural or ordinal is shown as forms. One with exact cases, an offset, a select or text around it is shown as ICU text.',
      "Give apostrophes as the app should show them; they are doubled where ICU needs that. Only a literal brace, a literal `#` in a plural and a literal tag keep their quotes: `'{'`, `'#'`, `'<'b>`.",
    ],
  },
  wiring: intlWiring,
};

export const vueJson: Format = {
  ...jsonTraits('vue'),
  ...withSyntax(() => vueSyntax),
  title: 'vue-i18n JSON',
  manual: {
    foundAt: '`{lang}/**/*.json`, `{lang}.json`',
    notes: [
      "For vue-i18n 9 and later. Give `@` and `|` as they are; they are written as literals. A literal brace is `{'{'}`.",
      '`a | b` has the forms `one` and `other`, and `a | b | c` also `zero`, in every language: that is how the runtime chooses.',
      "The app's own `pluralRules` are not read. A translation with four or more forms counts as translated and is not checked.",
    ],
  },
  wiring: (_, code) => [
    `Add "${code}" to the messages of createI18n, or to the locales of the Nuxt module, and to the language switcher.`,
    'vue-i18n picks plural forms as English does unless the app gives it pluralRules for the language.',
  ],
};

export const plainJson: Format = {
  ...jsonTraits('json'),
  ...withSyntax(({ syntax = COMMON_SYNTAX }) => syntaxById(syntax)),
  title: 'Plain JSON',
  manual: {
    foundAt: '`{lang}/**/*.json`, `{lang}.json`',
    notes: [
      "Strings in flat or nested objects, in the channel's [syntax](#placeholder-syntaxes). An object of CLDR categories is one key with forms.",
    ],
  },
  guessSyntax,
  wiring: (_, code) => [`Load the new file where the others are loaded, and add "${code}" to the language switcher.`],
};
