import { LIMITS } from '../../limits.ts';
import {
  CATEGORIES,
  type Forms,
  formEntries,
  type Message,
  mainText,
  mapMessage,
  NO_RULES,
} from '../../message/message.ts';
import { appleSyntax } from '../../message/syntaxes/printf.ts';
import {
  type Entry,
  entryCounter,
  entryId,
  type Format,
  type NewKey,
  type Note,
  type Skipped,
  type SourceFile,
  type Translation,
  tooLong,
} from '../format.ts';
import { editBlock, type Style } from '../shared/blocks.ts';
import { applySplices, indentAt, lineEndOf, replaceSpan, type Splice } from '../shared/splices.ts';
import { XML_CHARSET } from '../shared/xml-document.ts';
import { setContent, styleIn, type XmlElement } from '../shared/xml-tree.ts';
import { inLproj } from './lproj.ts';
import {
  type Dict,
  emptyPlist,
  escapePlistText,
  parsePlist,
  readDict,
  renderDict,
  renderString,
  stringIn,
} from './plist.ts';

const FORMAT_KEY = 'NSStringLocalizedFormatKey';
const RULE_KEY = 'NSStringFormatSpecTypeKey';
const TYPE_KEY = 'NSStringFormatValueTypeKey';
const PLURAL_RULE = 'NSStringPluralRuleType';
const VARIABLE = /%(?:\d+\$)?#@([^@\s]+)@/g;

/** A format string, and the plural forms of each `%#@variable@` in it. */
interface Plural {
  format: string;
  variables: Map<string, { type: string | undefined; forms: Forms }>;
}

interface StoredPlural extends Plural {
  dict: Dict;
  variables: Map<string, { type: string | undefined; forms: Forms; dict: Dict }>;
}

function readPlural(element: XmlElement | undefined): StoredPlural | undefined {
  if (element?.name !== 'dict') return undefined;
  const dict = readDict(element);
  const format = stringIn(dict, FORMAT_KEY);
  const variables: StoredPlural['variables'] = new Map();
  for (const [name, value] of dict.values) {
    if (value.name !== 'dict') continue;
    const rule = readDict(value);
    if (stringIn(rule, RULE_KEY) !== PLURAL_RULE) return undefined;
    const forms = CATEGORIES.map((category) => [category, stringIn(rule, category)]).filter(
      ([, text]) => text !== undefined,
    );
    variables.set(name, { type: stringIn(rule, TYPE_KEY), forms: Object.fromEntries(forms), dict: rule });
  }
  const longest = variables
    .values()
    .flatMap(({ forms }) => Object.values(forms))
    .reduce((most, { length }) => Math.max(most, length), 0);
  // Each variable stands for its forms.
  if (longest * (format?.match(VARIABLE)?.length ?? 0) > LIMITS.writtenCharacters) throw tooLong(element.start);
  return format === undefined ? undefined : { format, variables, dict };
}

/** The file's plurals by key, without the elements that they were read from. */
function parsePlurals(text: string): { root: Dict; plurals: Map<string, Plural & { offset: number }> } {
  const found = new Map<XmlElement, Plural & { offset: number }>();
  const root = parsePlist(text, (element) => {
    const plural = readPlural(element);
    if (!plural) return;
    const variables = new Map(Array.from(plural.variables, ([name, { type, forms }]) => [name, { type, forms }]));
    found.set(element, { format: plural.format, variables, offset: element.start });
  });
  const plurals = root.values.entries().flatMap(([key, element]) => {
    const plural = found.get(element);
    return plural ? [[key, plural] as const] : [];
  });
  return { root, plurals: new Map(plurals) };
}

/** The usual case: one variable is the whole text, so that its forms are the message. */
function soleVariable({ format, variables }: Plural): string | undefined {
  const [name] = variables.keys();
  return variables.size === 1 && format.replace(VARIABLE, '') === '' ? name : undefined;
}

const hasSameVariables = (a: Plural, b: Plural): boolean =>
  a.variables.size === b.variables.size && [...a.variables.keys()].every((name) => b.variables.has(name));

/** The message of a translation that is built unlike its source: whole sentences, as the app would show them. */
function flatten({ format, variables }: Plural): Message {
  const [only] = variables.values();
  if (only && variables.size === 1) return mapMessage(only.forms, (form) => format.replace(VARIABLE, () => form));
  return format.replace(VARIABLE, (whole, name: string) => variables.get(name)?.forms.other ?? whole);
}

function renderPlural(key: string, { format, variables }: Plural, unit: string): string[] {
  const rules = [...variables].flatMap(([name, { type, forms }]) => {
    const pairs = [[RULE_KEY, PLURAL_RULE], ...(type ? [[TYPE_KEY, type]] : []), ...formEntries(forms)];
    return renderDict(
      name,
      pairs.flatMap(([field = '', value = '']) => renderString(field, value)),
      unit,
    );
  });
  return renderDict(key, [...renderString(FORMAT_KEY, format), ...rules], unit);
}

/** Sets some string values of a dict and removes those given as `undefined`. */
function setStrings(text: string, dict: Dict, values: [string, string | undefined][], style: Style): Splice[] {
  const add = new Map<string, string[]>();
  const remove = new Set<string>();
  const splices = values.flatMap(([key, value]) => {
    const element = dict.values.get(key);
    if (element && value !== undefined)
      return stringIn(dict, key) === value ? [] : [setContent(element, escapePlistText(value))];
    if (element) remove.add(key);
    else if (value !== undefined) add.set(key, renderString(key, value));
    return [];
  });
  return splices.concat(
    editBlock(text, dict.block, { add, remove, order: [RULE_KEY, TYPE_KEY, ...CATEGORIES] }, style),
  );
}

