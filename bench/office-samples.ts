// Office files of a usual size at scale 1: 30 pages, 1,000 rows or 30 slides. No two sentences are alike, since equal
// passages are translated once.
import {
  docx,
  drawingRun,
  field,
  odf,
  odfFrame,
  odfTable,
  paragraph,
  part,
  pptx,
  rtf,
  run,
  shape,
  slidePart,
  span,
  xlsx,
} from '../test/support/office-files.ts';

const WORDS = [
  'The gardener|Our neighbour|Each volunteer|A careful grower|The night shift|Her apprentice|The committee|Every visitor',
  'waters|prunes|inspects|replants|shelters|measures|harvests|labels|mulches|photographs|moves',
  'the young|the tallest|those frozen|some fragrant|the neglected|all climbing|the potted',
  'roses|pear trees|seedlings|ferns|tomatoes|hedges|vines|orchids|beans|lilies|herbs|saplings|pumpkins',
  'beside the pond|under glass|along the wall|near the gate|behind the shed|on the terrace|in the lower field|by the old mill|across the lane',
  'before sunrise|after heavy rain|twice a week|in early spring|when frost is near|during the fair|at dusk|until autumn|on market days|without delay|once the soil warms|as the manual says|if time allows|throughout winter|with great patience|ahead of the show|in dry weather',
].map((list) => list.split('|'));

/** The lists' lengths share no factor, so the sentences repeat only after a million. */
function sentences(): () => string {
  let count = 0;
  return () => {
    count++;
    return `${WORDS.map((list) => list[count % list.length]).join(' ')}.`;
  };
}

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

interface PageWriter {
  heading(text: string): string;
  paragraph(before: string, bold: string, after: string): string;
  noted(text: string, note: string, id: number): string;
  table(rows: string[][]): string;
}

/** About 450 words a page. */
function pages(scale: number, write: PageWriter): string {
  const next = sentences();
  const page = (index: number): string =>
    write.heading(next()) +
    times(7, () => write.paragraph(`${next()} ${next()} `, next(), ` ${next()}`)).join('') +
    write.noted(next(), next(), index + 1) +
    write.table(times(3, () => [next(), next()]));
  return times(30 * scale, page).join('');
}

/** Word cuts text into many runs that differ only in the session that typed them. */
const typedRuns = (text: string): string =>
  (text.match(/(\s*\S+){1,4}\s*/g) ?? [])
    .map((words, index) =>
      run(words, '<w:rFonts w:ascii="Arial" w:hAnsi="Arial"/><w:sz w:val="20"/><w:lang w:val="en-GB"/>').replace(
        '<w:r>',
        `<w:r w:rsidR="00A1B2C${index % 10}">`,
      ),
    )
    .join('');

