// Nodes that keep their own spelling, so that what is not edited is written as it was read.
import { LimitError } from '../../../formats/format.ts';
import { XML_ATTRIBUTE } from '../../../formats/shared/xml-parser.ts';
import { escapeAttribute, escapeXml } from '../../../formats/shared/xml-tree.ts';
import { LIMITS, megabytes } from '../../../limits.ts';
import { type Scope, splitName } from './namespaces.ts';

export interface Element {
  /** With the usual prefix of its namespace. */
  name: string;
  /** The start tag as it will be written. */
  tag: string;
  endTag?: string;
  attributes: Record<string, string>;
  children: Node[];
  scope: Scope;
  parent?: Element | undefined;
  /** XML to write before it. */
  before?: string;
}

export interface Text {
  text: string;
  xml: string;
}

export type Node = Element | Text;

export const isElement = (node: Node): node is Element => 'name' in node;

export const textNode = (text: string): Text => ({ text, xml: escapeXml(text) });

export const textOf = (node: Node | undefined): string =>
  node === undefined ? '' : isElement(node) ? node.children.map(textOf).join('') : node.text;

export const elementsOf = (element: Element | undefined): Element[] => element?.children.filter(isElement) ?? [];

export const child = (element: Element | undefined, name: string): Element | undefined =>
  element?.children.find((node): node is Element => isElement(node) && node.name === name);

export function ancestor(element: Element, matches: (name: string) => boolean): Element | undefined {
  let { parent } = element;
  while (parent && !matches(parent.name)) ({ parent } = parent);
  return parent;
}

export const isInside = (element: Element, name: string): boolean => !!ancestor(element, (each) => each === name);

export const attribute = (element: Element | undefined, name: string): string | undefined =>
  element?.attributes[element.scope.writtenName(name, true) ?? name];

/** A parser would read these three as spaces. */
const quoted = (value: string): string =>
  `"${escapeAttribute(value).replace(/[\t\n\r]/g, (space) => `&#${space.charCodeAt(0)};`)}"`;

/** `undefined` removes it. */
export function setAttribute(element: Element, name: string, value: string | undefined): void {
  const old = attribute(element, name);
  if (old === value) return;
  const written = element.scope.writtenName(name, true) ?? declare(element, name);
  const spelled = value === undefined ? '' : ` ${written}=${quoted(value)}`;
  const { [written]: _old, ...others } = element.attributes;
  element.attributes = value === undefined ? others : { ...others, [written]: value };
  const end = element.tag.length - (element.tag.endsWith('/>') ? 2 : 1);
  element.tag =
    old === undefined
      ? element.tag.slice(0, end) + spelled + element.tag.slice(end)
      : element.tag.replace(XML_ATTRIBUTE, (whole, each) => (each === written ? spelled : whole));
}

function declare(element: Element, name: string): string {
  const [prefix] = splitName(name);
  const declaration = { [`xmlns:${prefix}`]: element.scope.addressOf(prefix) };
  setAttributes(element, declaration);
  element.scope = element.scope.enter(declaration);
  return name;
}

export function setAttributes(element: Element, attributes: Record<string, string | undefined>): Element {
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  return element;
}

/** Gives an attribute that is there the value that `change` makes of it, if it makes one. */
export function changeAttribute(element: Element, name: string, change: (value: string) => string | undefined): void {
  const value = attribute(element, name);
  if (value !== undefined) setAttribute(element, name, change(value) ?? value);
}

export function changeText(element: Element, change: (text: string) => string | undefined): void {
  const old = textOf(element);
  const text = change(old) ?? old;
  if (text !== old) element.children = [textNode(text)];
}

/** A new element, to stand in or beside `near`. */
export function create(
  near: Element,
  name: string,
  attributes: Record<string, string | undefined> = {},
  children: Node[] = [],
): Element {
  const written = near.scope.writtenName(name, false);
  const element = { name, tag: `<${written ?? name}/>`, attributes: {}, children, scope: near.scope };
  if (!written) declare(element, name);
  return setAttributes(element, attributes);
}

export const copyWith = (element: Element, children: Node[]): Element => ({ ...element, children });

export const clone = (element: Element): Element =>
  copyWith(
    element,
    element.children.map((node) => (isElement(node) ? clone(node) : node)),
  );

export function removeChildren(element: Element, ...names: string[]): void {
  element.children = element.children.filter((node) => !isElement(node) || !names.includes(node.name));
}

/** The child of this name, which is added first or last if there is none. */
export function ensureChild(element: Element, name: string, where: 'first' | 'last'): Element {
  const found = child(element, name) ?? create(element, name);
  if (!element.children.includes(found))
    element.children.splice(where === 'first' ? 0 : element.children.length, 0, found);
  return found;
}

/** Puts a child in place of its namesake, and before the first of `followers`: OOXML's schemas fix the order. */
export function putChild(element: Element, added: Element, followers: readonly string[]): void {
  removeChildren(element, added.name);
  const at = element.children.findIndex((node) => isElement(node) && followers.includes(node.name));
  element.children.splice(at < 0 ? element.children.length : at, 0, added);
}

/** A translation may repeat an element any number of times, so this stops past what a part may hold. */
export function toXml(root: Node): string {
  const parts: string[] = [];
  let length = 0;
  const add = (xml: string): void => {
    if ((length += xml.length) > LIMITS.documentPartBytes)
      throw new LimitError('It', `${megabytes(LIMITS.documentPartBytes)} for one unpacked part`, 0);
    parts.push(xml);
  };
  const write = (node: Node): void => {
    if (!isElement(node)) return add(node.xml);
    const { tag, children, before = '' } = node;
    const isEmptyTag = tag.endsWith('/>');
    if (isEmptyTag && children.length === 0) return add(before + tag);
    add(before + (isEmptyTag ? `${tag.slice(0, -2)}>` : tag));
    children.forEach(write);
    add(node.endTag || `</${tag.slice(1, tag.search(/[\s/>]/))}>`);
  };
  write(root);
  return parts.join('');
}

/** An element's name, attributes and children, without those that `ignored` matches; for comparing formats. */
export function fingerprint(element: Element, ignored: RegExp): string {
  const attributes = Object.entries(element.attributes).filter(([name]) => !ignored.test(name));
  const children = elementsOf(element).filter(({ name }) => !ignored.test(name));
  const inner = children.map((each) => `<${each.name} ${fingerprint(each, ignored)}>`);
  return [...attributes.map(([name, value]) => `${name}=${value}`), ...inner].sort().join(' ');
}
