// HTML and XML as one kind of tree, which holds only places: text is what lies between an element's children.

import { decodeHTMLAttribute } from 'entities';
import { LimitError } from '../../../formats/format.ts';
import { MOST_ATTRIBUTES, tooManyAttributes } from '../../../formats/shared/xml-parser.ts';
import { tooLarge } from '../../../limits.ts';
import { writable } from '../../writable.ts';
import type { Draft } from '../draft.ts';
import { matchAt } from '../lines.ts';
import type { Range } from '../pieces.ts';

export interface Node extends Range {
  /** A tag's name, `#cdata`, or `#other` for a comment, an instruction or a stray tag. */
  name: string;
  /** Where the content starts and ends. */
  open: number;
  close: number;
  children: Node[];
}

const NO_CHILDREN: Node[] = [];
const MOST_NODES = 150_000;
/** Browsers stop at 512. Pages that never close their `<font>` tags come near it. */
const DEEPEST = 512;

export class TreeBuilder {
  readonly root: Node;
  readonly #open: Node[] = [];
  #count = 0;

  constructor({ start, end }: Range) {
    this.root = { name: '', start, open: start, close: end, end, children: [] };
  }

  leaf(name: string, start: number, end: number): Node {
    if (++this.#count > MOST_NODES)
      throw tooLarge('This file', `${MOST_NODES} elements`, 'Split it into several files.');
    const node = { name, start, open: end, close: end, end, children: NO_CHILDREN };
    const parent = this.#open.at(-1) ?? this.root;
    if (parent.children === NO_CHILDREN) parent.children = [node];
    else parent.children.push(node);
    return node;
  }

  open(name: string, start: number, end: number): void {
    if (this.#open.push(this.leaf(name, start, end)) > DEEPEST)
      throw new LimitError('Nesting', `${DEEPEST} levels`, start);
  }

  close(start: number, end: number): void {
    const node = this.#open.pop();
    if (!node) return;
    node.close = Math.max(start, node.open);
    node.end = Math.max(end, node.open);
  }
}

export const isElement = ({ name }: Node): boolean => !name.startsWith('#');

export const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Calls `onText` for each stretch of text and `onChild` for each child, in order. */
export function eachPart(node: Node, onText: (range: Range) => void, onChild: (child: Node) => void): void {
  let done = node.open;
  for (const child of node.children) {
    if (done < child.start) onText({ start: done, end: child.start });
    onChild(child);
    done = child.end;
  }
  if (done < node.close) onText({ start: done, end: node.close });
}

export function* descendants(node: Node): Generator<Node> {
  const stack = node.children.toReversed();
  for (let next = stack.pop(); next; next = stack.pop()) {
    yield next;
    for (let index = next.children.length; index-- > 0; ) stack.push(next.children[index] as Node);
  }
}

/** Its range is the value with its quotes. */
export interface Attribute extends Range {
  name: string;
  value: string;
  quote: string;
}

export type Attributes = ReadonlyMap<string, Attribute>;

const TAG_NAME = /<[^\s/>]+/y;
const ATTRIBUTE = /[\s/]*([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?/y;
const NO_ATTRIBUTES: Attributes = new Map();

const nameEnd = (text: string, start: number): number => start + (matchAt(TAG_NAME, text, start)?.[0].length ?? 0);

/** Of the tag at `start`, by their names in lower case. */
export function attributesAt(text: string, start: number): Attributes {
  let end = nameEnd(text, start);
  if (text[end] === '>') return NO_ATTRIBUTES;
  const attributes = new Map<string, Attribute>();
  for (let match = matchAt(ATTRIBUTE, text, end); match; match = matchAt(ATTRIBUTE, text, end)) {
    const [whole, name = '', written = ''] = match;
    end += whole.length;
    if (attributes.size > MOST_ATTRIBUTES) throw tooManyAttributes(start);
    const quote = /^["']/.exec(written)?.[0] ?? '';
    const value = decodeHTMLAttribute(quote ? written.slice(1, -1) : written);
    if (!attributes.has(name.toLowerCase()))
      attributes.set(name.toLowerCase(), { name, value, quote, start: end - written.length, end });
  }
  return attributes;
}

export const escapeText = (text: string): string =>
  writable(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export const quoteAttribute = (value: string, quote: string): string =>
  quote === "'"
    ? `'${escapeText(value).replaceAll("'", '&#39;')}'`
    : `"${escapeText(value).replaceAll('"', '&quot;')}"`;

/** Changes an attribute of the tag at `start`, or adds it. */
export function setAttribute(draft: Draft, start: number, name: string, value: string): void {
  const attributes = attributesAt(draft.text, start);
  const old = attributes.get(name);
  if (old?.value === value) return;
  if (old && old.start < old.end) draft.edit(old, () => quoteAttribute(value, old.quote));
  else if (old) draft.insertAfter(old.end, `${draft.text[old.end - 1] === '=' ? '' : '='}"${value}"`);
  else draft.insertAfter(nameEnd(draft.text, start), ` ${name}="${value}"`);
}
