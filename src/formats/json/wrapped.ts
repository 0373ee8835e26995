// JSON in which each message is an object with its description: Chrome's messages, and what FormatJS extracts.
import { knownTag } from '../../message/languages.ts';
import { mainText, NO_RULES, type Rules } from '../../message/message.ts';
import type { Syntax } from '../../message/pattern.ts';
import { icuSyntax } from '../../message/syntaxes/icu.ts';
import { syntaxById } from '../../message/syntaxes/index.ts';
import type { Format } from '../format.ts';
import { JsonPatch, type JsonValue } from '../shared/json-patch.ts';
import { childOf, type JsonNode, membersOf, stringOf } from '../shared/json-tree.ts';
import { stringLeaves } from '../shared/leaves.ts';
import { languageCodes } from '../shared/paths.ts';
import { TreeFile } from '../shared/tree-file.ts';
import { JSON_STORAGE, type Leaves } from '../shared/tree-parts.ts';
import { jsonTraits } from './kind.ts';
import { intlWiring } from './strings.ts';

const FIELDS = ['message', 'defaultMessage'];

const fieldOf = (node: JsonNode | undefined): string | undefined =>
  FIELDS.find((field) => stringOf(childOf(node, field)) !== undefined);

function wrappedLeaves(syntax: Syntax, usualField: string, mayBeFlat: boolean): Leaves {
  const strings = stringLeaves(syntax);
  return {
    isFlat: true,
    find(_, member, node) {
      const field = fieldOf(node) ?? '';
      const text = childOf(node, field);
      const leaf = node.type === 'object' && text ? strings.find(node, field, text) : undefined;
      return leaf && { ...leaf, member, description: stringOf(childOf(node, 'description')) };
    },
    read(entry, name, object) {
      const node = childOf(object, name);
      if (node?.type !== 'object') return mayBeFlat ? strings.read(entry, name, object, undefined) : undefined;
      return strings.read(entry, fieldOf(node) ?? '', node, undefined);
    },
    write(patch, message, at) {
      const { name, object, source } = at;
      const model = childOf(object, name) ?? (object?.type === 'object' ? object.members[0]?.node : undefined);
      if (mayBeFlat && model?.type === 'literal') return strings.write(patch, message, at);
      const field = fieldOf(model) ?? fieldOf(childOf(source, name)) ?? usualField;
      strings.write(patch.child(name), message, { ...at, name: field });
    },
    add: (patch, name, message) => strings.add(patch.child(name), usualField, message),
    refuse: (key) => strings.refuse(key),
    describe: (patch, name, description) => patch.child(name).set('description', description || undefined),
  };
}

function toValue(node: JsonNode): JsonValue {
  if (node.type === 'literal') return node.value;
  if (node.type === 'array') return node.items.map(toValue);
  return membersOf(node).reduce((object, member) => object.set(member.id, toValue(member.node)), new JsonPatch());
}

const placeholdersOf = (message: JsonNode | undefined): ReturnType<typeof membersOf> =>
  membersOf(childOf(message, 'placeholders'));

function placeholderRules(message: JsonNode): Rules {
  const placeholders = placeholdersOf(message);
  if (placeholders.length === 0) return NO_RULES;
  const notes = placeholders.map(({ id, node }) => {
    const example = stringOf(childOf(node, 'example'));
    return [`$${id.toUpperCase()}$`, example ? `e.g. ${example}` : (stringOf(childOf(node, 'content')) ?? '')];
  });
  return { declared: placeholders.map(({ id }) => id.toLowerCase()), placeholderNotes: Object.fromEntries(notes) };
}

const NAMED_PLACEHOLDER = /\$([\w@]+)\$/g;

/** The names that a message uses and does not define. Chrome refuses to load an extension that has one. */
function undefinedIn(text: string, message: JsonNode | undefined): string[] {
  const defined = new Set(placeholdersOf(message).map(({ id }) => id.toLowerCase()));
  return Array.from(text.matchAll(NAMED_PLACEHOLDER), ([, name = '']) => name.toLowerCase()).filter(
    (name) => !defined.has(name),
  );
}

