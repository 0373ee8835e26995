import { withMarkup } from '../markup.ts';
import { DEFAULT_COUNT_NAME, type Placeholder, type Syntax, splitAt } from '../pattern.ts';

const INTERPOLATION = /\{\{(?<body>[^{}]+)\}\}|\$t\((?<nested>[^()]+)\)/g;

function toPlaceholder(match: RegExpExecArray): Placeholder {
  const { body, nested = '' } = match.groups ?? {};
  const [head = '', ...options] = (body ?? nested).split(',');
  const target = head.trim();
  const format = options.join(',').replace(/\s/g, '');
  const spelling = match[0];
  if (body === undefined) return { type: 'placeholder', name: `$t(${target})`, format, spelling, isReference: true };
  // `{{- name}}` turns off HTML escaping, so adding or dropping the dash changes what is shown.
  const name = target.replace(/^-\s*/, '');
  const unescaped = name === target ? '' : '-';
  return { type: 'placeholder', name, format: unescaped + format, spelling, isNumber: name === DEFAULT_COUNT_NAME };
}

export const i18nextSyntax: Syntax = {
  id: 'i18next',
  parse: (text) =>
    withMarkup(text, (part) =>
      part.includes('{{') || part.includes('$t(') ? splitAt(part, INTERPOLATION, toPlaceholder) : [part],
    ),
  exactCategories: ['zero'],
  fallsBackToOther: false,
  mayAddForms: true,
};
