// TMX and TBX files are long lists of small records, whose elements may have any namespace prefix.
import { parseXml } from '../formats/shared/xml-document.ts';
import { elementsOf, type XmlElement } from '../formats/shared/xml-tree.ts';

export const nameOf = ({ name }: XmlElement): string => name.slice(name.indexOf(':') + 1);

export function readRecords(text: string, names: readonly string[], visit: (record: XmlElement) => void): void {
  parseXml(text, undefined, { is: (element) => names.includes(nameOf(element)), visit, areDropped: true });
}

export const childrenOf = (parent: XmlElement, ...names: string[]): XmlElement[] =>
  elementsOf(parent).filter((child) => names.includes(nameOf(child)));

export const descendantsOf = (parent: XmlElement): XmlElement[] =>
  elementsOf(parent).flatMap((child) => [child, ...descendantsOf(child)]);

export const langOf = ({ attributes }: XmlElement): string => attributes['xml:lang'] ?? attributes.lang ?? '';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\r': '&#13;' };
// oxlint-disable-next-line no-control-regex
const SPECIAL = /[&<>"\x00-\x08\x0b-\x1f\ufffe\uffff]/g;

/** For content and attributes. XML has no way to write most control codes, so they are dropped. */
export const escaped = (text: string): string => text.replace(SPECIAL, (character) => ENTITIES[character] ?? '');
