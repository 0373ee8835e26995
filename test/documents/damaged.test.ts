// Whatever a file holds, it is translated or refused with a cause. The test's timeout catches what would never end.
import { expect, test } from 'vitest';
import { damagedObjects, damagedParts, translateInNode } from '../support/damaged-documents.ts';
import { RTF_SAMPLES, samplePdf, TEXT_SAMPLES, ZIPPED_SAMPLES } from '../support/document-samples.ts';
import { lines, makePdf } from '../support/make-pdf.ts';
import { mutants, survey } from '../support/mutate.ts';
import { docx, field, paragraph, part, rtf, xlsx } from '../support/office-files.ts';

/** Every other file goes into Arabic, which changes more of it. */
async function expectNoCrash(name, inputs) {
  let count = 0;
  const { crashes, ...counts } = await survey(inputs, (input) =>
    translateInNode(name, input, count++ % 2 ? 'ar' : 'de'),
  );
  expect(crashes).toEqual([]);
  return counts;
}

test.each(Object.entries(TEXT_SAMPLES))('a damaged %s', async (name, text) => {
  expect((await expectNoCrash(name, [text, ...mutants(text, { count: 80 })])).read).toBeGreaterThan(8);
});

test.each(Object.entries(RTF_SAMPLES))('a damaged %s', async (name, bytes) => {
  const tokens = String.raw`\u \uc9 \bin9 \par \pard \' \f2 {\field} {\*\fldinst} {\footnote} {}`.split(' ');
  const texts = mutants(bytes.toString('latin1'), { count: 100, tokens });
  const inputs = texts.map((text) => Buffer.from(text, 'latin1'));
  expect((await expectNoCrash(name, inputs)).read).toBeGreaterThan(20);
});

test.each(Object.entries(ZIPPED_SAMPLES))('a %s with a damaged part, or damaged as a zip', async (name, bytes) => {
  expect((await expectNoCrash(name, damagedParts(bytes, { count: 30 }))).read).toBeGreaterThan(8);
  expect((await expectNoCrash(name, mutants(bytes, { count: 30 }))).refused).toBeGreaterThan(8);
});

test('a PDF with damaged objects, streams and CMaps, or damaged as a file', async () => {
  const bytes = await samplePdf();
  expect((await expectNoCrash('a.pdf', await damagedObjects(bytes, { count: 60 }))).read).toBeGreaterThan(30);
  expect((await expectNoCrash('a.pdf', mutants(bytes, { count: 30 }))).read).toBeGreaterThan(5);
});

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const [opening, closing] = field('REF a', 'Words').split('Words');
const withSheetPart = (type, content) => {
  const links = [part(type, 'xl/a.xml', 'root', content)];
  return xlsx([{ name: 'Plan', rows: [['Words']], links }], { links });
};

test.each([
  ['a run of spaces', 'a.md', () => times(20, () => `Some${' '.repeat(90_000)}words\n\n`)],
  ['template tags that almost fill a line', 'a.md', () => `{%%${'>}{%%C'.repeat(200)}`],
  ['an admonition that never ends', 'a.md', () => times(300, () => `!!! ${' '.repeat(900)}-${' '.repeat(900)}"\n\n`)],
  ['emphasis inside emphasis', 'a.md', () => '*a '.repeat(2400) + 'a* '.repeat(2400)],
  ['options without commas', 'a.rst', () => times(300, () => `+0 -${'-0'.repeat(240)}!\n\n`)],
  ['anonymous links', 'a.rst', () => `${'a__ '.repeat(5000)}\n\n${'__ http://a\n'.repeat(5000)}`],
  ['frames inside frames', 'a.html', () => '<iframe><b>Words'.repeat(50_000)],
  ['one long key over many values', 'a.json', () => `{"${'k'.repeat(1e6)}":[${'"a b",'.repeat(3000)}1]}`],
  ['a timing of dashes', 'a.srt', () => `0:00:${'-'.repeat(1e6)}`],
  ['a drawing that never starts', 'a.ass', () => `[Events]\nFormat: Text\nDialogue: {${'\\p2b'.repeat(2e5)}{`],
  ['a huge count of fallbacks', 'a.rtf', () => rtf(`Words\\uc999999999\\u1 ${'a'.repeat(1e6)}`)],
  [
    'fields inside fields',
    'a.docx',
    () => docx(paragraph(`${opening}a</w:t></w:r>`.repeat(5000) + `<w:r><w:t>${closing}`.repeat(5000))),
  ],
  [
    'equal items',
    'a.xlsx',
    () => withSheetPart('pivotCacheDefinition', `<sharedItems>${'<s v="Bean"/>'.repeat(30_000)}</sharedItems>`),
  ],
  [
    'many columns',
    'a.xlsx',
    () =>
      withSheetPart(
        'table',
        times(16_000, (index) => `<tableColumn name="Plant ${index}"/>`),
      ),
  ],
  ['brackets that never close', 'a.pdf', () => makePdf([lines(9, 9, ['Words']) + '['.repeat(4e6)])],
])('%s in %s', async (_what, name, make) => {
  await expectNoCrash(name, [await make()]);
});
