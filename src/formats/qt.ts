import { knownTag } from '../message/languages.ts';
import { type Forms, type Message, mainText } from '../message/message.ts';
import { statedRules } from '../message/plural-forms.ts';
import { qtPluralForms } from '../message/plural-formulas.ts';
import { syntaxById } from '../message/syntaxes/index.ts';
import {
  type Entry,
  entryId,
  type Format,
  type NewKey,
  type Note,
  type Skipped,
  type SourceFile,
  type Translation,
} from './format.ts';
import { commentText } from './shared/comments.ts';
import {
  isInLocaleFolder,
  languageCodes,
  placementsByFolder,
  placementsByName,
  templatePlacement,
} from './shared/paths.ts';
import { applySplices, indentAt, insertAt, lineEndOf, type Splice } from './shared/splices.ts';
import { addChildren, childIndent, escapeText, gapBefore, outlineXml, setAttribute } from './shared/xml-edit.ts';
import {
  elementsOf,
  escapeAttribute,
  isElement,
  isText,
  parseXml,
  XML_CHARSET,
  type XmlElement,
} from './shared/xml-tree.ts';

/** Older files write a control character as `<byte value="x9"/>`. Of length variants, the first is the full text. */
function contentOf(element: XmlElement | undefined): string {
  const [variant] = element ? elementsOf(element, 'lengthvariant') : [];
  const pieces = (variant ?? element)?.children.map((node) => {
    if (isText(node)) return node.text;
    return isElement(node) && node.name === 'byte'
      ? String.fromCharCode(Number(node.attributes.value?.replace(/^x/, '0x')))
      : '';
  });
  return pieces?.join('') ?? '';
}

const childNamed = (parent: XmlElement, name: string): XmlElement | undefined =>
  parent.children.find((node): node is XmlElement => isElement(node) && node.name === name);
const fieldOf = (parent: XmlElement, name: string): string => contentOf(childNamed(parent, name));

/** Within its parent. */
function idOf(element: XmlElement): string {
  if (element.name === 'context') return entryId([fieldOf(element, 'name')]);
  if (element.name !== 'message') return element.name;
  return element.attributes.id
    ? entryId([element.attributes.id], 'id')
    : entryId([fieldOf(element, 'source')], fieldOf(element, 'comment'));
}

const isRetired = (message: XmlElement): boolean =>
  /^(obsolete|vanished)$/.test(childNamed(message, 'translation')?.attributes.type ?? '');
const isNumerus = ({ attributes }: XmlElement): boolean => attributes.numerus === 'yes';
const orderFor = (lang: string): (keyof Forms)[] => statedRules(qtPluralForms(lang), lang).order;

interface Located {
  id: string;
  context: XmlElement;
  message: XmlElement;
}

const messagesOf = (root: XmlElement): Located[] =>
  elementsOf(root, 'context').flatMap((context) => {
    const prefix = `${idOf(context).slice(0, -1)},`;
    return elementsOf(context, 'message').map((message) => ({ id: prefix + idOf(message).slice(1), context, message }));
  });

/** A live message wins over a retired one, and else the first. */
const byIdOf = (root: XmlElement): Map<string, Located> =>
  new Map(
    messagesOf(root)
      .toReversed()
      .sort((a, b) => Number(isRetired(b.message)) - Number(isRetired(a.message)))
      .map((each) => [each.id, each]),
  );

function translationOf(message: XmlElement, lang: string): Translation | undefined {
  const element = childNamed(message, 'translation');
  if (!element || isRetired(message)) return undefined;
  const written = elementsOf(element, 'numerusform').map(contentOf);
  const forms = orderFor(lang).flatMap((category, index) => (written[index] ? [[category, written[index]]] : []));
  const needsReview = element.attributes.type === 'unfinished';
  return {
    message: written.length > 0 ? Object.fromEntries(forms) : contentOf(element),
    offset: element.start,
    needsReview,
  };
}

