// Loose texts come with no file that says how they are read. Whatever looks like a placeholder is kept as it is.
import { withMarkup } from '../message/markup.ts';
import { type Inline, type Placeholder, type Syntax, splitAt, type Tag } from '../message/pattern.ts';
import { syntaxById } from '../message/syntaxes/index.ts';

export const CONTENT_TYPES = [
  'plain_text',
  'html',
  'xml',
  'markdown',
  'subtitle',
  'rtf',
  'json',
  'localization',
] as const;
export type ContentType = (typeof CONTENT_TYPES)[number];

const PLACEHOLDER =
  /\{\{[^{}\n]{1,200}\}\}|[$%]?\{[\w.$]{0,60}(?:[:,][^{}\n]{1,60})?\}|\$t\([^()\n]{1,200}\)|(?<!\d)%(?:\(\w{1,60}\)|\d{1,2}\$)?[-+0#]?\d{0,2}(?:\.\d{1,2})?l{0,2}[sdifu@](?![a-z]{2})/;

const OWN_MARKS: Partial<Record<ContentType, RegExp>> = {
  html: /<!--.*?(?:-->|$)|<[!?][^<>]*>/s,
  xml: /<!--.*?(?:-->|$)|<!\[CDATA\[|\]\]>|<[!?][^<>]*>/s,
  subtitle: /\{\\[^{}]*\}|\\[Nnh]|\d[\d:.,]{4,12} --> [^\n]*/,
  rtf: /\\(?:[a-z]+-?\d* ?|'[\da-f]{2}|[^a-z])|[{}]/,
};

const MARKDOWN_CODE = /^ {0,3}(`{3,}|~{3,}).*?(?:^ {0,3}\1|(?!.))|`[^`\n]+`|^ {0,3}\[[^\]\n]+\]: \S+/gms;
const MARKDOWN_SPAN =
  /(!?\[)([^[\]\n]+)(\]\((?:[^()\n]|\([^()\n]*\))*\)|\]\[[^[\]\n]*\])|(\*\*|~~|(?<![\w*])[*_]{1,2})(?=[^\s*_])([^\n]{1,500}?)(?<=\S)\4(?![\w*])/g;

const asPlaceholder = ([spelling]: RegExpExecArray): Placeholder => ({
  type: 'placeholder',
  name: spelling,
  format: '',
  spelling,
});

const splitTexts = (parts: Inline[], split: (text: string) => Inline[]): Inline[] =>
  parts.flatMap((part) => (typeof part === 'string' ? split(part) : [part]));

/** Links and emphasis are paired markup, so that they move with their words. */
function markdownSpans(text: string): Inline[] {
  return splitAt(text, MARKDOWN_SPAN, ([, bracket, label, destination, mark = '', words = '']): Inline[] => {
    const tag = (type: Tag['type'], spelling: string): Tag => ({ type, name: bracket ? 'a' : 'em', spelling });
    return [tag('open', bracket ?? mark), ...markdownSpans(label ?? words), tag('close', destination ?? mark)];
  }).flat();
}

function createSyntax(type: ContentType): Syntax {
  const placeholders = new RegExp(PLACEHOLDER, 'g');
  const marks = type === 'markdown' ? MARKDOWN_CODE : OWN_MARKS[type] && new RegExp(OWN_MARKS[type], 'gs');
  const inline = (text: string): Inline[] => withMarkup(text, (part) => splitAt(part, placeholders, asPlaceholder));
  return {
    id: `text:${type}`,
    parse(text) {
      const parts = marks ? splitAt(text, marks, asPlaceholder) : [text];
      return splitTexts(type === 'markdown' ? splitTexts(parts, markdownSpans) : parts, inline);
    },
    exactCategories: [],
    fallsBackToOther: true,
    mayAddForms: false,
  };
}

const TEXT_SYNTAXES = new Map(CONTENT_TYPES.map(createSyntax).map((syntax) => [syntax.id, syntax]));

export const textSyntaxId = (text: string, type: ContentType): string =>
  /\{\s*\w+\s*,\s*(plural|select|selectordinal)\s*,/.test(text) ? 'flutter' : `text:${type}`;

export const syntaxOf = (id: string): Syntax => TEXT_SYNTAXES.get(id) ?? syntaxById(id);
