// Markup that no format declares. It is looked for only where the source shows it.
import { proseFamily } from './prose.ts';

/** The first thing that the source has more often than the translation. */
function firstLost(expression: RegExp, original: string, translated: string): string | undefined {
  if (original.search(expression) < 0) return undefined;
  const found = (text: string): string[] => Array.from(text.matchAll(expression), (match) => match[1] ?? match[0]);
  const expected = found(original);
  const left = Map.groupBy(found(translated), (each) => each);
  return expected.find((each) => left.get(each)?.pop() === undefined);
}

const MARKDOWN_TARGET = /\[[^[\]\n]+\](\([^()\s]*[/#.\ufffc][^()\s]*\)|\[[\w -]+\](?!\())/g;
const MARKDOWN_EMPHASIS = /(\*\*|~~|`)(?=\S)[^*~`\n]+\1/g;
const BBCODE = /\[\/?(?:b|i|u|s|url|img|quote|code|color|size|list|center)(?=[\]=])/g;

export const lightMarkup = proseFamily('Markdown and BBCode', {
  markdown_link: {
    finds: 'A Markdown link whose destination or reference label is lost, changed or detached',
    grade: 'error_if_new',
    hint: 'Translate only the text in the first brackets, and put nothing between the two pairs.',
    find(original, translated) {
      const lost = firstLost(MARKDOWN_TARGET, original, translated);
      return lost && `The link to ${lost.replaceAll('\ufffc', '…')} is gone.`;
    },
  },
  markdown_syntax: {
    finds: 'Lost Markdown emphasis or code marks',
    grade: 'warning',
    hint: 'Put the marks around the matching words.',
    find(original, translated) {
      const lost = firstLost(MARKDOWN_EMPHASIS, original, translated);
      return lost && `A pair of ${lost} is missing.`;
    },
  },
  bbcode: {
    finds: 'A lost BBCode tag',
    grade: 'error_if_new',
    hint: 'Put the tags around the matching words.',
    find(original, translated) {
      const lost = original.includes('[/') && firstLost(BBCODE, original, translated);
      return lost && `The tag ${lost}] is missing.`;
    },
  },
});
