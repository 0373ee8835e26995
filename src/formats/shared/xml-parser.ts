import { SaxesParser } from 'saxes';
import { FormatError, LimitError } from '../format.ts';

export const MOST_ATTRIBUTES = 1000;

export const tooManyAttributes = (offset: number): LimitError =>
  new LimitError('A tag', `${MOST_ATTRIBUTES} attributes`, offset);

/** What every reader of XML starts from. It throws `FormatError` at the first fault. */
export class XmlParser extends SaxesParser {
  #attributes = 0;
  #length = 0;

  constructor(options?: { defaultXMLVersion: '1.0' | '1.1' }) {
    super(options);
    // All of a tag's attributes are held before any reader sees one.
    this.on('opentagstart', () => (this.#attributes = 0));
    this.on('attribute', () => {
      if (++this.#attributes > MOST_ATTRIBUTES) throw tooManyAttributes(this.position - 1);
    });
  }

  override write(chunk: string | null): this {
    this.#length += chunk?.length ?? 0;
    return super.write(chunk);
  }

  override fail(message: string): this {
    throw new FormatError(`Not well-formed XML: ${message}`, Math.max(0, Math.min(this.position, this.#length) - 1));
  }
}

/** An attribute in a well-formed tag, with the space before it. Its group is the name. */
export const XML_ATTRIBUTE = /(?<!\s)\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;
