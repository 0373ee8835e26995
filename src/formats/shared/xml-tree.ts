import { assertFileHolds, LIMITS } from '../../limits.ts';
import { type Charset, FormatError, tooDeep } from '../format.ts';
import type { Block, Member, Style } from './blocks.ts';
import type { Comment } from './comments.ts';
import { indentAt, lineEndOf, type Span, type Splice } from './splices.ts';
import { XmlParser } from './xml-parser.ts';

export interface XmlElement extends Span {
  name: string;
  attributes: Record<string, string>;
  children: XmlNode[];
  /** The content, or the `/>` of an element that has none. */
  open: number;
  close: number;
  isSelfClosing: boolean;
}

export interface XmlText {
  text: string;
  isCdata: boolean;
}

export type XmlNode = XmlElement | XmlText | Comment;

export interface XmlDocument {
  root: XmlElement;
  /** The entities that the file's own DOCTYPE declares, expanded. */
  entities: Map<string, string>;
}

export const isElement = (node: XmlNode): node is XmlElement => 'name' in node;
export const isText = (node: XmlNode): node is XmlText => 'text' in node;

export const XML_CHARSET: Charset = {
  of: (text) => /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?(?:8|16))([^"']+)/i.exec(text)?.[1],
  escape: (character) => `&#${character.codePointAt(0)};`,
};

const ENTITY_DECLARATION = /<!ENTITY\s+([\w.:-]+)\s+(?:"([^"]*)"|'([^']*)')\s*>/g;
const ENTITY_CHARACTERS = 2000;

/** The limit on an entity's length keeps a small file from expanding without bound. */
function declareEntities(doctype: string, parser: XmlParser, entities: Map<string, string>): void {
  for (const [, name = '', doubleQuoted, singleQuoted] of doctype.matchAll(ENTITY_DECLARATION)) {
    const value = (doubleQuoted ?? singleQuoted ?? '').replace(/&(#x?)?([\w.:-]+);/g, (whole, numeric, code) => {
      if (!numeric) return parser.ENTITIES[code] ?? whole;
      const point = Number.parseInt(code, numeric === '#x' ? 16 : 10);
      return point <= 0x10ffff ? String.fromCodePoint(point) : whole;
    });
    if (value.length > ENTITY_CHARACTERS) {
      throw new FormatError(`The entity &${name}; is longer than ${ENTITY_CHARACTERS} characters.`, parser.position);
    }
    parser.ENTITIES[name] = value;
    entities.set(name, value);
  }
}

export function parseXml(text: string, rootName: string): XmlDocument {
  const parser = new XmlParser();
  const entities = new Map<string, string>();
  const open: XmlElement[] = [];
  let root: XmlElement | undefined;
  let characters = 0;
  let count = 0;
  const fail = (message: string): never => {
    throw new FormatError(message, Math.max(0, Math.min(parser.position, text.length) - 1));
  };

  parser.on('doctype', (doctype) => declareEntities(doctype, parser, entities));
  parser.on('text', (value) => {
    characters += value.length;
    if (characters > LIMITS.localeFileBytes) fail('Its entities expand past the size limit of a locale file.');
    // Text directly inside the root is indentation.
    if (open.length > 1) open.at(-1)?.children.push({ text: value, isCdata: false });
  });
  parser.on('cdata', (value) => open.at(-1)?.children.push({ text: value, isCdata: true }));
  parser.on('comment', (comment) => {
    const end = text.indexOf('>', parser.position - 1) + 1;
    open.at(-1)?.children.push({ comment, start: text.lastIndexOf('<!--', end - '<!---->'.length), end });
  });
  parser.on('opentag', ({ name, attributes, isSelfClosing }) => {
    // An element costs twice the memory of a JSON value.
    assertFileHolds((count += 2), 'values');
    const end = parser.position;
    const start = text.lastIndexOf('<', end - 1);
    const element = {
      name,
      attributes: { ...attributes },
      children: [],
      start,
      end,
      open: isSelfClosing ? end - 2 : end,
      close: end,
      isSelfClosing,
    };
    open.at(-1)?.children.push(element);
    root ??= element;
    if (open.push(element) > LIMITS.nesting) throw tooDeep(start);
  });
  parser.on('closetag', () => {
    const element = open.pop();
    if (!element || element.isSelfClosing) return;
    element.children = element.children.slice();
    element.end = parser.position;
    element.close = text.lastIndexOf('<', element.end - 1);
  });
  parser.write(text).close();
  if (root?.name !== rootName) throw new FormatError(`The root element must be <${rootName}>.`, root?.start ?? 0);
  return { root, entities };
}

export const elementsOf = (element: XmlElement, name?: string): XmlElement[] =>
  element.children.filter(isElement).filter((child) => !name || child.name === name);

export const textOf = (element: XmlElement): string =>
  element.children.map((child) => (isText(child) ? child.text : isElement(child) ? textOf(child) : '')).join('');

export function blockIn<Item extends Member>(element: XmlElement, members: Item[]): Block<Item> {
  const { open, close, isSelfClosing, name } = element;
  return { members, open, close, separator: '', expansion: isSelfClosing ? ['>', `</${name}>`] : undefined };
}

export function setContent({ open, close, isSelfClosing, name }: XmlElement, content: string): Splice {
  return { start: open, end: close, text: isSelfClosing ? `>${content}</${name}>` : content };
}

/** A `>` is escaped only where XML demands it, as people write these files. */
export const escapeXml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll(']]>', ']]&gt;');

export const escapeAttribute = (text: string): string => escapeXml(text).replaceAll('"', '&quot;');

/** The indentation that `parent` gives its children, or `fallback` if it has none yet. */
export function styleIn(text: string, parent: XmlElement, fallback: string): Style {
  const child = parent.children.find(isElement);
  const unit = child && indentAt(text, child.start).slice(indentAt(text, parent.start).length);
  return { lineEnd: lineEndOf(text), unit: unit || fallback };
}
