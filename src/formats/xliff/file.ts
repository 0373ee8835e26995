import type { Message, Rules } from '../../message/message.ts';
import type { Syntax } from '../../message/pattern.ts';
import {
  type Entry,
  entryId,
  FormatError,
  type NewKey,
  type Note,
  type Skipped,
  type SourceFile,
  type Translation,
} from '../format.ts';
import { commentText } from '../shared/comments.ts';
import { applySplices, lineEndOf, type Splice } from '../shared/splices.ts';
import { readSourceValue, readTargetValue, refuseForms, writeNewValue, writeValue } from '../shared/values.ts';
import { addChildren, childIndent, escapeText, setAttribute } from '../shared/xml-edit.ts';
import { elementsOf, escapeAttribute, setContent, styleIn, textOf, type XmlElement } from '../shared/xml-tree.ts';
import {
  idOf,
  isTranslatable,
  nameOf,
  parseXliff,
  type Segment,
  stateOf,
  type Unit,
  type XliffDocument,
} from './document.ts';
import { placeholderNotes, protectedTerms, readInline, writeInline } from './inline.ts';
import { copyUnits, emptyXliff, setTarget } from './writer.ts';

const UNTRANSLATED = /^(new|needs-translation|initial)$/;

interface Place {
  entry: Entry;
  unit: Unit;
  index: number;
  /** What is translated: the `<source>`, or the `<target>` in the source language's own file. */
  model: XmlElement;
}

const sourceTextOf = ({ segments }: Unit): string =>
  commentText(segments.map(({ source }) => readInline(source)).join('\0'));

/** In Symfony's files the source is what the code asks for. */
const isKey = (source: XmlElement): boolean => /^[\w.-]+$/.test(readInline(source));

const isCounted = ({ element }: Unit): boolean =>
  /^\d{1,6}$/.test(element.attributes.id ?? '') && !element.attributes.resname;

function notesOf({ element }: Unit): { description: string; meaning: string } {
  const notes = [element, ...elementsOf(element, 'notes')].flatMap((parent) => elementsOf(parent, 'note'));
  const kindOf = ({ attributes }: XmlElement): string => attributes.from ?? attributes.category ?? '';
  const join = (some: XmlElement[]): string => commentText(some.map(textOf).join(' '));
  return {
    description: join(notes.filter((note) => !/^(meaning|location|file-source|state|section)$/.test(kindOf(note)))),
    meaning: join(notes.filter((note) => kindOf(note) === 'meaning')),
  };
}

function rulesOf({ element: { attributes } }: Unit, model: XmlElement, context: string): Rules {
  const [notes, guarded] = [placeholderNotes(model), protectedTerms(model)];
  const maxLength = attributes['size-unit'] === 'char' ? Number(attributes.maxwidth) : 0;
  return {
    ...(context && { context }),
    ...(notes && { placeholderNotes: notes }),
    ...(guarded.length > 0 && { guarded }),
    ...(maxLength > 0 && { maxLength }),
  };
}

export class XliffFile implements SourceFile {
  readonly entries: Entry[] = [];
  readonly skipped: Skipped[] = [];
  readonly #document: XliffDocument;
  readonly #places: Place[] = [];
  readonly #units = new Map<string, Unit>();
  readonly #syntax: Syntax;
  readonly #hasSeveralFiles: boolean;
  readonly #isOfSourceLanguage: boolean;

