import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { translateDocument } from '../support/documents.ts';
import { entriesOf } from '../support/office-files.ts';
import { MARKED_UP, rearranged } from '../support/office-marked-up.ts';

const wordsOf = (text) => text.replace(/<\/?[gx]\d+\/?>|\s/g, '');

test.each(Object.keys(MARKED_UP))('%s says what its translation says, wherever the marks went', async (name) => {
  const property = fc.asyncProperty(fc.array(fc.nat(), { minLength: 60, maxLength: 60 }), async (choices) => {
    let translation = '';
    const translate = (source) => (source.includes('<g') ? (translation = rearranged(source, choices)) : source);
    const { bytes, text } = await translateDocument(name, MARKED_UP[name], { translate });
    const output = name.endsWith('.rtf') ? text : Object.values(entriesOf(bytes)).join('');
    const { sources } = await translateDocument(name, bytes);
    expect(sources.map(wordsOf)).toContain(wordsOf(translation));
    expect(output).not.toMatch(/<(w:hyperlink|w:ins|text:a) ((?!<\/\1>).)*<(w:hyperlink|w:fldSimple|text:a) /);
    expect(output.match(/(bookmark-?|bkmk)(start|end)/gi)?.map((edge) => edge.at(-1)) ?? ['t', 'd']).toEqual([
      't',
      'd',
    ]);
  });
  await fc.assert(property, { seed: 6, numRuns: 12 });
});
