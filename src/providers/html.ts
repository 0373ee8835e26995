// Translation engines take HTML. A piece travels as a paragraph with its id, so that an answer is matched by that id,
// and one that was cut short shows by its missing end tag.
import { decodeHTMLStrict, escapeText } from 'entities';
import { type Answer, type Piece, TOKEN } from './provider.ts';

/** A value is written `{1}`, which engines place like a word. This also asks them to leave it alone. */
const untranslatable = (value: string): string => `<span translate="no">${value}</span>`;

export function toParagraph({ id, text }: Piece, protect = untranslatable): string {
  const html = text.split(TOKEN).map((part, index, parts) => {
    if (index % 3 === 0) return escapeText(part);
    if (index % 3 === 1) return '';
    if (part.startsWith('x')) return protect(`{${part.slice(1)}}`);
    return parts[index - 1] ? '</span>' : `<span id="${part}">`;
  });
  return `<p id="${id}">${html.join('')}</p>`;
}

const PARAGRAPH = /^(.*?)<p id\s*=\s*["']?(\d+)["']?\s*>(.*)<\/p>(.*)$/is;
const SPAN_OR_VALUE = /<span\b([^<>]*)>|<\/span\s*>|\{\s*(\d+)\s*\}/gi;

export function fromParagraphs(paragraphs: readonly string[]): Answer[] {
  return paragraphs.flatMap((paragraph) => {
    const [, before = '', id, inside = '', after = ''] = PARAGRAPH.exec(paragraph) ?? [];
    if (id === undefined || /<\/?p[\s>]/i.test(before + inside + after)) return [];
    const open: (string | undefined)[] = [];
    const text = (before + inside + after).replace(SPAN_OR_VALUE, (_, attributes?: string, value?: string) => {
      if (value) return `<x${value}/>`;
      const name = attributes === undefined ? open.pop() : /\bg\d+/i.exec(attributes)?.[0];
      if (attributes !== undefined) open.push(name);
      return name ? `<${attributes === undefined ? '/' : ''}${name}>` : '';
    });
    return { id, text: decodeHTMLStrict(text) };
  });
}
