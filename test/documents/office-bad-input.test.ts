import { expect, test } from 'vitest';
import { LIMITS } from '../../src/limits.ts';
import { translateDocument } from '../support/documents.ts';
import { docx, entriesOf, odf, paragraph, rtf, xlsx, zip } from '../support/office-files.ts';

const letter = Buffer.from(docx(paragraph('Sow in May.')));
const withBody = (content) => Buffer.from(zip({ ...entriesOf(letter), 'word/document.xml': content }));
const ole = (stream) =>
  Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(500), Buffer.from(stream, 'utf16le')]);

/** Overwrites a field of the body's record in the zip's directory. */
function withRecord(bytes, offset, value) {
  const copy = Buffer.from(bytes);
  copy.writeUInt32LE(value, copy.lastIndexOf('word/document.xml') - 46 + offset);
  return copy;
}
const [FLAGS, CHECKSUM, SIZE] = [8, 16, 24];
const bomb = () => withBody(new Uint8Array(LIMITS.documentPartBytes + 1));
const ENCRYPTED_ENTRY =
  '<manifest:file-entry manifest:full-path="content.xml"><manifest:encryption-data/></manifest:file-entry>';

test.each([
  ['empty', 'a.docx', () => '', /empty/],
  ['cut short', 'a.docx', () => letter.subarray(0, -40), /truncated/],
  [
    'missing its middle',
    'a.docx',
    () => Buffer.concat([letter.subarray(0, 90), letter.subarray(400)]),
    /truncated or damaged/,
  ],
  ['plain text', 'a.xlsx', () => 'a,b', /not a zip archive/],
  ['encrypted by Office', 'a.docx', () => ole('EncryptedPackage'), /encrypted/],
  ['encrypted as a zip', 'a.docx', () => withRecord(letter, FLAGS, 1), /encrypted/],
  ['encrypted by LibreOffice', 'a.odt', () => odf('text', '', { manifest: ENCRYPTED_ENTRY }), /encrypted/],
  ['a renamed doc', 'a.docx', () => ole('WordDocument'), /old Office format/],
  ['a renamed workbook', 'a.docx', () => xlsx([{ name: 'A', rows: [['Rain']] }]), /not a Word document/],
  ['some other zip', 'a.pptx', () => zip({ 'a.txt': 'Rain' }), /not a PowerPoint presentation/],
  ['a renamed spreadsheet', 'a.odt', () => odf('spreadsheet', ''), /not an OpenDocument text/],
  ['corrupt', 'a.docx', () => withRecord(letter, CHECKSUM, 1), /checksum/],
  ['broken XML', 'a.docx', () => docx('<w:p>'), /word\/document\.xml is not well-formed/],
  ['nested without end', 'a.docx', () => docx('<w:sdt>'.repeat(5000)), /inside each other/],
  [
    'a part that lies about its size',
    'a.docx',
    () => withRecord(bomb(), SIZE, 100),
    /limit of \d+ MB for one unpacked part/,
  ],
  ['empty RTF', 'a.rtf', () => '', /empty/],
  ['RTF cut short', 'a.rtf', () => rtf('Rain').subarray(0, -1), /truncated/],
  ['not RTF', 'a.rtf', () => 'Rain', /not an RTF document/],
])('a file that is %s is refused with the cause', async (_what, name, make, cause) => {
  await expect(translateDocument(name, make())).rejects.toThrow(cause);
});
