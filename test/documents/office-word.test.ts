import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import {
  docx,
  drawingParagraph,
  entriesOf,
  field,
  paragraph,
  part,
  run,
  textIn,
  xlsx,
  zip,
} from '../support/office-files.ts';
import { byTable, translateZipped } from '../support/office-translations.ts';

const BOLD = '<w:b/>';
const BODY = 'word/document.xml';
const translate = (bytes, options = {}) => translateZipped('letter.docx', bytes, options);
/** Each run as `|text`, with a star if it is bold. */
const runsIn = (xml) => textIn(xml, { 'w:r': () => '|', 'w:b': () => '*', 'w:tab': () => '\t', 'w:br': () => '\n' });
const textBox = (text) => `<w:txbxContent>${paragraph(text)}</w:txbxContent>`;
const BOXED = `<w:r><mc:AlternateContent><mc:Choice Requires="wp"><w:drawing><wp:docPr id="1" name="Box" descr="A green box"/>${textBox('Keep dry')}</w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape>${textBox('Keep dry')}</v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>`;

const everyStory = () =>
  docx(
    paragraph('Sow in May.', '<w:r><w:footnoteReference w:id="1"/></w:r>', BOXED) +
      `<w:tbl><w:tr><w:tc>${paragraph('Early beans')}</w:tc></w:tr></w:tbl>`,
    [
      part(
        'footnotes',
        'word/footnotes.xml',
        'w:footnotes',
        `<w:footnote w:id="1">${paragraph('<w:r><w:footnoteRef/></w:r>', ' Later up north.')}</w:footnote>`,
      ),
      part(
        'endnotes',
        'word/endnotes.xml',
        'w:endnotes',
        `<w:endnote w:id="1">${paragraph('See the almanac.')}</w:endnote>`,
      ),
      part('header', 'word/top.xml', 'w:hdr', paragraph('Garden notes')),
      part('comments', 'word/comments.xml', 'w:comments', `<w:comment w:id="1">${paragraph('Too early?')}</w:comment>`),
      part('numbering', 'word/numbering.xml', 'w:numbering', '<w:lvlText w:val="Chapter %1"/><w:lvlText w:val="o"/>'),
      part('diagramData', 'word/diagrams/data.xml', 'dgm:dataModel', `<dgm:t>${drawingParagraph('Dig first')}</dgm:t>`),
      { type: 'oleObject', path: 'word/embeddings/plan.bin', content: 'binary' },
    ],
    [
      part(
        'core-properties',
        'docProps/core.xml',
        'cp:coreProperties',
        '<dc:title>Spring plan</dc:title><dc:creator>Someone</dc:creator>',
      ),
    ],
  );

test('every story is translated, and the one part out of reach is named', async () => {
  const { entries, said } = await translate(everyStory());
  expect(textIn(entries[BODY])).toBe('ǂSow ǂin ǂMay.ǂKeep ǂdryǂKeep ǂdryǂEarly ǂbeans');
  expect(entries[BODY]).toContain('descr="ǂA ǂgreen ǂbox"');
  expect(textIn(entries['word/footnotes.xml'])).toBe(' ǂLater ǂup ǂnorth.');
  expect(textIn(entries['word/endnotes.xml'])).toBe('ǂSee ǂthe ǂalmanac.');
  expect(textIn(entries['word/top.xml'])).toBe('ǂGarden ǂnotes');
  expect(textIn(entries['word/comments.xml'])).toBe('ǂToo ǂearly?');
  expect(textIn(entries['word/diagrams/data.xml'])).toBe('ǂDig ǂfirst');
  expect(entries['word/numbering.xml']).toContain('<w:lvlText w:val="ǂChapter %1"/><w:lvlText w:val="o"/>');
  expect(entries['docProps/core.xml']).toContain(
    '<dc:title>ǂSpring ǂplan</dc:title><dc:creator>Someone</dc:creator><dc:language>de-DE<',
  );
  expect(said).toMatch(/^body \(plan\.bin\): An embedded file[^\n]*$/);
});

test('parts that are left out keep their bytes, and are named', async () => {
  const source = everyStory();
  const { entries, sources, said } = await translate(source, {
    parts: { comments: false, notes: false, shapes: false },
  });
  for (const name of ['comments', 'footnotes', 'endnotes', 'diagrams/data'])
    expect(entries[`word/${name}.xml`]).toBe(entriesOf(source)[`word/${name}.xml`]);
  expect(sources).not.toContain('Keep dry');
  expect(said).toMatch(/endnote 1, footnote 1: Notes were left out/);
  expect(said).toMatch(/comment 1: Comments were left out/);
  expect(said).toMatch(/paragraph 1 text box.*: Text boxes/);
});

