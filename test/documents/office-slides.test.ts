import { expect, test } from 'vitest';
import {
  drawingParagraph,
  drawingRun,
  odf,
  odfFrame,
  part,
  pptx,
  shape,
  slidePart,
  textIn,
} from '../support/office-files.ts';
import { byTable, inArabicLetters, translateZipped } from '../support/office-translations.ts';

const TITLE = '<p:ph type="title"/>';
const FIRST = 'ppt/slides/slide2.xml';
const table = `<p:graphicFrame><a:tbl><a:tblPr/><a:tr><a:tc><a:txBody>${drawingParagraph('In a cell')}</a:txBody></a:tc></a:tr></a:tbl></p:graphicFrame>`;
const styled = `<a:pPr algn="l"/>${drawingRun('Use the ', ' lang="en-US"')}${drawingRun('gr', ' b="1" err="1"')}${drawingRun('een', ' b="1"')}${drawingRun(' can')}<a:endParaRPr/>`;
const deck = pptx(
  [
    {
      shapes: `${shape([styled], TITLE)}<p:grpSp>${shape(['In a group'])}</p:grpSp>${table}<p:pic><p:cNvPr id="9" name="Photo" descr="A rose"/></p:pic>`,
      links: [
        slidePart(
          'notesSlide',
          'ppt/notesSlides/notes1.xml',
          'p:notes',
          shape(['Speak slowly'], '<p:ph type="body"/>'),
        ),
        part('comments', 'ppt/comments/comment1.xml', 'p:cmLst', '<p:cm><p:text>Too long?</p:text></p:cm>'),
      ],
    },
    { shapes: shape(['The end'], TITLE) },
  ],
  shape(['Click to edit the title'], TITLE) + shape(['Garden club']),
);

test('a deck is read in the order of its slides, without the prompts of its master', async () => {
  const { sources, entries } = await translateZipped('talk.pptx', deck, {
    translate: byTable({ 'Use the <g1>green</g1> can': '<g1>Grüne</g1>\nKanne' }),
  });
  expect(sources).toEqual([
    'Use the <g1>green</g1> can',
    'In a group',
    'In a cell',
    'A rose',
    'Too long?',
    'Speak slowly',
    'The end',
    'Garden club',
  ]);
  expect(entries[FIRST]).toContain(
    '<a:p><a:pPr algn="l"/><a:r><a:rPr b="1" lang="de-DE"/><a:t>Grüne</a:t></a:r><a:br>',
  );
  expect(entries[FIRST]).toContain('<a:t>Kanne</a:t></a:r><a:endParaRPr/></a:p>');
});

test('a deck without notes, comments and shapes still has its placeholders and tables', async () => {
  const { sources, said } = await translateZipped('talk.pptx', deck, {
    parts: { notes: false, comments: false, shapes: false },
  });
  expect(sources).toEqual(['Use the <g1>green</g1> can', 'In a cell', 'A rose', 'The end']);
  expect(said).toContain('slide 1 notes: Notes were left out');
});

test('paragraphs and tables change sides into Arabic, and back', async () => {
  const arabic = await translateZipped('talk.pptx', deck, { targetLang: 'ar', translate: inArabicLetters });
  expect(arabic.entries[FIRST]).toMatch(/<a:pPr algn="r" rtl="1"\/>.*<a:tblPr rtl="1"\/>/);
  const back = await translateZipped('talk.pptx', arabic.bytes, {
    targetLang: 'en',
    translate: (source) => source.replace(/\p{Script=Arabic}/gu, 'e'),
  });
  expect(back.entries[FIRST]).toContain('<a:pPr algn="l" rtl="0"/>');
  expect(back.entries[FIRST]).not.toContain('rtl="1"');
});

test("an ODP has its slides, notes and master's own text translated", async () => {
  const frame = (text, kind = '') => odfFrame(`<text:p>${text}</text:p>`, kind && ` presentation:class="${kind}"`);
  const page = `<draw:page>${frame('Spring', 'title')}<draw:g>${frame('In a group')}</draw:g><presentation:notes>${frame('Speak slowly', 'notes')}</presentation:notes></draw:page>`;
  const source = odf('presentation', page, { masterPage: frame('Click to edit', 'title') + frame('Garden club') });
  const { entries } = await translateZipped('talk.odp', source);
  expect(textIn(entries['content.xml'])).toBe('ǂSpringǂIn ǂa ǂgroupǂSpeak ǂslowly');
  expect(textIn(entries['styles.xml'])).toBe('Click to editǂGarden ǂclub');
  expect((await translateZipped('talk.odp', source, { parts: { notes: false, shapes: false } })).sources).toEqual([
    'Spring',
  ]);
});
