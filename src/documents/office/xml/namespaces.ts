// A file may bind any prefix to a namespace. Rules name elements by the usual prefix, and a scope translates.
import { LimitError } from '../../../formats/format.ts';

const MOST_PREFIXES = 200;
const OOXML = /^http:\/\/(?:schemas\.openxmlformats\.org|purl\.oclc\.org\/ooxml)\//;
const ODF = 'urn:oasis:names:tc:opendocument:xmlns:';

/** By the end of the address, which Transitional and Strict OOXML share. */
const OOXML_PREFIXES = new Map([
  ['wordprocessingml/main', 'w'],
  ['spreadsheetml/main', 'x'],
  ['presentationml/main', 'p'],
  ['drawingml/main', 'a'],
  ['drawingml/chart', 'c'],
  ['drawingml/picture', 'pic'],
  ['drawingml/spreadsheetDrawing', 'xdr'],
  ['drawingml/wordprocessingDrawing', 'wp'],
  ['officeDocument/math', 'm'],
  ['officeDocument/relationships', 'r'],
  ['package/relationships', 'rel'],
  ['package/metadata/core-properties', 'cp'],
]);

const ADDRESSES = new Map([
  ['dc', 'http://purl.org/dc/elements/1.1/'],
  ['tc', 'http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments'],
  ['fo', `${ODF}xsl-fo-compatible:1.0`],
  ['svg', `${ODF}svg-compatible:1.0`],
  ['draw', `${ODF}drawing:1.0`],
  ...['office', 'text', 'style', 'table', 'presentation', 'meta'].map((name) => [name, `${ODF}${name}:1.0`] as const),
]);
const PREFIXES = new Map(Array.from(ADDRESSES, ([prefix, address]) => [address, prefix]));

const usualPrefix = (address: string): string | undefined =>
  PREFIXES.get(address) ?? OOXML_PREFIXES.get(address.replace(OOXML, '').replace('/2006/', '/'));

export function splitName(name: string): [prefix: string, local: string] {
  const colon = name.indexOf(':');
  return [name.slice(0, Math.max(colon, 0)), name.slice(colon + 1)];
}

export class Scope {
  readonly #addresses: Map<string, string>;
  readonly #usual = new Map<string, string>();
  readonly #written = new Map<string, string | undefined>();

  constructor(addresses = new Map<string, string>()) {
    this.#addresses = addresses;
  }

  /** The scope inside an element with these attributes. */
  enter(attributes: Record<string, string>): Scope {
    let addresses: Map<string, string> | undefined;
    for (const name in attributes) {
      if (name.startsWith('xmlns')) (addresses ??= new Map(this.#addresses)).set(name.slice(6), attributes[name] ?? '');
    }
    // Each scope has its own copy of them all.
    if (addresses && addresses.size > MOST_PREFIXES) throw new LimitError('It', `${MOST_PREFIXES} namespaces`, 0);
    return addresses ? new Scope(addresses) : this;
  }

  usualName(written: string): string {
    let name = this.#usual.get(written);
    if (name === undefined) {
      const [prefix, local] = splitName(written);
      const usual = usualPrefix(this.#addresses.get(prefix) ?? '');
      name = usual ? `${usual}:${local}` : written;
      this.#usual.set(written, name);
    }
    return name;
  }

  /** How this file spells a name, or nothing if it has no prefix for it. An attribute cannot use the default namespace. */
  writtenName(name: string, isAttribute: boolean): string | undefined {
    const key = isAttribute ? name : `<${name}`;
    if (!this.#written.has(key)) {
      const [usual, local] = splitName(name);
      const [prefix] =
        this.#addresses
          .entries()
          .find(([each, address]) => (each || !isAttribute) && (usualPrefix(address) ?? each) === usual) ?? [];
      const spelled = prefix === undefined ? undefined : prefix ? `${prefix}:${local}` : local;
      this.#written.set(key, usual === '' || usual === 'xml' || usual === 'xmlns' ? name : spelled);
    }
    return this.#written.get(key);
  }

  addressOf(usual: string): string {
    return this.#addresses.values().find((address) => usualPrefix(address) === usual) ?? ADDRESSES.get(usual) ?? '';
  }
}
