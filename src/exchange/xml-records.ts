// TMX and TBX files are long lists of small records. Each is handed over as it ends, so no whole tree is built.
import { tooDeep } from '../formats/format.ts';
import { XmlParser } from '../formats/shared/xml-parser.ts';
import { LIMITS } from '../limits.ts';

export interface Node {
  name: string;
  attributes: Record<string, string>;
  children: (Node | string)[];
}

export function readRecords(text: string, names: readonly string[], visit: (record: Node) => void): void {
  const parser = new XmlParser();
  const open: Node[] = [];
  parser.on('opentag', (tag) => {
    const name = tag.name.replace(/^.*:/, '');
    if (open.length === 0 && !names.includes(name)) return;
    const node = { name, attributes: tag.attributes, children: [] };
    open.at(-1)?.children.push(node);
    if (open.push(node) > LIMITS.nesting) throw tooDeep(parser.position - 1);
  });
  parser.on('closetag', () => {
    const node = open.pop();
    if (node && open.length === 0) visit(node);
  });
  for (const event of ['text', 'cdata'] as const) parser.on(event, (value) => open.at(-1)?.children.push(value));
  parser.write(text).close();
}

export const childrenOf = ({ children }: Node, ...names: string[]): Node[] =>
  children.filter((child): child is Node => typeof child !== 'string' && names.includes(child.name));

export const descendantsOf = (node: Node): Node[] =>
  node.children.flatMap((child) => (typeof child === 'string' ? [] : [child, ...descendantsOf(child)]));

export const textOf = (node: Node | undefined): string =>
  node?.children.map((child) => (typeof child === 'string' ? child : textOf(child))).join('') ?? '';

export const langOf = ({ attributes }: Node): string => attributes['xml:lang'] ?? attributes.lang ?? '';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\r': '&#13;' };
// oxlint-disable-next-line no-control-regex
const SPECIAL = /[&<>"\x00-\x08\x0b-\x1f\ufffe\uffff]/g;

/** For content and attributes. XML has no way to write most control codes, so they are dropped. */
export const escaped = (text: string): string => text.replace(SPECIAL, (character) => ENTITIES[character] ?? '');
