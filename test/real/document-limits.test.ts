// The limits that take a while to reach, and files below them that would fill a capped heap if they were read naively.
import { test } from 'vitest';
import { makeEpub } from '../../bench/text-samples.ts';
import { cappedServer, flated, MB } from '../support/capped-documents.ts';
import { lines, makePdf } from '../support/make-pdf.ts';
import { docx, odf, paragraph, rtf, zip } from '../support/office-files.ts';

const world = cappedServer();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const LONG = 'Some words '.repeat(5000);
const files = (count, text) => Object.fromEntries(times(count, (index) => [`${index}.txt`, text]));

function turnedLabel(index) {
  const [cos, sin] = [Math.cos(index), Math.sin(index)].map((value) => value.toFixed(3));
  return `${cos} ${sin} ${-Number(sin)} ${cos} ${index % 390} 300 Tm (abc) Tj `;
}

test('an upload of over 50 MB in one request', async () => {
  const { uploadUrl } = await world.mcp.call('upload_file', { name: 'a.docx' });
  const response = await fetch(uploadUrl, { method: 'PUT', body: Buffer.alloc(50 * MB + 1) });
  await world.expectTooLarge(await response.json(), '50 MB for an upload');
});

test.each([
  ['50000 passages', 'a.docx', () => docx(times(50_001, (index) => paragraph(`Step ${index}`)).join(''))],
  ['50000 passages', 'a.zip', () => zip(files(3, 'Some words\n\n'.repeat(20_000)))],
  ['50000 plain paragraphs', 'a.txt', () => 'Some words\n\n'.repeat(50_001)],
  ['50000 plain paragraphs', 'a.html', () => '<p>See <a href="a">this</a> now</p>'.repeat(25_000)],
  ['50000 plain paragraphs', 'a.srt', () => '00:01,0 --> 00:02,0\n<i>Some</i> more\nwords\n\n'.repeat(25_000)],
  ['50000 plain paragraphs', 'a.json', () => `{"text": "Some ${'%s '.repeat(2 * MB)}"}`],
  ['5000000 characters', 'a.docx', () => docx(times(100, (index) => paragraph(LONG + index)).join(''))],
  ['5000000 characters', 'a.epub', () => makeEpub(times(100, () => `<p>${LONG}</p>`))],
  ['5000000 characters', 'a.zip', () => zip(files(40, `${LONG}\n\n`.repeat(80)))],
  ['6 MB for this format', 'a.epub', () => makeEpub([`<p>${'a'.repeat(6 * MB)}</p>`])],
  ['100000 characters', 'a.txt', () => `Some ${'<x1>'.repeat(MB)}`],
  ['100000 characters', 'a.html', () => `<p>Some ${'{{a}}'.repeat(MB)}`],
  ['100000 characters', 'a.docx', () => docx(paragraph('a '.repeat(11 * MB)))],
  ['500000 references', 'a.docx', () => docx(paragraph('&amp;'.repeat(4 * MB)))],
  ['100000 characters', 'a.odt', () => odf('text', `<text:p>a${'<text:s text:c="999"/>'.repeat(99_000)}</text:p>`)],
  ['100000 characters', 'a.rtf', () => rtf("\\'e9".repeat(10 * MB))],
  ['100000 pieces', 'a.rtf', () => rtf('a\\~'.repeat(10 * MB))],
  ['10000 paragraphs on one page', 'a.pdf', () => makePdf([`BT /R 2 Tf ${times(19_000, turnedLabel).join('')} ET`])],
  [
    '200 MB of drawing in a PDF',
    'a.pdf',
    () => makePdf(Array(500).fill({ stream: '', Contents: flated(lines(9, 9, ['Words']).padEnd(7 * MB)) })),
  ],
])('%s, in %s', (limit, name, make) => world.expectRefused(limit, name, make()));