test('split runs are one passage whose bold moves, and a field stays live', async () => {
  const body = paragraph(
    'Use the ',
    run('gr', BOLD),
    '<w:proofErr w:type="spellStart"/>',
    run('een', `${BOLD}<w:lang w:val="en-GB"/>`),
    ' can',
  );
  const footer = part('footer', 'word/footer1.xml', 'w:ftr', paragraph('Sheet ', field('PAGE', '7')));
  const { sources, entries } = await translate(docx(body, [footer]), {
    targetLang: 'fr',
    translate: byTable({
      'Use the <g1>green</g1> can': "Utilisez l'arrosoir <g1>vert</g1>",
      'Sheet <x1/>': '<x1/>e feuille',
    }),
  });
  expect(sources).toEqual(['Use the <g1>green</g1> can', 'Sheet <x1/>']);
  expect(runsIn(entries[BODY])).toBe("|Utilisez l'arrosoir |*vert");
  expect(entries[BODY].match(/<w:lang [^>]*>/g)).toEqual(Array(2).fill('<w:lang w:val="fr-FR"/>'));
  expect(textIn(entries['word/footer1.xml'], { 'w:fldChar': (mark) => `[${mark['w:fldCharType']}]` })).toBe(
    '[begin]PAGE[separate]7[end]e feuille',
  );
});

test('a line of the contents is the same passage as its heading', async () => {
  const TAB = '<w:r><w:tab/></w:r>';
  const line = `<w:hyperlink w:anchor="care">${run('1.2')}${TAB}${run('Winter care')}${TAB}${field('PAGEREF care', '4')}</w:hyperlink>`;
  const heading = paragraph(
    '<w:bookmarkStart w:id="1" w:name="care"/>',
    'Win',
    '<w:bookmarkStart w:id="2" w:name="_GoBack"/><w:bookmarkEnd w:id="2"/>',
    'ter care ',
    '<w:bookmarkEnd w:id="1"/>',
  );
  const { sources, entries } = await translate(docx(paragraph(line) + heading));
  expect(sources).toEqual(['Winter care']);
  expect(textIn(entries[BODY], { 'w:tab': () => '\t', 'w:bookmarkStart': () => '[', 'w:bookmarkEnd': () => ']' })).toBe(
    '1.2\tǂWinter ǂcare\tPAGEREF care4[[]ǂWinter ǂcare ]',
  );
});

test('tracked changes stay tracked, and both sides are translated', async () => {
  const body = paragraph(
    'Plant ',
    '<w:del w:id="1"><w:r><w:delText>leeks</w:delText></w:r></w:del>',
    `<w:ins w:id="2">${run('onions')}</w:ins>`,
    ' here',
  );
  const { sources, entries } = await translate(docx(body));
  expect(sources).toEqual(['Plant <x1/><g2>onions</g2> here', 'leeks']);
  expect(entries[BODY]).toMatch(
    /<w:del w:id="1">.*ǂleeks<\/w:delText><\/w:r><\/w:del><w:ins w:id="2">.*ǂonions<\/w:t><\/w:r><\/w:ins>/,
  );
});

test('a link moved into an insertion cuts it in two, since Word allows none there', async () => {
  const body = paragraph(
    'See ',
    `<w:ins w:id="2">${run('the new')}</w:ins>`,
    `<w:hyperlink w:anchor="a">${run('guide')}</w:hyperlink>`,
  );
  const { entries } = await translate(docx(body), { translate: () => 'Siehe <g1>den <g2>Leitfaden</g2> hier</g1>' });
  expect(entries[BODY].match(/<\/?w:(ins|hyperlink)\b/g).join('')).toBe(
    '<w:ins</w:ins<w:hyperlink</w:hyperlink<w:ins</w:ins',
  );
  expect(new Set(entries[BODY].match(/w:id="\d+"/g)).size).toBe(2);
  expect(textIn(entries[BODY])).toBe('Siehe den Leitfaden hier');
});

