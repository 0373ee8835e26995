import { withMarkup } from '../markup.ts';
import { DEFAULT_COUNT_NAME, type Inline, type Placeholder, type Syntax, splitAt } from '../pattern.ts';

const INTERPOLATION = /\{\{([^{}]+)\}\}|\$t\(([^()]+)\)/g;

function toPlaceholder({ 0: spelling, 1: body, 2: nested = '' }: RegExpExecArray): Placeholder {
  const inside = body ?? nested;
  const comma = inside.indexOf(',');
  const target = (comma < 0 ? inside : inside.slice(0, comma)).trim();
  const format = comma < 0 ? '' : inside.slice(comma + 1).replace(/\s/g, '');
  if (body === undefined) return { type: 'placeholder', name: `$t(${target})`, format, spelling, isReference: true };
  // `{{- name}}` turns off HTML escaping, so adding or dropping the dash changes what is shown.
  const name = target[0] === '-' ? target.slice(1).trimStart() : target;
  const unescaped = name === target ? '' : '-';
  return { type: 'placeholder', name, format: unescaped + format, spelling, isNumber: name === DEFAULT_COUNT_NAME };
}

const splitPlaceholders = (text: string): Inline[] =>
  text.includes('{{') || text.includes('$t(') ? splitAt(text, INTERPOLATION, toPlaceholder) : [text];

export const i18nextSyntax: Syntax = {
  id: 'i18next',
  parse: (text) => withMarkup(text, splitPlaceholders),
  exactCategories: ['zero'],
  fallsBackToOther: false,
  mayAddForms: true,
};
