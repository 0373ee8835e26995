import { expect, test } from 'vitest';
import { odf, odfFrame, span, textIn } from '../support/office-files.ts';
import { inArabicLetters, translateZipped } from '../support/office-translations.ts';

const translate = (bytes, options = {}) => translateZipped('letter.odt', bytes, options);

test('notes, comments, frames, deleted text and headers are translated, and fields stay live', async () => {
  const note =
    '<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Later up north.</text:p></text:note-body></text:note>';
  const comment = '<office:annotation office:name="c"><text:p>Too early?</text:p></office:annotation>';
  const body =
    '<text:tracked-changes><text:changed-region><text:deletion><text:p>Old words</text:p></text:deletion></text:changed-region></text:tracked-changes>' +
    `<text:p>Sow in ${comment}May<office:annotation-end office:name="c"/>.${note}${odfFrame('<text:p>Keep dry</text:p>')}</text:p>`;
  const masterPage = '<style:footer><text:p>Sheet <text:page-number>1</text:page-number></text:p></style:footer>';
  const { sources, entries, bytes } = await translate(odf('text', body, { masterPage }));
  expect(sources).toEqual([
    'Old words',
    'Sow in <g1>May</g1>.',
    'Too early?',
    'Later up north.',
    'Keep dry',
    'Sheet <x1/>',
  ]);
  expect(textIn(entries['content.xml'])).toBe('ǂOld ǂwordsǂSow ǂin ǂToo ǂearly?ǂMay.1ǂLater ǂup ǂnorth.ǂKeep ǂdry');
  expect(entries['styles.xml']).toContain('<text:p>ǂSheet <text:page-number>1</text:page-number></text:p>');
  expect(bytes.toString('latin1', 30, 77)).toBe('mimetypeapplication/vnd.oasis.opendocument.text');
});

test('spans that look the same are one mark, and white space survives', async () => {
  const body = `<text:p>\n  Use the ${span('B', 'gr')}<text:soft-page-break/>${span('B2', 'een')}<text:s/><text:a xlink:href="#can">can</text:a></text:p>`;
  const { sources, entries } = await translate(odf('text', body), {
    translate: () => '<g2>Kanne</g2>   in\t<g1>Grün</g1>',
  });
  expect(sources).toEqual(['Use the <g1>green</g1> <g2>can</g2>']);
  expect(entries['content.xml']).toContain(
    `<text:p><text:a xlink:href="#can">Kanne</text:a> <text:s text:c="2"/>in<text:tab/>${span('B', 'Grün')}</text:p>`,
  );
});

test('styles get the language, the direction and the fonts of its script, both ways', async () => {
  const arabic = await translate(odf('text', `<text:p>Rake ${span('B', 'leaves')}</text:p>`), {
    targetLang: 'ar',
    translate: inArabicLetters,
  });
  expect(arabic.entries['styles.xml']).toContain(
    '<style:paragraph-properties style:writing-mode="rl-tb" fo:text-align="right"/><style:text-properties style:language-complex="ar"',
  );
  expect(arabic.entries['content.xml']).toContain('style:font-weight-complex="bold"');
  const french = await translate(arabic.bytes, {
    targetLang: 'fr-CA',
    translate: () => 'Ratissez les <g1>feuilles</g1>',
  });
  expect(french.entries['styles.xml']).toMatch(
    /style:writing-mode="lr-tb" fo:text-align="left".*fo:language="fr" fo:country="CA"/,
  );
});