function docxSample(scale: number): Uint8Array {
  let notes = '';
  const body = pages(scale, {
    heading: (text) => paragraph('<w:pPr><w:pageBreakBefore/></w:pPr>', run(text, '<w:b/><w:sz w:val="28"/>')),
    paragraph: (before, bold, after) =>
      paragraph(typedRuns(before), run(bold, '<w:b/><w:sz w:val="20"/>'), typedRuns(after)),
    noted(text, note, id) {
      notes += `<w:footnote w:id="${id + 1}">${paragraph(note)}</w:footnote>`;
      return paragraph(text, `<w:r><w:footnoteReference w:id="${id + 1}"/></w:r>`);
    },
    table: (rows) =>
      `<w:tbl><w:tblPr><w:tblW w:w="9000" w:type="dxa"/></w:tblPr><w:tblGrid><w:gridCol w:w="4500"/><w:gridCol w:w="4500"/></w:tblGrid>${rows.map((cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`).join('')}</w:tbl>`,
  });
  const separators = ['separator', 'continuationSeparator'].map(
    (type, id) => `<w:footnote w:type="${type}" w:id="${id}"><w:p><w:r><w:${type}/></w:r></w:p></w:footnote>`,
  );
  return docx(`${body}<w:p/><w:sectPr><w:footerReference w:type="default" r:id="footer1.xml"/></w:sectPr>`, [
    part('footnotes', 'word/footnotes.xml', 'w:footnotes', separators.join('') + notes),
    part('footer', 'word/footer1.xml', 'w:ftr', paragraph('Garden notes, page ', field('PAGE', '1'))),
  ]);
}

function odtSample(scale: number): Uint8Array {
  const body = pages(scale, {
    heading: (text) => `<text:h text:outline-level="1">${text}</text:h>`,
    paragraph: (before, bold, after) => `<text:p>${before}${span('B', bold)}${after}</text:p>`,
    noted: (text, note, id) =>
      `<text:p>${text}<text:note text:note-class="footnote"><text:note-citation>${id}</text:note-citation><text:note-body><text:p>${note}</text:p></text:note-body></text:note></text:p>`,
    table: (rows) => odfTable('Table', rows),
  });
  return odf('text', body, {
    masterPage:
      '<style:footer><text:p>Garden notes, page <text:page-number>1</text:page-number></text:p></style:footer>',
  });
}

function rtfSample(scale: number): Uint8Array {
  const body = pages(scale, {
    heading: (text) => `\\pard\\pagebb{\\b\\fs28 ${text}}\\par\n`,
    paragraph: (before, bold, after) =>
      `\\pard{\\fs20\\insrsid1 ${before}}{\\b\\fs20 ${bold}}{\\fs20\\insrsid2 ${after}}\\par\n`,
    noted: (text, note) => `\\pard ${text}{\\super\\chftn}{\\footnote\\pard\\plain\\chftn  ${note}}\\par\n`,
    table: (rows) =>
      rows.map((cells) => `\\trowd\\cellx4500\\cellx9000\\pard\\intbl ${cells.join('\\cell ')}\\cell\\row\n`).join(''),
  });
  return rtf(`${body}\\pard\\par`);
}

function rows(scale: number, product: (row: number) => string): (string | number)[][] {
  const next = sentences();
  const row = (index: number): (string | number)[] => [
    next(),
    WORDS[3]?.[index % 13] ?? '',
    next(),
    index % 97,
    2.5,
    product(index + 2),
  ];
  return [['Task', 'Plant', 'Remark', 'Hours', 'Rate', 'Cost'], ...times(1000 * scale, row)];
}

function pptxSample(scale: number): Uint8Array {
  const next = sentences();
  const bullet = (): string => drawingRun(`${next()} `) + drawingRun(next(), ' b="1"');
  const notes = (index: number): unknown =>
    slidePart(
      'notesSlide',
      `ppt/notesSlides/notes${index}.xml`,
      'p:notes',
      shape([next(), next()], '<p:ph type="body" idx="1"/>'),
    );
  return pptx(
    times(30 * scale, (index) => ({
      shapes: shape([next()], '<p:ph type="title"/>') + shape(times(5, bullet), '', 1),
      links: [notes(index)],
    })),
  );
}

function odpSample(scale: number): Uint8Array {
  const next = sentences();
  const bullet = (): string => `<text:p>${next()} ${span('B', next())}</text:p>`;
  const slide = (): string =>
    `<draw:page draw:master-page-name="Standard">${odfFrame(`<text:p>${next()}</text:p>`, ' presentation:class="title"')}${odfFrame(times(5, bullet).join(''), '', 1)}` +
    `<presentation:notes>${odfFrame(`<text:p>${next()}</text:p><text:p>${next()}</text:p>`, ' presentation:class="notes"')}</presentation:notes></draw:page>`;
  return odf('presentation', times(30 * scale, slide).join(''));
}

export const OFFICE_SAMPLES: Record<string, (scale: number) => Uint8Array> = {
  'report.docx': docxSample,
  'tasks.xlsx': (scale) => xlsx([{ name: 'Tasks', rows: rows(scale, (row) => `=D${row}*E${row}`) }]),
  'talk.pptx': pptxSample,
  'report.odt': odtSample,
  'tasks.ods': (scale) =>
    odf(
      'spreadsheet',
      odfTable(
        'Tasks',
        rows(scale, (row) => `=[.D${row}]*[.E${row}]`),
      ),
    ),
  'talk.odp': odpSample,
  'report.rtf': rtfSample,
};
