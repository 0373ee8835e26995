import { expect, test } from 'vitest';
import { translateDocument } from '../support/documents.ts';
import { rtf } from '../support/office-files.ts';
import { byTable } from '../support/office-translations.ts';

const translate = (body, options = {}) => translateDocument('letter.rtf', rtf(body), options);
const readAgain = async ({ bytes }) => (await translateDocument('letter.rtf', bytes)).sources;

test('bytes are read in the code page of their font, and escapes without their stand-ins', async () => {
  const body = String.raw`\pard Caf\'e9 \ldblquote open\rdblquote\par{\f1 \'d1\'e0\'e4}\par{\f2 \'92\'eb\'83\\}\par\uc2 Gr\u246 oe\u223\'73\'73e \uc1\u-10180?\u-8399?\par{\f3 J} Smile\par`;
  expect((await translate(body)).sources).toEqual(['Café “open”', 'Сад', '庭ソ', 'Größe 🌱', '<x1/> Smile']);
});

test('bold moves with its words, and formatting that spans paragraphs holds', async () => {
  const body = String.raw`\pard Use the {\b gr}{\b\insrsid7 een} can {\i now\par Still italic}\par`;
  const result = await translate(body, {
    translate: byTable({ 'Use the <g1>green</g1> can <g2>now</g2>': '<g2>Jetzt</g2> die } Kanne { \\ <g1>grün</g1>' }),
  });
  expect(result.text).toMatch(
    /\\i\\lang1031 Jetzt\}.* die \\\} Kanne \\\{ \\\\ \}.*\\b\\lang1031 gr\\u252\\'3fn\}\\par .*\\i\\lang1031 Still italic/,
  );
  expect(await readAgain(result)).toEqual(['<g1>Jetzt</g1> die } Kanne { \\ <g2>grün</g2>', 'Still italic']);
});

test('headers, notes, tables, links, text boxes and titles are translated, and the rest is copied', async () => {
  const picture = String.raw`{\pict\pngblip\bin4 }{\\}`;
  const page = String.raw`{\field{\*\fldinst PAGE}{\fldrslt 1}}`;
  const body =
    String.raw`{\info{\title Spring plan}{\author Someone}}{\footer\pard Sheet ${page}\par}` +
    String.raw`\pard Sow{\super\chftn}{\footnote\pard\chftn  Later up north.} by the {\field{\*\fldinst HYPERLINK "#guide"}{\fldrslt\ul guide}}${picture}\par` +
    String.raw`{\shp{\*\shpinst{\sp{\sn wzDescription}{\sv A box}}{\shptxt\pard Keep dry\par}}}\trowd\cellx900\pard\intbl Early beans\cell\row`;
  const result = await translate(body);
  expect(await readAgain(result)).toEqual([
    'ǂSpring ǂplan',
    'ǂSheet <x1/>',
    'ǂSow<x1/> ǂby ǂthe <g2>ǂguide</g2>',
    'ǂLater ǂup ǂnorth.',
    'ǂA ǂbox',
    'ǂKeep ǂdry',
    'ǂEarly ǂbeans',
  ]);
  for (const kept of [picture, page, '{\\author Someone}', '{\\*\\fldinst HYPERLINK "#guide"}'])
    expect(result.text).toContain(kept);
  expect((await translate(body, { parts: { notes: false } })).sources).not.toContain('Later up north.');
});

test('deleted text is a passage of its own', async () => {
  const result = await translate(String.raw`\pard Plant {\deleted leeks}{\revised onions} here\par`);
  expect(await readAgain(result)).toEqual(['ǂleeks', 'ǂPlant <x1/><g2>ǂonions</g2> ǂhere']);
});

test('paragraphs and rows change sides into Hebrew, and back', async () => {
  const hebrew = await translate(String.raw`\trowd\ltrrow\cellx900\pard\ltrpar\ql\li300\intbl Rain\cell\row`, {
    targetLang: 'he',
    translate: () => 'גשם',
  });
  expect(hebrew.text).toMatch(/\\rtlrow.*\\rtlpar \\qr \\ri300 .*\\lang1037\\rtlch/);
  const english = await translateDocument('letter.rtf', hebrew.bytes, { targetLang: 'en', translate: () => 'Rain' });
  expect(english.sources).toEqual(['גשם']);
  expect(english.text).toContain('\\ql \\li300');
  expect(english.text).not.toMatch(/\\rtl(par|row)|\\qr/);
});

test('text after a stray closing brace is named', async () => {
  const { sources, remarks } = await translate('Rain}\\par Snow');
  expect(sources).toEqual(['Rain']);
  expect(remarks.map(({ reason }) => reason).join()).toContain('Text after the brace');
});

test('an indented font table is not text', async () => {
  const { sources } = await translateDocument('letter.rtf', '{\\rtf1\\ansi\n  { \\fonttbl {\\f0 Arial;} }\n Rain}');
  expect(sources).toEqual(['Rain']);
});
