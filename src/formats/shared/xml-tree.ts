import type { Block, Member, Style } from './blocks.ts';
import type { Comment } from './comments.ts';
import { indentAt, lineEndOf, type Span, type Splice } from './splices.ts';

export class XmlElement implements Span {
  readonly name: string;
  readonly attributes: Record<string, string>;
  readonly start: number;
  end: number;
  /** The content, or the `/>` of an element that has none. */
  readonly open: number;
  close: number;
  readonly isSelfClosing: boolean;
  #content: XmlNode[] | ((element: XmlElement) => XmlNode[]) = [];

  /** `end` is that of the start tag. */
  constructor(name: string, attributes: Record<string, string>, start: number, end: number, isSelfClosing: boolean) {
    this.name = name;
    this.attributes = attributes;
    this.start = start;
    this.end = end;
    this.open = isSelfClosing ? end - 2 : end;
    this.close = end;
    this.isSelfClosing = isSelfClosing;
  }

  get children(): XmlNode[] {
    return typeof this.#content === 'function' ? this.#content(this) : this.#content;
  }

  /** Forgets the children. From now on they are parsed again when they are asked for. */
  fold(unfold: (element: XmlElement) => XmlNode[]): void {
    this.#content = unfold;
  }
}

export interface XmlText {
  text: string;
  isCdata: boolean;
}

export type XmlNode = XmlElement | XmlText | Comment;

export const isElement = (node: XmlNode): node is XmlElement => node instanceof XmlElement;
export const isText = (node: XmlNode): node is XmlText => 'text' in node;

export const elementsOf = (element: XmlElement, name?: string): XmlElement[] =>
  element.children.filter((child): child is XmlElement => isElement(child) && (!name || child.name === name));

export const childNamed = (parent: XmlElement, name: string): XmlElement | undefined =>
  parent.children.find((child): child is XmlElement => isElement(child) && child.name === name);

export function textOf(element: XmlElement | undefined): string {
  let text = '';
  for (const child of element?.children ?? [])
    text += isText(child) ? child.text : isElement(child) ? textOf(child) : '';
  return text;
}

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