/** As lupdate writes it. */
const escapeQt = (text: string, lineEnd: string): string =>
  escapeText(text, lineEnd).replaceAll('"', '&quot;').replaceAll("'", '&apos;');

const UNIT = '    ';

interface Draft {
  context: string;
  /** The message's id within its context, and what it needs to be written into a file that lacks it. */
  localId: string;
  opening: string;
  fields: string[];
  isPlural: boolean;
  /** None for an unfinished one. */
  translation: Message | undefined;
}

function translationElement({ translation, isPlural }: Draft, lang: string, lineEnd: string, indent: string): string {
  const opening = translation === undefined ? '<translation type="unfinished">' : '<translation>';
  if (!isPlural) return `${opening}${escapeQt(mainText(translation ?? ''), lineEnd)}</translation>`;
  const forms = orderFor(lang).map((category) =>
    typeof translation === 'object' ? (translation[category] ?? '') : (translation ?? ''),
  );
  const lines = forms.map((form) => `${lineEnd}${indent}${UNIT}<numerusform>${escapeQt(form, lineEnd)}</numerusform>`);
  return `${opening}${lines.join('')}${lineEnd}${indent}</translation>`;
}

function messageElement(draft: Draft, lang: string, lineEnd: string, indent: string): string {
  const children = [...draft.fields, translationElement(draft, lang, lineEnd, indent + UNIT)];
  return `${draft.opening}${children.map((child) => lineEnd + indent + UNIT + child).join('')}${lineEnd}${indent}</message>`;
}

class QtFile implements SourceFile {
  readonly entries: Entry[] = [];
  readonly skipped: Skipped[] = [];
  readonly #text: string;
  readonly #root: XmlElement;
  readonly #lang: string;
  readonly #ownLang: string | undefined;
  readonly #messages = new Map<string, Located>();

  constructor(text: string, lang: string, ownLang: string | undefined) {
    this.#text = text;
    this.#root = parseXml(text, 'TS').root;
    this.#lang = lang;
    this.#ownLang = ownLang;
    for (const located of messagesOf(this.#root).filter(({ message }) => !isRetired(message))) {
      const entry = this.#entry(located);
      if (this.#messages.has(entry.id)) {
        this.skipped.push({ offset: entry.offset, reason: `"${entry.name}" is defined twice; the first one is used.` });
        continue;
      }
      this.#messages.set(entry.id, located);
      this.entries.push(entry);
    }
  }

  #entry({ id, context, message }: Located): Entry {
    const source = fieldOf(message, 'source');
    const disambiguation = fieldOf(message, 'comment');
    // The source language's own file words its plurals, and the texts of messages that have only an id.
    const own = this.#ownLang === this.#lang ? translationOf(message, this.#lang) : undefined;
    const text = own && !own.needsReview && mainText(own.message) ? own.message : source;
    return {
      id,
      name: message.attributes.id ?? `${fieldOf(context, 'name')}::${source}`,
      message: isNumerus(message) && typeof text === 'string' ? { other: text } : text,
      rules: { ...(disambiguation && { context: disambiguation }), ...(isNumerus(message) && { declared: ['n'] }) },
      offset: message.start,
      description: commentText(fieldOf(message, 'extracomment')),
    };
  }

