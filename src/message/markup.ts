import { type Inline, isPlaceholder, splitAt, type Tag } from './pattern.ts';

const TAG = /<(\/?)([A-Za-z][\w:.-]*|\d+)(\s(?:"[^"<]*"|'[^'<]*'|[^<>"'])*?)?(\/?)>/g;
const VOID_ELEMENTS = new Set(['br', 'hr', 'img', 'wbr']);
const HTML_ELEMENTS = new Set(
  'a b big code div em font h1 h2 h3 i iframe li ol p s script small span strong style sub sup tt u ul'.split(' '),
);

/** Splits a text at its tags. `<unknown>` or `<No name>` is text unless the message closes it. */
export function splitTags(text: string, message = text): (string | Tag)[] {
  if (!text.includes('<')) return text ? [text] : [];
  const closed = new Set(Array.from(message.matchAll(/<\/([\w:.-]+)/g), (match) => match[1]));
  return splitAt(text, TAG, ([spelling, slash, name = '', , selfClosing]): Tag | undefined => {
    if (selfClosing || VOID_ELEMENTS.has(name.toLowerCase())) return { type: 'standalone', name, spelling };
    if (slash) return { type: 'close', name, spelling };
    return closed.has(name) || HTML_ELEMENTS.has(name) ? { type: 'open', name, spelling } : undefined;
  });
}

/** Finds tags, then placeholders. A placeholder inside a tag, as in `<a href="%s">`, follows that tag. */
export function withMarkup(text: string, splitPlaceholders: (text: string) => Inline[]): Inline[] {
  if (!text.includes('<')) return splitPlaceholders(text);
  return splitTags(text).flatMap((part) =>
    typeof part === 'string'
      ? splitPlaceholders(part)
      : [
          part,
          ...splitPlaceholders(part.spelling)
            .filter(isPlaceholder)
            .map((inner): Inline => ({ ...inner, inTag: true })),
        ],
  );
}