function chromeLeaves(): Leaves {
  const wrapped = wrappedLeaves(syntaxById('chrome'), 'message', false);
  return {
    ...wrapped,
    find(object, member, node) {
      const leaf = wrapped.find(object, member, node);
      return leaf && { ...leaf, rules: placeholderRules(node) };
    },
    read(entry, name, object, source) {
      const translation = wrapped.read(entry, name, object, source);
      const lacking =
        typeof translation?.message === 'string' ? undefinedIn(translation.message, childOf(object, name)) : [];
      const isMendable = lacking.some((each) => entry.rules.declared?.includes(each));
      return translation && isMendable ? { ...translation, shape: 'undeclared' } : translation;
    },
    write(patch, message, at) {
      wrapped.write(patch, message, at);
      // Each language's file must define the placeholders again.
      const lacking = undefinedIn(mainText(message), childOf(at.object, at.name));
      for (const { id, node } of placeholdersOf(childOf(at.source, at.name))) {
        if (lacking.includes(id.toLowerCase())) patch.child(at.name).child('placeholders').set(id, toValue(node));
      }
    },
    add(patch, name, message) {
      wrapped.add(patch, name, message);
      for (const [index, id] of [...new Set(undefinedIn(mainText(message), undefined))].entries())
        patch
          .child(name)
          .child('placeholders')
          .child(id)
          .set('content', `$${index + 1}`);
    },
    refuse: (key) =>
      /^(?!@@)[\w@]+$/.test(key.name)
        ? wrapped.refuse(key)
        : 'A message name has only letters, digits, "_" and "@", and does not start with "@@".',
  };
}

export const chrome: Format = {
  ...jsonTraits('chrome'),
  ...languageCodes('_'),
  title: 'Chrome extension messages',
  manual: {
    foundAt: '`_locales/{lang}/messages.json`',
    description: '`description`',
    notes: [
      'A translation gets a copy of the `placeholders` that it uses. `init` reads `default_locale` from `manifest.json`.',
      'Give a dollar sign as it is, but double it before a digit or a name that ends in one: `US$$5`.',
      '`zh-Hans` and `zh-Hant` go into `zh_CN` and `zh_TW`.',
    ],
  },
  syntax: () => syntaxById('chrome'),
  parse: (text, lang) => new TreeFile(text, lang, JSON_STORAGE, chromeLeaves(), syntaxById('chrome')),
  settings: (nearest) => ({
    options: {},
    sourceLang: knownTag(/"default_locale"\s*:\s*"([^"]+)"/.exec(nearest('manifest.json') ?? '')?.[1] ?? ''),
  }),
  // Chrome knows Chinese only by region, and no other spelling of a folder's name.
  spellLang: (lang) => ({ 'zh-Hans': 'zh_CN', 'zh-Hant': 'zh_TW' })[lang] ?? lang.replaceAll('-', '_'),
  wiring: (_, code) => [`The browser finds _locales/${code} by itself, if it is one of the locales that it supports.`],
};

export const formatjs: Format = {
  ...jsonTraits('formatjs'),
  ...languageCodes('-'),
  title: 'FormatJS messages',
  manual: {
    foundAt: '`{lang}/**/*.json`, `{lang}.json`',
    description: '`description`',
    notes: [
      "ICU JSON in which each text is the `defaultMessage` or `message` of an object, as `formatjs extract` writes it. A translation's file may be flat instead, and stays so.",
    ],
  },
  syntax: () => icuSyntax,
  parse(text, lang) {
    const field = /"defaultMessage"\s*:/.test(text) || !/"message"\s*:/.test(text) ? 'defaultMessage' : 'message';
    return new TreeFile(text, lang, JSON_STORAGE, wrappedLeaves(icuSyntax, field, true), icuSyntax);
  },
  wiring: intlWiring,
};
