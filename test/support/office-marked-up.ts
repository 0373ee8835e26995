// One paragraph with every kind of mark in each office format, and translations that do their worst to it.
import {
  docx,
  drawingRun,
  field,
  odf,
  odfFrame,
  odfTable,
  paragraph,
  pptx,
  rtf,
  run,
  shape,
  span,
  xlsx,
} from './office-files.ts';

const odfText = `One ${span('B', `two ${span('I', 'three')}`)} <text:a xlink:href="#a">four</text:a><text:line-break/><text:bookmark-start text:name="a"/>five<text:bookmark-end text:name="a"/> <text:a xlink:href="#b">six</text:a> <text:page-number>1</text:page-number> seven`;

export const MARKED_UP = {
  'marks.docx': docx(
    paragraph(
      'One ',
      run('two', '<w:b/>'),
      `<w:hyperlink w:anchor="a">${run('three ')}${run('four', '<w:i/>')}</w:hyperlink><w:r><w:br/></w:r>`,
      `<w:bookmarkStart w:id="1" w:name="a"/>${run('five')}<w:bookmarkEnd w:id="1"/><w:ins w:id="2" w:author="Editor">${run('six')}</w:ins>`,
      field('HYPERLINK \\l a', 'seven'),
      `<w:fldSimple w:instr="PAGE">${run('1')}</w:fldSimple><w:sdt><w:sdtPr/><w:sdtContent>${run('eight')}</w:sdtContent></w:sdt>`,
      ' nine',
    ),
  ),
  'marks.xlsx': xlsx([
    { name: 'Plan', rows: [['<r><t>One </t></r><r><rPr><b/></rPr><t>two</t></r><r><rPr><i/></rPr><t>three</t></r>']] },
  ]),
  'marks.pptx': pptx([
    { shapes: shape([`${drawingRun('One ')}${drawingRun('two', ' b="1"')}<a:br/>${drawingRun('three', ' i="1"')}`]) },
  ]),
  'marks.odt': odf('text', `<text:p>${odfText}</text:p>`),
  'marks.ods': odf(
    'spreadsheet',
    odfTable('Plan', [[`One ${span('B', 'two')} <text:a xlink:href="#a">three</text:a>`]]),
  ),
  'marks.odp': odf(
    'presentation',
    `<draw:page draw:master-page-name="Standard">${odfFrame(`<text:p>${odfText.replace(/<text:bookmark.*?>/g, '')}</text:p>`)}</draw:page>`,
  ),
  'marks.rtf': rtf(
    String.raw`\pard One {\b two {\i three}} {\field{\*\fldinst HYPERLINK "#a"}{\fldrslt four}}\line{\*\bkmkstart a}five{\*\bkmkend a} {\field{\*\fldinst PAGE}{\fldrslt 1}} six\par`,
  ),
};

const AWKWARD = [
  '',
  '',
  ' ',
  'a  b',
  'x\ny',
  'x\ty',
  'a < 2',
  '&amp;',
  'a]]>',
  '"a\'',
  '} a {',
  '\\par',
  'a$&',
  'a🌱',
  'שלום',
  '庭',
  '_x0041_',
];

/** The source's marks in another order and nesting, around awkward text. `choices` are any whole numbers. */
export function rearranged(source, choices) {
  let used = 0;
  const pick = (count) => choices[used++ % choices.length] % count;
  const names = Array.from(source.matchAll(/<([gx]\d+)/g), ([, name]) => name);
  const open: string[] = [];
  let result = 'Anfang ';
  while (names.length + open.length > 0) {
    if (names.length === 0 || (open.length > 0 && pick(2))) result += `</${open.pop()}>`;
    else {
      const [name] = names.splice(pick(names.length), 1);
      result += name.startsWith('x') ? `<${name}/>` : `<${name}>`;
      if (name.startsWith('g')) open.push(name);
    }
    result += AWKWARD[pick(AWKWARD.length)];
  }
  return `${result} Ende`;
}
