// JSON whose messages are plain strings, flat or nested. The formats differ in the syntax of those.
import type { Syntax } from '../../message/pattern.ts';
import { guessSyntax } from '../../message/syntaxes/guess.ts';
import { icuSyntax } from '../../message/syntaxes/icu.ts';
import { COMMON_SYNTAX, syntaxById } from '../../message/syntaxes/index.ts';
import { vueSyntax } from '../../message/syntaxes/vue.ts';
import type { Format, FormatOptions } from '../format.ts';
import { nestedLeaves } from '../shared/leaves.ts';
import { languageCodes } from '../shared/paths.ts';
import { JSON_STORAGE, TreeFile } from '../shared/tree-file.ts';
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
  wiring: intlWiring,
};

export const vueJson: Format = {
  ...jsonTraits('vue'),
  ...withSyntax(() => vueSyntax),
  title: 'vue-i18n JSON',
  wiring: (_, code) => [
    `Add "${code}" to the messages of createI18n, or to the locales of the Nuxt module, and to the language switcher.`,
    'vue-i18n picks plural forms as English does unless the app gives it pluralRules for the language.',
  ],
};

export const plainJson: Format = {
  ...jsonTraits('json'),
  ...withSyntax(({ syntax = COMMON_SYNTAX }) => syntaxById(syntax)),
  title: 'Plain JSON',
  guessSyntax,
  wiring: (_, code) => [`Load the new file where the others are loaded, and add "${code}" to the language switcher.`],
};
