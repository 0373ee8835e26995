// Makes the smallest office files that office programs open, and reads their XML back.
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { SaxesParser } from 'saxes';

const OOXML = 'http://schemas.openxmlformats.org';
const MEDIA = 'application/vnd.openxmlformats-officedocument';
const declare = (addresses) =>
  Object.entries(addresses)
    .map(([prefix, address]) => ` xmlns${prefix && `:${prefix}`}="${address}"`)
    .join('');

const NAMESPACES = declare({
  '': `${OOXML}/spreadsheetml/2006/main`,
  w: `${OOXML}/wordprocessingml/2006/main`,
  p: `${OOXML}/presentationml/2006/main`,
  a: `${OOXML}/drawingml/2006/main`,
  c: `${OOXML}/drawingml/2006/chart`,
  dgm: `${OOXML}/drawingml/2006/diagram`,
  wp: `${OOXML}/drawingml/2006/wordprocessingDrawing`,
  xdr: `${OOXML}/drawingml/2006/spreadsheetDrawing`,
  r: `${OOXML}/officeDocument/2006/relationships`,
  mc: `${OOXML}/markup-compatibility/2006`,
  cp: `${OOXML}/package/2006/metadata/core-properties`,
  dc: 'http://purl.org/dc/elements/1.1/',
  tc: 'http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments',
  v: 'urn:schemas-microsoft-com:vml',
});

const bytesOf = (content) => (typeof content === 'string' ? strToU8(content) : content);

export const zip = (entries) =>
  zipSync(
    Object.fromEntries(
      Object.entries(entries).map(([name, content]) => [
        name,
        [bytesOf(content), { level: name === 'mimetype' ? 0 : 6 }],
      ]),
    ),
    { mtime: '2026-01-01' },
  );

/** A part, with the type of the link to it, and the parts that it links to. A link's id is its part's file name. */
export const part = (type, path, root, content, links: unknown[] = []) => ({
  type,
  path,
  links,
  content: `<?xml version="1.0" encoding="UTF-8"?>\n<${root}${NAMESPACES}>${content}</${root.split(' ')[0]}>`,
});

const fileName = (path) => path.split('/').at(-1);

export function ooxml(family, mainType, main, more: unknown[] = []) {
  const entries = {};
  let types = '';
  const add = (path, links) => {
    const list = links.map(
      (link) =>
        `<Relationship Id="${fileName(link.path)}" Type="${OOXML}/officeDocument/2006/relationships/${link.type}" Target="/${link.path}"/>`,
    );
    entries[path.replace(/[^/]*$/, '_rels/$&.rels')] =
      `<Relationships xmlns="${OOXML}/package/2006/relationships">${list.join('')}</Relationships>`;
    for (const link of links.filter((each) => !entries[each.path])) {
      entries[link.path] = link.content;
      types += `<Override PartName="/${link.path}" ContentType="${MEDIA}.${family}.${link === main ? mainType : link.type}+xml"/>`;
      if (link.links?.length) add(link.path, link.links);
    }
  };
  add('', [main, ...more]);
  const rels = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>';
  return zip({
    '[Content_Types].xml': `<Types xmlns="${OOXML}/package/2006/content-types">${rels}${types}</Types>`,
    ...entries,
  });
}

