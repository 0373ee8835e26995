// Reading and writing the elements of a TS file.
import { type Forms, type Message, mainText } from '../../message/message.ts';
import { statedRules } from '../../message/plural-forms.ts';
import { qtPluralForms } from '../../message/plural-formulas.ts';
import { entryId, type Translation } from '../format.ts';
import { escapeText } from '../shared/xml-edit.ts';
import { elementsOf, isElement, isText, type XmlElement } from '../shared/xml-tree.ts';

/** Older files write a control character as `<byte value="x9"/>`. Of length variants, the first is the full text. */
function contentOf(element: XmlElement | undefined): string {
  const [variant] = element ? elementsOf(element, 'lengthvariant') : [];
  const pieces = (variant ?? element)?.children.map((node) => {
    if (isText(node)) return node.text;
    return isElement(node) && node.name === 'byte'
      ? String.fromCharCode(Number(node.attributes.value?.replace(/^x/, '0x')))
      : '';
  });
  return pieces?.join('') ?? '';
}

export const childNamed = (parent: XmlElement, name: string): XmlElement | undefined =>
  parent.children.find((node): node is XmlElement => isElement(node) && node.name === name);
export const fieldOf = (parent: XmlElement, name: string): string => contentOf(childNamed(parent, name));

/** Within its parent. */
export function idOf(element: XmlElement): string {
  if (element.name === 'context') return entryId([fieldOf(element, 'name')]);
  if (element.name !== 'message') return element.name;
  return element.attributes.id
    ? entryId([element.attributes.id], 'id')
    : entryId([fieldOf(element, 'source')], fieldOf(element, 'comment'));
}

export const isRetired = (message: XmlElement): boolean =>
  /^(obsolete|vanished)$/.test(childNamed(message, 'translation')?.attributes.type ?? '');
export const isNumerus = ({ attributes }: XmlElement): boolean => attributes.numerus === 'yes';
const orderFor = (lang: string): (keyof Forms)[] => statedRules(qtPluralForms(lang), lang).order;

export interface Located {
  id: string;
  context: XmlElement;
  message: XmlElement;
}

export const messagesOf = (root: XmlElement): Located[] =>
  elementsOf(root, 'context').flatMap((context) => {
    const prefix = `${idOf(context).slice(0, -1)},`;
    return elementsOf(context, 'message').map((message) => ({ id: prefix + idOf(message).slice(1), context, message }));
  });

/** A live message wins over a retired one, and else the first. */
export const byIdOf = (root: XmlElement): Map<string, Located> =>
  new Map(
    messagesOf(root)
      .toReversed()
      .sort((a, b) => Number(isRetired(b.message)) - Number(isRetired(a.message)))
      .map((each) => [each.id, each]),
  );

export function translationOf(message: XmlElement, lang: string): Translation | undefined {
  const element = childNamed(message, 'translation');
  if (!element || isRetired(message)) return undefined;
  const written = elementsOf(element, 'numerusform').map(contentOf);
  const forms = orderFor(lang).flatMap((category, index) => (written[index] ? [[category, written[index]]] : []));
  const needsReview = element.attributes.type === 'unfinished';
  return {
    message: written.length > 0 ? Object.fromEntries(forms) : contentOf(element),
    offset: element.start,
    needsReview,
  };
}

/** As lupdate writes it. */
export const escapeQt = (text: string, lineEnd: string): string =>
  escapeText(text, lineEnd).replaceAll('"', '&quot;').replaceAll("'", '&apos;');

export const UNIT = '    ';

export interface Draft {
  context: string;
  /** The message's id within its context, and what it needs to be written into a file that lacks it. */
  localId: string;
  opening: string;
  fields: string[];
  isPlural: boolean;
  /** None for an unfinished one. */
  translation: Message | undefined;
}

export function translationElement(
  { translation, isPlural }: Draft,
  lang: string,
  lineEnd: string,
  indent: string,
): string {
  const opening = translation === undefined ? '<translation type="unfinished">' : '<translation>';
  if (!isPlural) return `${opening}${escapeQt(mainText(translation ?? ''), lineEnd)}</translation>`;
  const forms = orderFor(lang).map((category) =>
    typeof translation === 'object' ? (translation[category] ?? '') : (translation ?? ''),
  );
  const lines = forms.map((form) => `${lineEnd}${indent}${UNIT}<numerusform>${escapeQt(form, lineEnd)}</numerusform>`);
  return `${opening}${lines.join('')}${lineEnd}${indent}</translation>`;
}

export function messageElement(draft: Draft, lang: string, lineEnd: string, indent: string): string {
  const children = [...draft.fields, translationElement(draft, lang, lineEnd, indent + UNIT)];
  return `${draft.opening}${children.map((child) => lineEnd + indent + UNIT + child).join('')}${lineEnd}${indent}</message>`;
}