test('a content control is translated, and cut loose from data that would overwrite it', async () => {
  const control = `<w:sdt><w:sdtPr><w:dataBinding w:xpath="/plan/crop"/><w:text/></w:sdtPr><w:sdtContent>${run('red beets')}</w:sdtContent></w:sdt>`;
  const { sources, entries, said } = await translate(docx(paragraph('Grow ', control)));
  expect(sources).toEqual(['Grow <g1>red beets</g1>']);
  expect(entries[BODY]).toMatch(/<w:sdtPr><w:text\/><\/w:sdtPr><w:sdtContent>.*ǂred ǂbeets/);
  expect(said).toContain('content control');
});

test('a chart is translated together with the workbook that Word refills it from', async () => {
  const workbook = {
    type: 'package',
    path: 'word/embeddings/data.xlsx',
    content: xlsx([{ name: 'Data', rows: [['Rainfall', 3]] }]),
  };
  const series =
    '<c:tx><c:strRef><c:f>Data!$A$1</c:f><c:strCache><c:pt><c:v>Rainfall</c:v></c:pt></c:strCache></c:strRef></c:tx>';
  const chart = part(
    'chart',
    'word/charts/chart1.xml',
    'c:chartSpace',
    `<c:rich>${drawingParagraph('Wet months')}</c:rich>${series}`,
    [workbook],
  );
  const { bytes, entries } = await translate(docx('<w:p/>', [chart]), { parts: { sheetNames: true } });
  expect(textIn(entries[chart.path])).toBe('ǂWet ǂmonthsData!$A$1ǂRainfall');
  const inner = entriesOf(unzipSync(bytes)[workbook.path]);
  expect(textIn(inner['xl/sharedStrings.xml'])).toBe('ǂRainfall');
  expect(inner['xl/workbook.xml']).toContain('name="Data"');
});

test('direction is set into Arabic, and taken away out of it', async () => {
  const body = `<w:tbl><w:tblPr><w:tblW w:w="0"/></w:tblPr><w:tr><w:tc>${paragraph('<w:pPr><w:keepNext/><w:jc w:val="center"/></w:pPr>', run('Open Green Thumb now', BOLD))}</w:tc></w:tr></w:tbl>`;
  const arabic = await translate(docx(body), { targetLang: 'ar', translate: () => 'افتح Green Thumb الآن' });
  const xml = arabic.entries[BODY];
  expect(xml).toContain('<w:tblPr><w:bidiVisual/><w:tblW');
  expect(xml).toContain('<w:keepNext/><w:bidi/><w:jc');
  expect(xml).toContain('<w:b/><w:bCs/><w:rtl/><w:lang w:val="ar-EG" w:bidi="ar-EG"/>');
  expect(textIn(xml, { 'w:r': () => '|', 'w:rtl': () => '<' })).toBe('|<افتح |Green Thumb|< الآن');

  const english = await translate(arabic.bytes, { targetLang: 'en', translate: () => 'Open Green Thumb now' });
  expect(english.sources).toEqual(['افتح Green Thumb الآن']);
  expect(english.entries[BODY]).not.toMatch(/bidi|w:rtl/);
});

test('prefixes, Strict namespaces and UTF-16 make no difference', async () => {
  const xml =
    '<?xml version="1.0" encoding="UTF-16"?><document xmlns="http://purl.oclc.org/ooxml/wordprocessingml/main"><body><p><r><t>Rake leaves</t></r></p></body></document>';
  const { entries } = await translate(zip({ ...entriesOf(docx('')), [BODY]: Buffer.from(`\ufeff${xml}`, 'utf16le') }));
  expect(entries[BODY]).toMatch(
    /^<\?xml version="1.0" encoding="UTF-8"\?>.*<lang xmlns:w="[^"]+" w:val="de-DE"\/>.*>ǂRake ǂleaves<\/t>/,
  );
});

test('all that is not text keeps its spelling, across many chunks of a stream', async () => {
  const filler = `<w:p  w:rsidR='1'>\r\n<!-- é😀 --><w:r><w:t>12 &#38; 3</w:t></w:r></w:p >`.repeat(4000);
  const source = docx(filler + paragraph('Rake leaves') + filler);
  const { entries } = await translate(source);
  const translated = paragraph(run('ǂRake ǂleaves', '<w:lang w:val="de-DE"/>'));
  expect(entries[BODY] === entriesOf(source)[BODY].replace(paragraph('Rake leaves'), translated)).toBe(true);
});