export const run = (text, properties = '') =>
  `<w:r>${properties && `<w:rPr>${properties}</w:rPr>`}<w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (...content) =>
  `<w:p>${content.map((each) => (each.startsWith('<') ? each : run(each))).join('')}</w:p>`;
const fieldMark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
export const field = (instruction, result) =>
  `${fieldMark('begin')}<w:r><w:instrText>${instruction}</w:instrText></w:r>${fieldMark('separate')}${run(result)}${fieldMark('end')}`;

export const docx = (body, links: unknown[] = [], more: unknown[] = []) =>
  ooxml(
    'wordprocessingml',
    'document.main',
    part('officeDocument', 'word/document.xml', 'w:document', `<w:body>${body}</w:body>`, links),
    more,
  );

/** Rows of cells: a number, `=FORMULA`, a text, or the XML of a rich string. `sheets` are `{ name, rows, after, links }`. */
export function xlsx(sheets, { after = '', links = [] as unknown[] } = {}) {
  const strings = new Map();
  const cell = (value, reference) => {
    if (typeof value === 'number') return `<c r="${reference}"><v>${value}</v></c>`;
    if (value.startsWith('=')) return `<c r="${reference}"><f>${value.slice(1)}</f></c>`;
    if (value.startsWith('<is>')) return `<c r="${reference}" t="inlineStr">${value}</c>`;
    if (!strings.has(value)) strings.set(value, strings.size);
    return `<c r="${reference}" t="s"><v>${strings.get(value)}</v></c>`;
  };
  const parts = sheets.map((sheet, index) => {
    const rows = sheet.rows.map(
      (cells, row) =>
        `<row r="${row + 1}">${cells.map((value, column) => cell(value, `${'ABCDEFGHIJ'[column]}${row + 1}`)).join('')}</row>`,
    );
    return part(
      'worksheet',
      `xl/worksheets/sheet${index + 1}.xml`,
      'worksheet',
      `<sheetData>${rows.join('')}</sheetData>${sheet.after ?? ''}`,
      sheet.links,
    );
  });
  const items = Array.from(strings.keys(), (text) => `<si>${text.startsWith('<') ? text : `<t>${text}</t>`}</si>`);
  const list = sheets.map(
    ({ name }, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="sheet${index + 1}.xml"/>`,
  );
  const all = [...parts, part('sharedStrings', 'xl/sharedStrings.xml', 'sst', items.join('')), ...links];
  return ooxml(
    'spreadsheetml',
    'sheet.main',
    part('officeDocument', 'xl/workbook.xml', 'workbook', `<sheets>${list.join('')}</sheets>${after}`, all),
  );
}

export const drawingRun = (text, attributes = '') => `<a:r><a:rPr${attributes}/><a:t>${text}</a:t></a:r>`;
export const drawingParagraph = (content) => `<a:p>${content.startsWith('<') ? content : drawingRun(content)}</a:p>`;
export const shape = (paragraphs, placeholder = '', top = 0) =>
  `<p:sp><p:nvSpPr><p:cNvPr id="${top + 2}" name="Shape"/><p:cNvSpPr/><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr>` +
  `<p:spPr><a:xfrm><a:off x="400000" y="${top * 1_000_000}"/><a:ext cx="8000000" cy="900000"/></a:xfrm></p:spPr>` +
  `<p:txBody><a:bodyPr/>${paragraphs.map(drawingParagraph).join('')}</p:txBody></p:sp>`;
export const slidePart = (type, path, root, shapes, links: unknown[] = []) =>
  part(type, path, root, `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`, links);

/** `slides` are `{ shapes, links }`. Their files are numbered backwards, as they can be after slides are moved. */
export function pptx(slides, masterShapes = '') {
  const layout = slidePart('slideLayout', 'ppt/slideLayouts/layout.xml', 'p:sldLayout', '');
  const master = slidePart('slideMaster', 'ppt/slideMasters/master.xml', 'p:sldMaster', masterShapes, [layout]);
  layout.links.push(master);
  const parts = slides.map(({ shapes, links = [] }, index) =>
    slidePart('slide', `ppt/slides/slide${slides.length - index}.xml`, 'p:sld', shapes, [layout, ...links]),
  );
  const list = parts.map(({ path }, index) => `<p:sldId id="${256 + index}" r:id="${fileName(path)}"/>`);
  const content =
    '<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="master.xml"/></p:sldMasterIdLst>' +
    `<p:sldIdLst>${list.join('')}</p:sldIdLst><p:sldSz cx="9144000" cy="6858000"/>`;
  return ooxml(
    'presentationml',
    'presentation.main',
    part('officeDocument', 'ppt/presentation.xml', 'p:presentation', content, [master, ...parts]),
  );
}