  constructor(text: string, syntax: Syntax, isOfSourceLanguage: boolean) {
    this.#document = parseXliff(text);
    this.#syntax = syntax;
    this.#isOfSourceLanguage = isOfSourceLanguage;
    this.#hasSeveralFiles = elementsOf(this.#document.root, 'file').length > 1;
    for (const unit of this.#document.units) {
      const id = entryId(this.#pathOf(unit));
      if (this.#units.has(id))
        this.skipped.push({
          offset: unit.element.start,
          reason: `"${nameOf(unit.element)}" is defined twice; the first one is used.`,
        });
      else this.#collect(id, unit);
    }
  }

  #pathOf({ element, containers: [file] }: Unit): string[] {
    const own = element.attributes.resname ?? element.attributes.id ?? '';
    return this.#hasSeveralFiles ? [file?.attributes.original ?? file?.attributes.id ?? '', own] : [own];
  }

  #collect(unitId: string, unit: Unit): void {
    this.#units.set(unitId, unit);
    const { description, meaning } = notesOf(unit);
    const group = unit.segments.length > 1 ? unitId : undefined;
    unit.segments.forEach(({ source, target, holder }, index) => {
      const model = this.#isOfSourceLanguage && target && readInline(target) ? target : source;
      const { message, rules, locked } = readSourceValue(readInline(model), this.#syntax);
      const entry = {
        id: index === 0 ? unitId : entryId([...this.#pathOf(unit), index]),
        name:
          (model === target && !unit.element.attributes.resname && !group && isKey(source)
            ? readInline(source)
            : nameOf(unit.element)) + (group ? `[${index}]` : ''),
        message,
        rules: { ...rules, ...rulesOf(unit, model, meaning) },
        offset: holder.start,
        description,
        locked: locked || !isTranslatable(unit),
        group,
      };
      this.entries.push(entry);
      this.#places.push({ entry, unit, index, model });
    });
  }

  #open(target: string): XliffDocument {
    const document = target === this.#document.text ? this.#document : parseXliff(target);
    if (document.isVersion2 !== this.#document.isVersion2)
      throw new FormatError('This file and its source are different versions of XLIFF.', document.root.start);
    return document;
  }

  /** The target's unit for each of the source's: the one with its id or, where ids are mere counters, with its text. */
  #pair(target: XliffDocument): Map<Unit, Unit> {
    const byId = new Map(target.units.toReversed().map((unit) => [entryId(this.#pathOf(unit)), unit]));
    const pairs = new Map<Unit, Unit>();
    const unsure: [Unit, Unit | undefined][] = [];
    for (const [id, unit] of this.#units) {
      const twin = byId.get(id);
      if (twin && sourceTextOf(twin) === sourceTextOf(unit)) pairs.set(unit, twin);
      else unsure.push([unit, twin]);
    }
    const taken = new Set(pairs.values());
    const spare = Map.groupBy(
      unsure.length > 0 ? target.units.filter((unit) => !taken.has(unit) && isCounted(unit)) : [],
      sourceTextOf,
    );
    for (const [unit] of unsure) {
      const namesake = spare.get(sourceTextOf(unit))?.shift();
      if (namesake) taken.add(pairs.set(unit, namesake).get(unit) as Unit);
    }
    for (const [unit, twin] of unsure) if (twin && !pairs.has(unit) && !taken.has(twin)) pairs.set(unit, twin);
    return pairs;
  }

  read(target: string): Map<string, Translation> {
    const translations = new Map<string, Translation>();
    const pairs = /\S/.test(target) ? this.#pair(this.#open(target)) : undefined;
    for (const { entry, unit, index } of this.#places) {
      const twin = pairs?.get(unit);
      const segment = twin?.segments[index];
      if (!twin || !segment?.target) continue;
      const [raw, state] = [readInline(segment.target), stateOf(segment)];
      // Tools fill a new target with its source.
      if (UNTRANSLATED.test(state) && commentText(raw) === commentText(readInline(segment.source))) continue;
      const translation = readTargetValue(raw, entry, this.#syntax, segment.target.start);
      translation.needsReview =
        UNTRANSLATED.test(state) || state.startsWith('needs-') || sourceTextOf(twin) !== sourceTextOf(unit);
      if (twin.segments.length !== unit.segments.length) translation.shape = 'broken';
      translations.set(entry.id, translation);
    }
    return translations;
  }

  write(target: string, lang: string, messages: ReadonlyMap<string, Message>): string {
    const source = this.#document;
    const document = this.#open(/\S/.test(target) ? target : this.emptyTarget(lang));
    const { text, root } = document;
    const pairs = this.#pair(document);
    const lineEnd = lineEndOf(text);
    const marksState = document.units.every(({ segments }) => !segments[0]?.target) || /\sstate=/.test(text);
    const countersOf = (units: Unit[]): number[] =>
      units.filter(isCounted).map(({ element }) => Number(element.attributes.id));
    const counters = new Set(countersOf(document.units));
    let lastCounter = [...counters, ...countersOf(source.units)].reduce((most, each) => Math.max(most, each), 0);
    const copies = new Map<Unit, Splice[]>();
    const splices: Splice[] = [];
    for (const [unit, places] of Map.groupBy(
      this.#places.filter(({ entry }) => messages.has(entry.id)),
      (place) => place.unit,
    )) {
      const contents = new Map(
        places.map(({ entry, index, model }) => [
          index,
          writeInline(writeValue(messages.get(entry.id) ?? '', entry.rules, this.#syntax), model, source.text, lineEnd),
        ]),
      );
      const twin = pairs.get(unit);
      if (twin?.segments.length === unit.segments.length) {
        for (const [index, content] of contents) {
          const [segment, model] = [twin.segments[index], unit.segments[index]] as [Segment, Segment];
          splices.push(...setTarget(text, segment, content, marksState));
          if (commentText(readInline(segment.source)) !== commentText(readInline(model.source)))
            splices.push(setContent(segment.source, source.text.slice(model.source.open, model.source.close)));
        }
        continue;
      }
      const edits = unit.segments.flatMap((segment, index) =>
        this.#copiedTarget(segment, contents.get(index), marksState),
      );
      if (twin) {
        const moved = edits.map((edit) => ({
          ...edit,
          start: edit.start - unit.element.start,
          end: edit.end - unit.element.start,
        }));
        splices.push({
          start: twin.element.start,
          end: twin.element.end,
          text: applySplices(source.text.slice(unit.element.start, unit.element.end), moved),
        });
      } else {
        // The target may have given this number to another text.
        const isTaken = isCounted(unit) && counters.has(Number(unit.element.attributes.id));
        if (isTaken) edits.push(setAttribute(source.text, unit.element, 'id', String(++lastCounter)));
        copies.set(unit, edits);
      }
    }
    if (document.isVersion2 && !root.attributes.trgLang && messages.size > 0)
      splices.push(setAttribute(text, root, 'trgLang', lang));
    return applySplices(text, splices.concat(copyUnits(source, document, copies)));
  }

  /** A unit copied from the source must not bring along a target in the source file's own language. */
  #copiedTarget(segment: Segment, content: string | undefined, marksState: boolean): Splice[] {
    const { text } = this.#document;
    const { holder, target } = segment;
    const foreign = [...elementsOf(holder, 'alt-trans'), ...(target ? [target] : [])];
    const removals = foreign.map(({ start, end }) => ({ start: text.lastIndexOf('>', start) + 1, end, text: '' }));
    if (holder.attributes.approved) removals.push(setAttribute(text, holder, 'approved', undefined));
    return content === undefined
      ? removals
      : [...setTarget(text, { ...segment, target: undefined }, content, marksState), ...removals];
  }

  emptyTarget = (lang: string): string => emptyXliff(this.#document, lang);

  #home(): XmlElement | undefined {
    const [file] = elementsOf(this.#document.root, 'file');
    return this.#document.isVersion2 ? file : file && elementsOf(file, 'body')[0];
  }

  refuseKey(key: NewKey): string | undefined {
    if (!this.#home()) return 'The file has no <file> or <body> to put it in.';
    if (this.#document.isVersion2 && !/^[\p{L}\d_.:-]+$/u.test(key.name))
      return 'An XLIFF 2 id has only letters, digits, ".", "-", "_" and ":".';
    return refuseForms(key, this.#syntax);
  }

  add(keys: readonly NewKey[]): string {
    const { text, root, isVersion2 } = this.#document;
    const home = this.#home() ?? root;
    const style = styleIn(text, root, '  ');
    const indent = childIndent(text, home, style.unit);
    // Where sources are keys, as in Symfony, the text is the target.
    const isKeyed = this.#isOfSourceLanguage && this.#places.some(({ model }) => model.name === 'target');
    const wrap = (name: string, attributes: string, children: string[], depth: number): string => {
      const line = (level: number): string => style.lineEnd + indent + style.unit.repeat(level);
      return `<${name}${attributes}>${children.map((child) => line(depth + 1) + child).join('')}${line(depth)}</${name}>`;
    };
    const unitFor = ({ name, message }: NewKey): string => {
      const content = escapeText(writeNewValue(message, this.#syntax), style.lineEnd).replace(
        /&lt;((?:x|ph) id="[\w-]+"\/)&gt;/g,
        '<$1>',
      );
      const texts = isKeyed
        ? [`<source>${escapeText(name, style.lineEnd)}</source>`, `<target>${content}</target>`]
        : [`<source>${content}</source>`];
      const id = ` id="${escapeAttribute(name)}"`;
      return isVersion2 ? wrap('unit', id, [wrap('segment', '', texts, 1)], 0) : wrap('trans-unit', id, texts, 0);
    };
    const add = new Map(keys.map((key) => [`unit ${key.name}`, unitFor(key)]));
    return applySplices(text, addChildren(text, home, idOf, add, add.keys(), style));
  }

  /** Extraction tools write the file afresh from the code, so a description put here would not last. */
  holds = (): Note => ({});
  annotate = (): string => this.#document.text;
}