  read(target: string, lang: string): Map<string, Translation> {
    const present = /\S/.test(target)
      ? byIdOf(target === this.#text ? this.#root : parseXml(target, 'TS').root)
      : undefined;
    const translations = new Map<string, Translation>();
    for (const [id, { message: model }] of this.#messages) {
      const message = present?.get(id)?.message;
      const translation = message && translationOf(message, lang);
      if (!translation) continue;
      translation.needsReview ||=
        isNumerus(message) !== isNumerus(model) || fieldOf(message, 'source') !== fieldOf(model, 'source');
      translations.set(id, translation);
    }
    return translations;
  }

  #edit(text: string, lang: string, drafts: ReadonlyMap<string, Draft>): string {
    const root = text === this.#text ? this.#root : parseXml(text, 'TS').root;
    const present = byIdOf(root);
    const lineEnd = lineEndOf(text);
    const absent: Draft[] = [];
    const splices = [...drafts].flatMap(([id, draft]): Splice[] => {
      const message = present.get(id)?.message;
      if (!message) absent.push(draft);
      return message ? this.#rewrite(text, message, draft, lang, this.#messages.get(id)?.message) : [];
    });
    const contexts = new Map(
      elementsOf(root, 'context')
        .toReversed()
        .map((context) => [fieldOf(context, 'name'), context]),
    );
    const models = Map.groupBy(this.#messages.values(), ({ context }) => fieldOf(context, 'name'));
    const newContexts = new Map<string, string>();
    const outer = childIndent(text, root, '');
    for (const [name, ofContext] of Map.groupBy(absent, ({ context }) => context)) {
      const context = contexts.get(name);
      const indent = context ? childIndent(text, context, UNIT) : outer + UNIT;
      const add = new Map(ofContext.map((draft) => [draft.localId, messageElement(draft, lang, lineEnd, indent)]));
      const order = new Set(['name', ...(models.get(name) ?? []).map(({ message }) => idOf(message)), ...add.keys()]);
      const children = [`<name>${escapeQt(name, lineEnd)}</name>`, ...add.values()].map(
        (child) => lineEnd + indent + child,
      );
      if (context)
        for (const splice of addChildren(text, context, idOf, add, order, { lineEnd, unit: UNIT }))
          splices.push(splice);
      else newContexts.set(entryId([name]), `<context>${children.join('')}${lineEnd}${outer}</context>`);
    }
    const order = new Set([...models.keys().map((name) => entryId([name])), ...newContexts.keys()]);
    // lrelease takes the plural rule from this attribute.
    const needsLanguage =
      !root.attributes.language && drafts.values().some((draft) => draft.isPlural && draft.translation);
    if (needsLanguage) splices.push(setAttribute(text, root, 'language', lang.replaceAll('-', '_')));
    return applySplices(text, splices.concat(addChildren(text, root, idOf, newContexts, order, { lineEnd, unit: '' })));
  }

  #rewrite(text: string, message: XmlElement, draft: Draft, lang: string, model: XmlElement | undefined): Splice[] {
    const lineEnd = lineEndOf(text);
    const [old, source] = [childNamed(message, 'translation'), childNamed(message, 'source')];
    const isOutdated =
      isNumerus(message) !== draft.isPlural || (model && fieldOf(message, 'source') !== fieldOf(model, 'source'));
    if (isOutdated || !source)
      return [
        {
          start: message.start,
          end: message.end,
          text: messageElement(draft, lang, lineEnd, indentAt(text, message.start)),
        },
      ];
    const written = translationElement(draft, lang, lineEnd, indentAt(text, (old ?? source).start));
    const last = elementsOf(message).at(-1) ?? source;
    return [
      old
        ? { start: old.start, end: old.end, text: written }
        : insertAt(last.end, gapBefore(text, last, lineEnd) + written),
    ];
  }