const ODF = 'urn:oasis:names:tc:opendocument:xmlns';
const ODF_NAMESPACES = declare({
  ...Object.fromEntries(
    ['office', 'text', 'style', 'table', 'presentation', 'manifest'].map((name) => [name, `${ODF}:${name}:1.0`]),
  ),
  of: `${ODF}:of:1.2`,
  draw: `${ODF}:drawing:1.0`,
  fo: `${ODF}:xsl-fo-compatible:1.0`,
  svg: `${ODF}:svg-compatible:1.0`,
  xlink: 'http://www.w3.org/1999/xlink',
});
const textStyle = (name, properties) =>
  `<style:style style:name="${name}" style:family="text"><style:text-properties ${properties}/></style:style>`;

/** `kind` is text, spreadsheet or presentation. The styles B and B2 are both bold, and I is italic. */
export function odf(kind, body, { masterPage = '', manifest = '' } = {}) {
  const type = `application/vnd.oasis.opendocument.${kind}`;
  const root = (name, content) =>
    `<?xml version="1.0" encoding="UTF-8"?>\n<${name}${ODF_NAMESPACES} office:version="1.3">${content}</${name}>`;
  const entry = (path, media) => `<manifest:file-entry manifest:full-path="${path}" manifest:media-type="${media}"/>`;
  const styles =
    textStyle('B', 'fo:font-weight="bold"') +
    textStyle('B2', 'fo:font-weight="bold" fo:language="en"') +
    textStyle('I', 'fo:font-style="italic"');
  return zip({
    mimetype: type,
    'content.xml': root(
      'office:document-content',
      `<office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body>`,
    ),
    'styles.xml': root(
      'office:document-styles',
      '<office:styles><style:default-style style:family="paragraph"/></office:styles><office:automatic-styles><style:page-layout style:name="A4"/></office:automatic-styles>' +
        `<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="A4">${masterPage}</style:master-page></office:master-styles>`,
    ),
    'META-INF/manifest.xml': `<manifest:manifest xmlns:manifest="${ODF}:manifest:1.0" manifest:version="1.3">${entry('/', type)}${entry('content.xml', 'text/xml')}${entry('styles.xml', 'text/xml')}${manifest}</manifest:manifest>`,
  });
}

export const span = (style, content) => `<text:span text:style-name="${style}">${content}</text:span>`;

/** Cells are as for `xlsx`. */
export function odfTable(name, rows) {
  const cell = (value) => {
    if (typeof value === 'number')
      return `<table:table-cell office:value-type="float" office:value="${value}"><text:p>${value}</text:p></table:table-cell>`;
    if (value.startsWith('=')) return `<table:table-cell table:formula="of:${value.replaceAll('"', '&quot;')}"/>`;
    return `<table:table-cell office:value-type="string"><text:p>${value}</text:p></table:table-cell>`;
  };
  const content = rows.map((cells) => `<table:table-row>${cells.map(cell).join('')}</table:table-row>`).join('');
  return `<table:table table:name="${name}"><table:table-column table:number-columns-repeated="${rows[0].length}"/>${content}</table:table>`;
}

export const odfFrame = (content, attributes = '', top = 0) =>
  `<draw:frame svg:x="1cm" svg:y="${1 + top * 3}cm" svg:width="18cm" svg:height="2cm"${attributes}><draw:text-box>${content}</draw:text-box></draw:frame>`;

/** Its fonts are Western, Cyrillic, Japanese and symbols. */
export const rtf = (body) =>
  Buffer.from(
    String.raw`{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Gothic;}{\f3\fcharset2 Wingdings;}}${body}}`,
    'latin1',
  );

/** Every entry of a zip as text. Throws if one that is XML is not well-formed. */
export function entriesOf(bytes) {
  const entries = Object.entries(unzipSync(bytes)).map(([name, content]) => [name, strFromU8(content)]);
  for (const [name, text] of entries)
    if (/\.(xml|rels)$/.test(name) && text) new SaxesParser({ xmlns: true }).write(text).close();
  return Object.fromEntries(entries);
}

/** XML's text, with `marks` saying what to show for some of its start tags. */
export function textIn(xml, marks = {}) {
  let text = '';
  const parser = new SaxesParser({ fragment: true });
  parser.on('text', (value) => (text += value));
  parser.on('opentag', ({ name, attributes }) => (text += marks[name]?.(attributes) ?? ''));
  parser.write(xml.replace(/^<\?xml.*\n/, '')).close();
  return text;
}
