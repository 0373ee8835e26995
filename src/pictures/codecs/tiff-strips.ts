// UTIF trusts what a strip says. On damage, its decoders fill the memory or never end, so this bounds each of them.
import { constants, inflateSync } from 'node:zlib';
import { imageSize } from 'image-size';
import UTIF from 'utif2';
import { unpackLzw } from './lzw.ts';
import { damaged } from './source.ts';

export const COMPRESSION = {
  none: 1,
  fax1: 2,
  fax3: 3,
  fax4: 4,
  lzw: 5,
  jpeg: 7,
  zlib: 8,
  packBits: 32773,
  deflate: 32946,
};

type Place = [target: Uint8Array, at: number, fillOrder: number, width: number, rows: number];

interface Internals {
  _decompress(
    page: UTIF.IFD,
    pages: unknown,
    data: Uint8Array,
    start: number,
    length: number,
    method: number,
    ...place: Place
  ): void;
  /** A fax's decoder uses one of the first two for each bit, and the third for each run. */
  _lens: object[];
  _findDiff(changes: number[], from: number, colour: number): number;
  _addNtimes(line: number[], count: number, colour: number): void;
}

/** Codes have 13 bits, but fill may come before a line's end. */
const MOST_IDLE_BITS = 8192;
/** A fax may have lines that were garbled on the way, and a JPEG ends with a whole block. */
const SPARE = { pixels: 50_000, rows: 32 };

const library = UTIF.decode as unknown as Internals;
const own = { ...library };

/** Unpacks the page into its `data`. */
export function unpackStrips(file: ArrayBuffer, page: UTIF.IFD, rowBytes: number): void {
  let [pixelsLeft, idleBits] = [0, 0];
  const countBit = (): void => {
    if (++idleBits > MOST_IDLE_BITS) throw damaged('TIFF');
  };
  const watchedCodes = new Proxy(own._lens, { get: (codes, colour) => (countBit(), Reflect.get(codes, colour)) });
  const bounded: Internals = {
    _lens: own._lens,
    _decompress(_page, pages, data, start, length, method, ...place) {
      const [, , , width, rows] = place;
      const strip = data.subarray(start, start + length);
      [pixelsLeft, idleBits] = [2 * width * (rows + SPARE.rows) + SPARE.pixels, 0];
      if (method === COMPRESSION.jpeg) {
        const size = imageSize(strip);
        if (size.width > width + SPARE.rows || size.height > rows + SPARE.rows) throw damaged('TIFF');
      }
      let bytes: Uint8Array;
      if (method === COMPRESSION.lzw) unpackLzw(strip, (bytes = new Uint8Array(rows * rowBytes)));
      else if (method === COMPRESSION.zlib || method === COMPRESSION.deflate) {
        const most = (rows + SPARE.rows) * rowBytes + 1024;
        bytes = inflateSync(strip, { chunkSize: most, maxOutputLength: most, finishFlush: constants.Z_SYNC_FLUSH });
      } else {
        library._lens = method === COMPRESSION.fax1 ? watchedCodes : own._lens;
        // Zeros may follow a fax's last code.
        const used =
          method > COMPRESSION.none && method <= COMPRESSION.fax4 ? strip.findLastIndex(Boolean) + 3 : length;
        return own._decompress(page, pages, data, start, Math.min(used, length), method, ...place);
      }
      own._decompress(page, pages, bytes, 0, Math.min(bytes.length, rows * rowBytes), COMPRESSION.none, ...place);
    },
    _findDiff(changes, from, colour) {
      countBit();
      return own._findDiff(changes, from, colour);
    },
    _addNtimes(line, count, colour) {
      idleBits = 0;
      if ((pixelsLeft -= Math.max(1, count)) < 0 || line.length > page.width + SPARE.pixels) throw damaged('TIFF');
      own._addNtimes(line, count, colour);
    },
  };
  Object.assign(library, bounded);
  try {
    UTIF.decodeImage(file, page);
  } finally {
    Object.assign(library, own);
  }
}
