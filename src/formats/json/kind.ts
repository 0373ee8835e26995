// Many libraries keep their texts in JSON. Which one wrote a file shows in its shape, its texts and the app's package.json.
import { countShowing, guessDialects, ICU_ARGUMENT } from '../../message/syntaxes/guess.ts';
import type { Format, Sample } from '../format.ts';
import { outlineJson } from '../shared/json-tree.ts';
import { isInLocaleFolder, placementsByFolder, placementsByName } from '../shared/paths.ts';

type Kind = 'chrome' | 'formatjs' | 'i18next' | 'icu' | 'json' | 'vue';

const LIBRARIES: [Kind, RegExp][] = [
  ['vue', /"(?:(?:petite-)?vue-i18n|@nuxtjs\/i18n)"\s*:/],
  [
    'icu',
    /"(?:(?:react|next|use|vue|ember)-intl|@formatjs\/[\w-]+|intl-messageformat|i18next-icu|svelte-i18n|@lingui\/core|@messageformat\/core)"\s*:/,
  ],
  ['i18next', /"(?:[\w-]+-)?i18next"\s*:/],
];

const VUE_SIGN = /@(?:\.[a-z]+)?:[\w{(]|\{'[^']+'\}|\{(?:n|count)\}.{0,200} \| | \| .{0,200}\{(?:n|count)\}/;
/** In ICU the quotes would swallow the placeholder. */
const QUOTED_PLACEHOLDER = /(?<!')'\{\w+\}'/;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function parseLeniently(text: string): { root: unknown; texts: string[] } {
  const texts: string[] = [];
  try {
    const root = JSON.parse(text, (_, value) => {
      if (typeof value === 'string') texts.push(value);
      return value;
    });
    return { root, texts };
  } catch {
    // The format's own parser says where the fault is.
    return { root: {}, texts };
  }
}

function kindOfTexts(texts: readonly string[], library: Kind | undefined): Kind {
  const count = (sign: RegExp): number => countShowing(texts, sign);
  const [single, double] = [
    count(/(?<![{$%])\{\s*\w+\s*\}(?!\})/) + count(ICU_ARGUMENT),
    count(/\{\{[^{}]+\}\}|\$t\(/),
  ];
  if (double > single) return 'i18next';
  if (count(ICU_ARGUMENT) > 0) return 'icu';
  if (library && (library !== 'i18next' || single === 0)) return library;
  if (count(VUE_SIGN) > 0) return 'vue';
  const dialects = guessDialects(texts);
  if (!dialects) return 'i18next';
  return dialects === 'brace' && count(QUOTED_PLACEHOLDER) === 0 && count(/\{\d+\}/) < single ? 'icu' : 'json';
}

function kindOf({ texts, paths, nearest }: Sample): Kind | undefined {
  const files = texts.map(parseLeniently);
  if (files.every(({ root }) => !isObject(root) || Array.isArray(root))) return undefined;
  const values = files.flatMap(({ root }) => (isObject(root) ? Object.values(root) : []));
  const allHave = (field: string): boolean =>
    values.length > 0 && values.every((value) => isObject(value) && typeof value[field] === 'string');
  if (paths.every((path) => /(^|\/)_locales\/[^/]+\/messages\.json$/.test(path))) return 'chrome';
  if (allHave('defaultMessage')) return 'formatjs';
  const hasChromeFields = (value: unknown): boolean =>
    Object.keys(value as object).every((name) => /^(message|description|placeholders)$/.test(name));
  if (allHave('message') && values.every(hasChromeFields))
    return paths.every((path) => path.endsWith('messages.json')) ? 'chrome' : 'formatjs';
  const manifest = nearest('package.json') ?? '';
  return kindOfTexts(
    files.flatMap((file) => file.texts),
    LIBRARIES.find(([, name]) => name.test(manifest))?.[0],
  );
}

const kinds = new WeakMap<Sample, Kind | undefined>();

/** What the JSON formats have in common. */
export const jsonTraits = (
  id: Kind,
): Pick<Format, 'id' | 'extension' | 'outline' | 'placements' | 'standsAlone' | 'claims'> => ({
  id,
  extension: '.json',
  outline: outlineJson,
  placements: (path) => [...placementsByFolder(path, '.json'), ...placementsByName(path, '.json')],
  standsAlone: (target) => isInLocaleFolder(target) || !/^[^{]*\//.test(target),
  claims(sample) {
    if (!kinds.has(sample)) kinds.set(sample, kindOf(sample));
    return kinds.get(sample) === id;
  },
});