class StringsdictFile implements SourceFile {
  readonly entries: Entry[] = [];
  readonly skipped: Skipped[] = [];
  readonly #text: string;
  readonly #root: Dict;
  readonly #plurals: Map<string, Plural>;

  constructor(text: string) {
    this.#text = text;
    ({ root: this.#root, plurals: this.#plurals } = parsePlurals(text));
    const count = entryCounter();
    for (const [key, element] of this.#root.values) {
      const plural = this.#plurals.get(key);
      if (!plural) {
        this.skipped.push({
          offset: element.start,
          reason: `"${key}" varies by width, device or gender; only plural rules are translated.`,
        });
        continue;
      }
      const id = entryId([key]);
      const common = { rules: NO_RULES, offset: element.start };
      if (soleVariable(plural)) {
        this.entries.push({ ...common, id, name: key, message: flatten(plural) });
        continue;
      }
      this.entries.push({ ...common, id, name: key, message: plural.format, group: id });
      for (const [name, { forms }] of plural.variables) {
        this.entries.push(
          count({ ...common, id: entryId([key, name]), name: `${key}[${name}]`, message: forms, group: id }),
        );
      }
    }
  }

  read(target: string): Map<string, Translation> {
    const { plurals } = parsePlurals(target);
    const translations = new Map<string, Translation>();
    for (const [key, source] of this.#plurals) {
      const plural = plurals.get(key);
      if (!plural) continue;
      const { offset } = plural;
      if (soleVariable(source)) {
        translations.set(entryId([key]), {
          message: flatten(plural),
          offset,
          shape: plural.variables.size > 1 ? 'own' : undefined,
        });
        continue;
      }
      const shape = hasSameVariables(source, plural) ? undefined : 'own';
      translations.set(entryId([key]), { message: shape ? mainText(flatten(plural)) : plural.format, offset, shape });
      const whole = shape && flatten(plural);
      for (const name of source.variables.keys()) {
        translations.set(entryId([key, name]), {
          message: plural.variables.get(name)?.forms ?? whole ?? '',
          offset,
          shape,
        });
      }
    }
    return translations;
  }

  /** What the target should hold for a key: the source's structure, with new texts and else the present ones. */
  #intended(key: string, source: Plural, present: Plural | undefined, messages: ReadonlyMap<string, Message>): Plural {
    const sole = soleVariable(source);
    const own = messages.get(entryId([key]));
    const model = sole && present && soleVariable(present) ? present : source;
    const variables = [...model.variables].map(([name, { type, forms }]) => {
      const given = (sole ? own : messages.get(entryId([key, name]))) as Forms | undefined;
      return [name, { type, forms: given ?? present?.variables.get(name)?.forms ?? forms }] as const;
    });
    return {
      format: sole ? model.format : mainText(own ?? present?.format ?? source.format),
      variables: new Map(variables),
    };
  }

  #style(text: string, root: Dict): Style {
    return styleIn(text, root.element, styleIn(this.#text, this.#root.element, '\t').unit);
  }

  write(target: string, _lang: string, messages: ReadonlyMap<string, Message>): string {
    const root = parsePlist(target);
    const style = this.#style(target, root);
    const add = new Map<string, string[]>();
    const splices = [...this.#plurals].flatMap(([key, source]) => {
      const ids = [entryId([key]), ...source.variables.keys().map((name) => entryId([key, name]))];
      if (!ids.some((id) => messages.has(id))) return [];
      const element = root.values.get(key);
      const present = readPlural(element);
      const intended = this.#intended(key, source, present, messages);
      if (present && hasSameVariables(present, intended)) {
        const forms = [...present.variables].flatMap(([name, { dict }]) =>
          setStrings(
            target,
            dict,
            CATEGORIES.map((category) => [category, intended.variables.get(name)?.forms[category]]),
            style,
          ),
        );
        return [...setStrings(target, present.dict, [[FORMAT_KEY, intended.format]], style), ...forms];
      }
      const lines = renderPlural(key, intended, style.unit);
      if (element) return [replaceSpan(element, lines.slice(1).join(style.lineEnd + indentAt(target, element.start)))];
      add.set(key, lines);
      return [];
    });
    return applySplices(
      target,
      splices.concat(editBlock(target, root.block, { add, order: this.#plurals.keys() }, style)),
    );
  }

  emptyTarget = (): string => emptyPlist(lineEndOf(this.#text));

  refuseKey({ message }: NewKey): string | undefined {
    return typeof message === 'string' ? 'A .stringsdict file holds only plural forms.' : undefined;
  }

  add(keys: readonly NewKey[]): string {
    const style = this.#style(this.#text, this.#root);
    const add = new Map(
      keys.map(({ name, message }) => {
        const [, position = '', type = 'd'] = /%(\d+\$)?(l{0,2}[diu])/.exec(mainText(message)) ?? [];
        const variables = new Map([['count', { type, forms: message as Forms }]]);
        return [name, renderPlural(name, { format: `%${position}#@count@`, variables }, style.unit)];
      }),
    );
    return applySplices(this.#text, editBlock(this.#text, this.#root.block, { add, order: add.keys() }, style));
  }

  holds = (): Note => ({});
  annotate = (): string => this.#text;
}

export const stringsdict: Format = {
  ...inLproj,
  id: 'stringsdict',
  title: 'Apple .stringsdict',
  manual: {
    foundAt: '`{lang}.lproj/*.stringsdict`',
    notes: [],
  },
  extension: '.stringsdict',
  charset: XML_CHARSET,
  syntax: () => appleSyntax,
  parse: (text) => new StringsdictFile(text || emptyPlist('\n')),
  outline: (text) => parsePlist(text).block,
};
