// A small file of each document format, with as many of its constructs as fit.
import { makeEpub } from '../../bench/text-samples.ts';
import { lines, makePdf } from './make-pdf.ts';
import { docx, field, odf, odfTable, paragraph, part, rtf, run, xlsx, zip } from './office-files.ts';
import { MARKED_UP } from './office-marked-up.ts';
import { RST_SOURCE, RST_TABLES } from './rst-sample.ts';

const MARKDOWN = `---
title: "Garden notes"
lang: en
tags: [a, b]
---
# Sowing *early* {#sow}

Sow **in [May](#sowing-early "The month")** or ~~June~~, see [the list][l], \`code\`, $x^2$ and www.example.com.  
![A seed](a.png){width=1} <b title="Bold words">Mind</b> &amp; {{ name }}[^1] :smile:

> [!NOTE] Read this
> - [ ] One thing
>   1. Two things

!!! tip "A tip"
    Water well.

| Plant | Depth |
|---|--:|
| Bean \\| pea | Two cm |

\`\`\`js
code
\`\`\`

<div><p>Some <code>html</code> here</p></div>

Last words
===

[l]: https://example.com 'A title'
[^1]: A note.
`;

const HTML = `<html lang="en"><head><title>Garden notes</title><style>body { direction: ltr }</style></head><body>
<p title="A tip" dir="ltr">Sow <b>in <a href="#a">May</a></b>, <code>x</code><br/><img alt="A seed"/> {{ name }} &amp; &#160; 555-123-4567</p>
<!-- note --><ruby>庭<rt>にわ</rt></ruby><select><option>First choice</option></select><pre translate="yes">Two  words</pre>
<iframe>No frames</iframe><svg><text>A label</text></svg><p translate="no">Name</p></body></html>`;

const CUE = '- <i>If it rains,</i>\n- We stay <b>in</b>.';

export const TEXT_SAMPLES = {
  'a.txt':
    'Garden notes\n\n> Sow the beans in May, when the last frost has gone and the soil is warm\n> enough to sit on. See https://example.com/a.\n\n1. Dig\tdeep\n2. 水をやる\n',
  'a.html': `<!doctype html><meta charset="utf-8"><?php echo 1 ?>${HTML}<p>Open<li>ended`,
  'a.xhtml': `<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE html>${HTML}`,
  'a.md': MARKDOWN,
  'a.mdx': `+++\ntitle = "A page"\n+++\nimport A from 'a';\n\n<Tabs label="Two ways" a={{ b: '}' }}>\n  Some {/* no */} {value} <A/> words.\n</Tabs>\n\n:::tip[A title]\nWords.\n:::\n${MARKDOWN.slice(MARKDOWN.indexOf('#'))}`,
  'a.rst': `${RST_SOURCE}\n\n${RST_TABLES}\n\n.. csv-table:: A table\n   :header: "One thing", Two\n\n   "Some words", More words\n\n.. toctree::\n\n   A title <page>\n`,
  'a.csv':
    'Name,Description,id\r\nBean,"Sow in May, ""early""\nor late",b1\r\nPea,<p>Some <b>bold</b> words</p>,=A1\r\n',
  'a.tsv': 'Name\tDescription\nBean\tSow in May\nPea\t"Sow" in June\n',
  'a.json':
    '{"lang": "en", "items": [{"title": "Sow in May", "id": "b1", "body": "<p>Some <b>bold</b> words</p>", "n": 1.5}], "text": "Hello {name}, caf\\u00e9"}',
  'a.xml':
    '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x">]><book xml:lang="en" title="Garden notes"><para>Sow <emphasis>in May</emphasis> &e;<footnote><para>Or June</para></footnote></para><text><![CDATA[<p>Some words</p>]]></text><!-- c --></book>',
  'a.srt': `1\n00:00:01,000 --> 00:00:02,500\n{\\an8}${CUE}\n\n2\n00:00:03,000 --> 00:00:04,000\n[Thunder]\nAgreed.\n`,
  'a.vtt': `WEBVTT\nLanguage: en\n\nNOTE a\n\nid\n00:01.000 --> 00:02.500 line:12%\n<v Guide>${CUE} &amp; <00:02.000>wait\n`,
  'a.ass':
    '[Script Info]\nLanguage: en\n\n[Events]\nFormat: Layer, Start, Text\nDialogue: 0,0:00:01.00,{\\an8}Left, {\\i1}then{\\i0}\\Nright\\h{\\p1}m 0 0{\\p0} now\n',
};

const TABLE = part('table', 'xl/tables/t.xml', 'table', '<tableColumns><tableColumn name="Plant"/></tableColumns>');
const NOTES = part(
  'comments',
  'xl/comments.xml',
  'comments',
  '<authors><author>Me</author></authors><comment ref="A1"><text><t>A note</t></text></comment>',
);
const THREAD = part(
  'threadedComment',
  'xl/thread.xml',
  'tc:ThreadedComments',
  '<tc:threadedComment ref="A1"><tc:text>Ask @Me now</tc:text><tc:mentions><tc:mention startIndex="4" length="3"/></tc:mentions></tc:threadedComment>',
);
const PIVOT = part(
  'pivotCacheDefinition',
  'xl/pivot.xml',
  'pivotCacheDefinition',
  '<cacheSource type="worksheet"/><cacheField name="Plant"><sharedItems><s v="Bean"/></sharedItems></cacheField>',
);

