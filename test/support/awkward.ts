// Translations as hard as the checks allow: any characters, and marks in any order and nesting.
import * as fc from 'fast-check';
import { translateDocument } from './documents.ts';

const BITS = [
  ...'word Wort 日本語 「引用」 。 مرحبا हिन्दी é 🌱 1. 2) a. I. (x) import export'.split(' '),
  ...'* ** _ __ ~ ~~ ` `` | # > < & &amp; &#65; [ ] ( ) ! { } " \' \\ : :: ::: .. - -- --> ]]> = + @ $ , ; --- === [x] [^1] x_ \\N'.split(
    ' ',
  ),
  ' ',
  ' ',
  ' ',
  '\n',
  '\n\n',
  '\t',
];

export const awkwardText = fc.array(fc.constantFrom(...BITS), { maxLength: 4 }).map((bits) => bits.join(''));

/** A translation that has each of `tokens` (such as `g1` and `x2`) once. */
export const awkwardTranslation = (tokens) =>
  fc
    .tuple(
      fc.shuffledSubarray(tokens, { minLength: tokens.length }),
      fc.array(awkwardText, { minLength: 2 * tokens.length + 2, maxLength: 2 * tokens.length + 2 }),
      fc.array(fc.boolean(), { minLength: tokens.length, maxLength: tokens.length }),
    )
    .map(([order, texts, nests]) => {
      const gaps = [...texts];
      const open = [];
      let text = gaps.pop();
      order.forEach((token, index) => {
        if (!nests[index] && open.length > 0) text += `</${open.pop()}>${gaps.pop()}`;
        if (token.startsWith('g')) open.push(token);
        text += `<${token}${token.startsWith('x') ? '/' : ''}>${gaps.pop()}`;
      });
      while (open.length > 0) text += `</${open.pop()}>${gaps.pop()}`;
      return /\p{L}/u.test(withoutTokens(text)) ? text : `${text}z`;
    })
    // The checks refuse these as a model's wrapping.
    .filter((text) => !/```|~~~/.test(text));

export const withoutTokens = (text) => text.replace(/<\/?[gx]\d+\/?>/g, '');

export const wordsIn = (translation, token) =>
  withoutTokens(new RegExp(`<${token}>([^]*)</${token}>`).exec(translation)[1]);

/** Without what a writer may add or change to keep text from being markup. */
export const squeezed = (text) => text.replace(/[\s\u200b\u2060]+/g, '');

/** A link that was moved into another is written after it, so only the characters can be compared. */
export const sorted = (text) =>
  Array.from(squeezed(text), (character) => character.codePointAt(0))
    .sort((a, b) => a - b)
    .map((point) => String.fromCodePoint(point))
    .join('');

/** Translates a file with one passage for each seeded translation. `file` gets the labels that tell them apart. */
export async function translateAwkwardly(name, { tokens = [], count = 150, file }) {
  const translations = await fc.sample(awkwardTranslation(tokens), { seed: 6, numRuns: count });
  const translate = (source) => translations[/No(\d+)/.exec(source)?.[1]] ?? source;
  const { text } = await translateDocument(name, file(translations.map((_, index) => `No${index}`)), { translate });
  return { text, translations };
}
