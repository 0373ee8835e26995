import { CATEGORIES, type Forms } from '../../message/message.ts';
import { i18nextSyntax } from '../../message/syntaxes/i18next.ts';
import type { Entry, Format, Translation } from '../format.ts';
import type { JsonPatch } from '../shared/json-patch.ts';
import { childOf, type JsonNode, membersOf, stringOf } from '../shared/json-tree.ts';
import { isPlural, readForms } from '../shared/leaves.ts';
import { languageCodes } from '../shared/paths.ts';
import { TreeFile } from '../shared/tree-file.ts';
import { JSON_STORAGE, type Leaves } from '../shared/tree-parts.ts';
import { jsonTraits } from './kind.ts';

const PLURAL_SUFFIX = /_(?:zero|one|two|few|many|other)$/;

const showsCount = (text: string): boolean => text.includes('{{') && /\{\{-?\s*count\b/.test(text);

const readSuffixed = (object: JsonNode | undefined, base: string): Translation | undefined =>
  readForms(object, (category) => `${base}_${category}`);

function setForms(patch: JsonPatch, base: string, forms: Forms): void {
  for (const category of CATEGORIES) patch.set(`${base}_${category}`, forms[category]);
}

/** Whether the suffixed members are this entry's forms. They may be for a plain source text that shows a count. */
const ownsForms = ({ message }: Entry, name: string, source: JsonNode | undefined): boolean =>
  typeof message !== 'string' || (showsCount(message) && !readSuffixed(source, name));

const suffixedLeaves = (sourceLang: string): Leaves => ({
  find(object, member, node) {
    const message = stringOf(node);
    if (message === undefined) return undefined;
    const base = member.replace(PLURAL_SUFFIX, '');
    const forms = base === member ? undefined : readSuffixed(object, base);
    if (forms && isPlural(forms.message, sourceLang)) {
      if (forms.offset !== node.start) return null;
      const rules = base.endsWith('_ordinal') ? { ordinal: true as const } : {};
      return { ...forms, member: base, shownAs: childOf(object, base) ? `${base}_other` : base, kind: 'plural', rules };
    }
    const isOldPlural = member.endsWith('_plural') && childOf(object, member.slice(0, -'_plural'.length));
    const remark = isOldPlural ? 'has the plural suffix of JSON v3 and is treated as a plain key.' : undefined;
    return { member, message, offset: node.start, remark };
  },
  read(entry, name, object, source) {
    const forms = ownsForms(entry, name, source) ? readSuffixed(object, name) : undefined;
    const node = forms || typeof entry.message !== 'string' ? undefined : childOf(object, name);
    const message = stringOf(node);
    return node && message !== undefined ? { message, offset: node.start } : forms;
  },
  write(patch, message, { entry, name, source }) {
    if (typeof message === 'string') patch.set(name, message);
    if (ownsForms(entry, name, source)) setForms(patch, name, typeof message === 'string' ? {} : message);
  },
  add: (patch, name, message) =>
    typeof message === 'string' ? patch.set(name, message) : setForms(patch, name, message),
  refuse({ name }) {
    if (name.includes(':') && !/\s/.test(name))
      return 'i18next reads the part before ":" as a namespace, and there is no such file.';
    return PLURAL_SUFFIX.test(name)
      ? 'i18next reads this ending as a plural form. Leave it out and give "forms".'
      : undefined;
  },
  namesInOrder(object) {
    const names: string[] = [];
    for (const { id, node } of membersOf(object)) {
      const base = id.replace(PLURAL_SUFFIX, '');
      if (base === id) names.push(id);
      if (base !== id || showsCount(stringOf(node) ?? '')) names.push(...CATEGORIES.map((each) => `${base}_${each}`));
    }
    return names;
  },
});

export const i18next: Format = {
  ...jsonTraits('i18next'),
  ...languageCodes('-'),
  title: 'i18next JSON',
  manual: {
    foundAt: '`{lang}/**/*.json`, `{lang}.json`',
    notes: [
      'JSON v4 with `{{...}}` and `$t(...)`. The suffixes `_one`, `_other` and so on form one key, as does `_ordinal_one`; a context suffix is part of the name. `_zero` is asked for in every language if the source has it.',
      'A v3 `_plural` key is treated as a plain one, and reported. Custom separators and delimiters are not supported.',
      "`init` tells the JSON formats apart by their texts and by the nearest `package.json`. With no sign at all it takes i18next, and with only `{name}` it takes ICU. Change the channel's `format` if that is wrong.",
    ],
  },
  namespaced: true,
  syntax: () => i18nextSyntax,
  parse: (text, lang) => new TreeFile(text, lang, JSON_STORAGE, suffixedLeaves(lang), i18nextSyntax),
  wiring: (_, code) => [
    `If i18next.init has supportedLngs or preload, add "${code}".`,
    `If it is given a static resources object, import the new files into it under "${code}".`,
    `Add "${code}" to the language switcher, and load the date library's locale for it.`,
  ],
};