export const ZIPPED_SAMPLES = {
  ...Object.fromEntries(Object.entries(MARKED_UP).filter(([name]) => !name.endsWith('.rtf'))),
  'parts.docx': docx(
    `<w:tbl><w:tblPr/><w:tr><w:tc>${paragraph('A cell', field('REF a', 'words'))}</w:tc></w:tr></w:tbl>` +
      paragraph(
        run('Kept ', '<w:sz w:val="20"/>'),
        '<w:del w:id="3"><w:r><w:delText>gone</w:delText></w:r></w:del>',
        `<w:r><w:pict><v:shape alt="A box"><w:txbxContent>${paragraph('Inside')}</w:txbxContent></v:shape></w:pict></w:r>`,
      ),
    [
      part('footnotes', 'word/footnotes.xml', 'w:footnotes', `<w:footnote>${paragraph('A note')}</w:footnote>`),
      part('numbering', 'word/numbering.xml', 'w:numbering', '<w:lvlText w:val="Chapter %1"/>'),
    ],
    [part('core-properties', 'docProps/core.xml', 'cp:coreProperties', '<dc:title>Garden notes</dc:title>')],
  ),
  'parts.xlsx': xlsx(
    [
      {
        name: 'Plan',
        rows: [
          ['Plant', 'Bean', 2, '<is><t>Sow early</t></is>'],
          [`=IF(SEARCH("Pea*",A1),'Plan'!A1,T[[#All],[Plant]])`],
        ],
        after:
          '<dataValidation prompt="Pick one"><formula1>"Yes,No"</formula1></dataValidation><oddHeader>&amp;LPage &amp;P of many</oddHeader>',
        links: [TABLE, NOTES, THREAD],
      },
    ],
    { links: [PIVOT] },
  ),
  'parts.ods': odf(
    'spreadsheet',
    odfTable('Plan', [['Two<text:s text:c="3"/>words', 2, '=IF([$Plan.A1]="Pea";1;2)']]).replace(
      '<table:table-row',
      '$& table:number-rows-repeated="2"',
    ),
  ),
  'a.epub': makeEpub(['<p>Sow <b>in May</b></p>']),
  'a.zip': zip({ 'a.md': '# Sow\n\nIn [May](b.html).\n', 'b/b.html': '<p>Or June</p>', 'c.png': 'pixels' }),
};

export const RTF_SAMPLES = {
  'marks.rtf': MARKED_UP['marks.rtf'],
  'parts.rtf': rtf(
    String.raw`{\info{\title Garden notes}}{\header Top words\par}\pard\ql\li20\uc1 Caf\'e9 \u1488? {\f3 a}{\deleted old words}\chftn{\footnote A note}\tab{\pict\bin2 {}}{\shp{\*\shpinst{\sp{\sn wzDescription}{\sv A box}}{\shptxt Inside}}}\par\trowd A cell\cell\row`,
  ),
};

const CMAP = `/CIDInit /ProcSet findresource begin 12 dict begin begincmap
1 begincodespacerange <0000> <ffff> endcodespacerange
1 beginbfrange <0001> <001a> <0061> endbfrange 1 begincidrange <0001> <001a> 1 endcidrange endcmap end end`;

const composite = (Encoding) => ({
  Subtype: '/Type0',
  Encoding,
  ToUnicode: { stream: CMAP },
  DescendantFonts: [{ Subtype: '/CIDFontType2', BaseFont: '/Arial', DW: 500, W: [1, [500, 600], 3, 26, 550] }],
});

export function samplePdf() {
  const R = { Subtype: '/Type1', BaseFont: '/Helvetica', FirstChar: 32, Widths: Array(95).fill(500) };
  const glyph = { stream: '500 0 d0 0 0 400 600 re f' };
  const drawn = {
    Subtype: '/Type3',
    FontMatrix: [0.001, 0, 0, 0.001, 0, 0],
    FirstChar: 97,
    Widths: [500],
    Encoding: { Differences: [97, '/a'] },
    CharProcs: { a: glyph },
  };
  const form = { Subtype: '/Form', BBox: [0, 0, 400, 600], Matrix: [1, 0, 0, 1, 0, 0], Group: {} };
  const named = {
    Font: { R, U: composite('/Identity-H'), V: composite({ stream: CMAP }), D: drawn },
    XObject: { F: { ...form, stream: lines(40, 100, ['In a form']) } },
    ExtGState: { G: { ca: 0.5, LW: 2 } },
    ColorSpace: { S: ['/CalGray', { WhitePoint: [1, 1, 1] }] },
  };
  const stream = `q /G gs /S cs 0.4 scn 30 470 300 50 re S 40 498 m 70 498 l S Q /P <</MCID 1 /ActualText (a)>> BDC
${lines(40, 500, ['Sow the beans in May, when the last frost has gone and the', 'soil is warm enough to sit on.'])} EMC
BT /U 10 Tf 1 0 0 1 40 400 Tm <000100020003> Tj /V 10 Tf 0 -20 Td [<0004> -20 <0005>] TJ /D 10 Tf 90 Tz (aa) ' ET
${lines(40, 300, ['Contents . . . . . . . 12', '\\267 An item'])} BI /W 1 /H 1 /BPC 8 /CS /G ID x EI /F Do`;
  const button = {
    Subtype: '/Widget',
    Ff: 65536,
    TU: 'A tip',
    AP: { N: { ...form, Resources: { Font: { R } }, stream: lines(9, 9, ['Send it']) } },
    Rect: [9, 9, 90, 30],
  };
  const link = { Subtype: '/Link', Rect: [40, 497, 70, 509], A: { S: '/URI', URI: 'https://example.com/' } };
  return makePdf([{ stream, Rotate: 0, CropBox: [0, 0, 400, 600], Annots: [link, button] }], {
    named,
    catalog: {
      Outlines: { First: { Title: 'First part', Next: { Title: 'Second part' } } },
      AcroForm: { Fields: [button] },
      StructTreeRoot: { K: [{ Alt: 'A picture', K: 1 }] },
    },
  });
}
