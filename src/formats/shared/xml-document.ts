// XML as a tree with spans. A file is a long list of small records, and a tree of them all is many times its size, so
// each record is handed over as it ends and then only its start tag is kept.

import { assertFileHolds, LIMITS, megabytes } from '../../limits.ts';
import { type Charset, FormatError, LimitError, tooDeep, tooLong } from '../format.ts';
import { XmlParser } from './xml-parser.ts';
import { XmlElement, type XmlNode } from './xml-tree.ts';

export interface XmlDocument {
  root: XmlElement;
  /** The entities that the file's own DOCTYPE declares, expanded. */
  entities: Map<string, string>;
}

export interface Records {
  /** `parents` starts with the root. */
  is(element: XmlElement, parents: readonly XmlElement[]): boolean;
  visit?: ((record: XmlElement, parents: readonly XmlElement[]) => void) | undefined;
  /** The tree is to keep nothing of them. */
  areDropped?: true;
}

export const XML_CHARSET: Charset = {
  of: (text) => /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?(?:8|16))([^"']+)/i.exec(text)?.[1],
  escape: (character) => `&#${character.codePointAt(0)};`,
};

const ENTITY_DECLARATION = /<!ENTITY\s+([\w.:-]+)\s+(?:"([^"]*)"|'([^']*)')\s*>/g;
const REFERENCE = /&(#x?)?([\w.:-]+);/g;
const CHUNK_CHARACTERS = 100_000;
const NO_ATTRIBUTES: Record<string, string> = Object.freeze({});

/** All that the file's references expand to is counted first, so that a small file cannot fill the memory. */
function declareEntities(text: string, doctype: string, parser: XmlParser, entities: Map<string, string>): void {
  let characters = 0;
  const expand = (whole: string, numeric: string | undefined, name: string): string => {
    const point = numeric ? Number.parseInt(name, numeric === '#x' ? 16 : 10) : Number.NaN;
    const value = point >= 0 && point <= 0x10ffff ? String.fromCodePoint(point) : (parser.ENTITIES[name] ?? whole);
    characters += value.length;
    if (characters <= LIMITS.localeFileBytes) return value;
    throw new LimitError('What the entities expand to', megabytes(LIMITS.localeFileBytes), parser.position - 1);
  };
  for (const [, name = '', doubleQuoted, singleQuoted = ''] of doctype.matchAll(ENTITY_DECLARATION)) {
    parser.ENTITIES[name] = (doubleQuoted ?? singleQuoted).replace(REFERENCE, expand);
    assertFileHolds(entities.set(name, parser.ENTITIES[name]).size, 'values');
  }
  if (entities.size === 0) return;
  for (const [whole, numeric, name = ''] of text.matchAll(REFERENCE)) expand(whole, numeric, name);
}

/** `text` starts at `base` in its file. */
function build(
  parser: XmlParser,
  text: string,
  base: number,
  records?: Records,
  unfold?: Unfold,
): XmlElement | undefined {
  const open: XmlElement[] = [];
  /** How many nodes there were when each of those began. */
  const counts: number[] = [];
  let root: XmlElement | undefined;
  let count = 0;
  let followsRecord = false;
  /** How many there are in the chunks since the last that had a new node. */
  let marks: number | undefined;
  const add = (node: XmlNode): void => {
    marks = undefined;
    assertFileHolds(++count, 'elements');
    open.at(-1)?.children.push(node);
  };

  parser.on('text', (value) => {
    // Text beside records is indentation.
    if (!followsRecord) open.at(-1)?.children.push({ text: value, isCdata: false });
  });
  parser.on('cdata', (value) => add({ text: value, isCdata: true }));
  parser.on('comment', (comment) => {
    const end = text.indexOf('>', parser.position - 1) + 1;
    add({ comment, start: base + text.lastIndexOf('<!--', end - '<!---->'.length), end: base + end });
  });
  parser.on('opentag', ({ name, attributes: written, isSelfClosing }) => {
    // The library's object is a dictionary, which takes several times the memory.
    let attributes = NO_ATTRIBUTES;
    for (const key in written)
      (attributes = attributes === NO_ATTRIBUTES ? {} : attributes)[key] = String(written[key]);
    const start = base + text.lastIndexOf('<', parser.position - 1);
    const element = new XmlElement(name, attributes, start, base + parser.position, isSelfClosing);
    followsRecord = false;
    counts.push(count);
    add(element);
    root ??= element;
    if (open.push(element) > LIMITS.nesting) throw tooDeep(start);
  });
  parser.on('closetag', () => {
    const [element, countBefore = 0] = [open.pop(), counts.pop()];
    if (!element) return;
    element.end = base + parser.position;
    if (!element.isSelfClosing) element.close = base + text.lastIndexOf('<', parser.position - 1);
    followsRecord = open.length > 0 && !!records?.is(element, open);
    if (!followsRecord) return;
    records?.visit?.(element, open);
    if (records?.areDropped) {
      open.at(-1)?.children.pop();
      count = countBefore;
    } else if (unfold) element.fold(unfold);
  });
  for (let at = 0; at < text.length; at += CHUNK_CHARACTERS) {
    const chunk = text.slice(at, at + CHUNK_CHARACTERS);
    marks ??= 0;
    parser.write(chunk);
    // The library builds a text mark by mark, and holds on to every step. A picture in base64 has few.
    if (marks !== undefined) marks += chunk.replace(/[^&\]\t\r\n"'<>?[-]+/g, '').length;
    if ((marks ?? 0) > 4 * LIMITS.messageCharacters) throw tooLong(base + at);
  }
  parser.close();
  return root;
}

type Unfold = Parameters<XmlElement['fold']>[0];

/** Reads a record's content again. Its users ask for one record many times, and then for the next. */
function unfolder(text: string, entities: XmlParser['ENTITIES']): Unfold {
  const defaultXMLVersion = /^<\?xml\s+version\s*=\s*["']1\.0|^(?!<\?xml\s)/.test(text) ? '1.0' : '1.1';
  let last: XmlElement | undefined;
  return ({ start, end }) => {
    if (last?.start !== start) {
      const parser = new XmlParser({ defaultXMLVersion });
      parser.ENTITIES = entities;
      last = build(parser, text.slice(start, end), start);
    }
    return last?.children ?? [];
  };
}

/** Given no `rootName`, any root will do. */
export function parseXml(text: string, rootName: string | undefined, records: Records): XmlDocument {
  const parser = new XmlParser();
  const entities = new Map<string, string>();
  parser.on('doctype', (doctype) => declareEntities(text, doctype, parser, entities));
  const root = build(parser, text, 0, records, unfolder(text, parser.ENTITIES));
  if (!root || root.name !== (rootName ?? root.name))
    throw new FormatError(`The root element must be <${rootName}>.`, root?.start ?? 0);
  return { root, entities };
}