  write(target: string, lang: string, messages: ReadonlyMap<string, Message>): string {
    const text = /\S/.test(target) ? target : this.emptyTarget(lang);
    const drafts = new Map<string, Draft>();
    for (const [id, { context, message }] of this.#messages) {
      if (!messages.has(id)) continue;
      // Locations are left to lupdate: they may be relative to those of the messages before.
      const fields = elementsOf(message)
        .filter(({ name }) => /^(source|comment|extracomment)$/.test(name))
        .map(({ start, end }) => this.#text.slice(start, end).replace(/\r?\n/g, lineEndOf(text)));
      const opening = this.#text.slice(message.start, message.open) + (message.isSelfClosing ? '>' : '');
      drafts.set(id, {
        context: fieldOf(context, 'name'),
        localId: idOf(message),
        opening,
        fields,
        isPlural: isNumerus(message),
        translation: messages.get(id),
      });
    }
    return this.#edit(text, lang, drafts);
  }

  emptyTarget(lang: string): string {
    const { version = '2.1', sourcelanguage } = this.#root.attributes;
    const source = sourcelanguage ? ` sourcelanguage="${escapeAttribute(sourcelanguage)}"` : '';
    const opening = `<TS version="${escapeAttribute(version)}" language="${lang.replaceAll('-', '_')}"${source}>`;
    return ['<?xml version="1.0" encoding="utf-8"?>', '<!DOCTYPE TS>', opening, '</TS>', ''].join(
      lineEndOf(this.#text),
    );
  }

  #draftOf({ name, message }: NewKey): Draft | undefined {
    const isPlural = typeof message !== 'string';
    const text = mainText(message);
    const usesIds = this.#messages.values().some((each) => each.message.attributes.id);
    const context = name.endsWith(`::${text}`) ? name.slice(0, -text.length - 2) : undefined;
    if (context === undefined && !usesIds) return undefined;
    return {
      context: context ?? '',
      localId: context === undefined ? entryId([name], 'id') : entryId([text]),
      opening: `<message${context === undefined ? ` id="${escapeAttribute(name)}"` : ''}${isPlural ? ' numerus="yes"' : ''}>`,
      fields: [`<source>${escapeQt(text, lineEndOf(this.#text))}</source>`],
      isPlural,
      translation: isPlural && this.#ownLang === this.#lang ? message : undefined,
    };
  }

  refuseKey(key: NewKey): string | undefined {
    if (typeof key.message !== 'string' && this.#ownLang !== this.#lang && Object.keys(key.message).length > 1)
      return 'A Qt source has one text for all numbers: give only the form "other", with %n.';
    return this.#draftOf(key)
      ? undefined
      : `Qt finds a message by its class and its text: name it like "MainWindow::${mainText(key.message)}".`;
  }

  add(keys: readonly NewKey[]): string {
    const drafts = keys.flatMap((key) => this.#draftOf(key) ?? []);
    const idFor = ({ context, localId }: Draft): string => `${entryId([context]).slice(0, -1)},${localId.slice(1)}`;
    return this.#edit(this.#text, this.#ownLang ?? this.#lang, new Map(drafts.map((draft) => [idFor(draft), draft])));
  }

  /** lupdate writes the comments afresh from the code, so a description put here would not last. */
  holds = (): Note => ({});
  annotate = (): string => this.#text;
}

const rootAttribute = (text: string, name: string): string | undefined =>
  knownTag(new RegExp(`<TS\\b[^>]*\\s${name}="([^"]+)"`).exec(text)?.[1] ?? '');

export const qt: Format = {
  id: 'qt',
  title: 'Qt Linguist TS',
  extension: '.ts',
  ...languageCodes('_'),
  bilingual: { languageOf: (text) => rootAttribute(text, 'language') },
  charset: XML_CHARSET,
  syntax: () => syntaxById('qt'),
  parse: (text, lang, { ownLang }) => new QtFile(text, lang, ownLang),
  targetRules: (lang) => ({ pluralForms: qtPluralForms(lang) }),
  outline: (text) => outlineXml(parseXml(text, 'TS').root, idOf, ['context'], text),
  keyAt: (path) => path.map((id) => /^\["(.*?)"[,\]]/.exec(id)?.[1] ?? id).join('::'),
  placements(path) {
    const found = [...placementsByName(path, '.ts'), ...placementsByFolder(path, '.ts')];
    return found.length === 0 && (isInLocaleFolder(path) || !path.includes('/'))
      ? [templatePlacement(path, '_')]
      : found;
  },
  // TypeScript has the same extension.
  isOwnFile: (text) => /^\s*</.test(text) && /<TS[\s>]/.test(text.slice(0, 4000)),
  statedLanguage: (text) => rootAttribute(text, 'sourcelanguage'),
  wiring: () => [
    'Add the new file to TRANSLATIONS in the .pro file, or to qt_add_translations in CMake, and run lrelease.',
  ],
};
