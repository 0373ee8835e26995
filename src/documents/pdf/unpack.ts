// Unpacks a PDF's streams, but never more than fits in memory. The library's own filters know no bounds.
import { constants, inflateSync } from 'node:zlib';
import { PdfArray, PdfDict, PdfName, PdfNumber, type PdfObject, PdfStream } from '@libpdf/core';

// oxlint-disable-next-line unbound-method
const { getDecodedData } = PdfStream.prototype;

const [LZW_CLEAR, LZW_END, LZW_FIRST, LZW_CODES] = [256, 257, 258, 4096];

/** Follows the table of ISO 32000-2, 7.4.4, with only the length of each entry. */
function lzwLength(data: Uint8Array, earlyChange: number): number {
  const lengths = new Uint16Array(LZW_CODES).fill(1);
  let [total, next, last] = [0, LZW_FIRST, 0];
  for (let bit = 0; bit < data.length * 8; ) {
    const width = Math.min(12, 32 - Math.clz32(next + earlyChange - 1));
    const at = bit >> 3;
    const window = ((data[at] ?? 0) << 16) | ((data[at + 1] ?? 0) << 8) | (data[at + 2] ?? 0);
    const code = (window >> (24 - (bit & 7) - width)) & ((1 << width) - 1);
    bit += width;
    if (code === LZW_END) break;
    if (code === LZW_CLEAR) [next, last] = [LZW_FIRST, 0];
    else {
      if (last > 0 && next < LZW_CODES) lengths[next++] = last + 1;
      total += last = lengths[code] ?? 0;
    }
  }
  return total;
}

function runLength(data: Uint8Array): number {
  let total = 0;
  for (let at = 0, count = data[0] ?? 128; count !== 128; count = data[at] ?? 128) {
    total += count < 128 ? count + 1 : 257 - count;
    at += count < 128 ? count + 2 : 2;
  }
  return total;
}

function applyFilter(data: Uint8Array, filter: string, parameters: PdfDict, most: number): Uint8Array {
  const number = (key: string, usual = 1): number => parameters.getNumber(key)?.value ?? usual;
  const byLibrary = (): Uint8Array =>
    getDecodedData.call(PdfStream.fromDict({ Filter: PdfName.of(filter), DecodeParms: parameters }, data));
  const assertFits = (length: number): void => {
    if (length > most) throw new RangeError('The stream unpacks to too much.');
  };
  if (number('Predictor') > 1) {
    const rowBytes = (number('Columns') * number('Colors') * number('BitsPerComponent', 8)) / 8;
    if (!(rowBytes > 0)) throw new Error('The stream has rows without width.');
    assertFits(rowBytes);
  }
  if (filter === 'FlateDecode') {
    // Many writers leave out the checksum.
    const bytes = inflateSync(data, { maxOutputLength: most, finishFlush: constants.Z_SYNC_FLUSH });
    return number('Predictor') > 1 ? byLibrary() : bytes;
  }
  if (filter === 'LZWDecode') assertFits(lzwLength(data, Number(number('EarlyChange') === 1)));
  else if (filter === 'RunLengthDecode') assertFits(runLength(data));
  else if (filter === 'ASCII85Decode') assertFits(data.reduce((sum, byte) => sum + (byte === 122 ? 4 : 0.8), 0));
  else if (filter !== 'ASCIIHexDecode') throw new Error(`${filter} is not a filter for text.`);
  return byLibrary();
}

/** Throws `RangeError` past `most` bytes. */
export function unpack(
  stream: PdfStream,
  most: number,
  resolve = (object: PdfObject | undefined): PdfObject | undefined => object,
): Uint8Array {
  const listAt = (key: string): (PdfObject | undefined)[] => {
    const value = resolve(stream.get(key));
    return value instanceof PdfArray ? value.toArray().map(resolve) : [value];
  };
  const parameters = listAt('DecodeParms');
  return listAt('Filter').reduce((data, filter, index) => {
    const own = parameters[index];
    return filter instanceof PdfName && data.length > 0
      ? applyFilter(data, filter.value, own instanceof PdfDict ? own : new PdfDict(), most)
      : data;
  }, stream.data);
}

/** How many objects a cross-reference stream says that it lists. Its entries may take no bytes at all. */
export function listedBy(stream: PdfStream): number {
  const counts = stream
    .getArray('Index')
    ?.toArray()
    .filter((_, index) => index % 2) ?? [stream.get('Size')];
  return counts.reduce((sum, count) => sum + (count instanceof PdfNumber ? Math.max(0, count.value) : 0), 0);
}
