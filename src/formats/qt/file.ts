import { type Message, mainText } from '../../message/message.ts';
import {
  type Entry,
  entryId,
  type NewKey,
  type Note,
  type Skipped,
  type SourceFile,
  type Translation,
} from '../format.ts';
import { commentText } from '../shared/comments.ts';
import { applySplices, indentAt, insertAt, lineEndOf, type Splice } from '../shared/splices.ts';
import { addChildren, childIndent, gapBefore, setAttribute } from '../shared/xml-edit.ts';
import { elementsOf, escapeAttribute, parseXml, type XmlElement } from '../shared/xml-tree.ts';
import {
  byIdOf,
  childNamed,
  type Draft,
  escapeQt,
  fieldOf,
  idOf,
  isNumerus,
  isRetired,
  type Located,
  messageElement,
  messagesOf,
  translationElement,
  translationOf,
  UNIT,
} from './messages.ts';

export class QtFile implements SourceFile {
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
