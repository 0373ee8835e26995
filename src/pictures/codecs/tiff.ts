import { deflateSync } from 'node:zlib';
import UTIF from 'utif2';
import type { Picture } from '../picture.ts';
import { sumOf } from '../statistics.ts';
import { assertHeld, damaged, type Size, type Source, unsupported, viewOf } from './source.ts';
import { COMPRESSION, unpackStrips } from './tiff-strips.ts';

const TAG = {
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  stripOffsets: 273,
  samples: 277,
  stripRows: 278,
  stripBytes: 279,
  planar: 284,
  faxOptions: 292,
  predictor: 317,
  palette: 320,
  tileWidth: 322,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
};
const MOST_CHANNELS = 8;
const PHOTOMETRIC = { rgb: 2, palette: 3, cmyk: 5, yCbCr: 6 };

const tag = (page: UTIF.IFD, id: number): number[] => Array.from((page[`t${id}`] as number[] | undefined) ?? []);

const pageOf = (...tags: number[][]): UTIF.IFD =>
  Object.fromEntries(tags.map(([id, ...values]) => [`t${id}`, values])) as unknown as UTIF.IFD;

/** By type: bytes, shorts, longs, and bytes without a meaning. */
const VALUE_BYTES: Record<number, number> = { 1: 1, 3: 2, 4: 4, 7: 1 };
/** As many as a palette of 16 bits has. */
const MOST_VALUES = 3 << 16;

/** The library would follow every tag, and make as many values as each says that it has. */
function readPage(bytes: Uint8Array): UTIF.IFD {
  const [view, littleEndian] = [viewOf(bytes), bytes[0] === 0x49];
  const read = (at: number, size: number): number =>
    size === 1 ? view.getUint8(at) : size === 2 ? view.getUint16(at, littleEndian) : view.getUint32(at, littleEndian);
  const first = read(4, 4) + 2;
  const end = first + 12 * read(first - 2, 2);
  if (read(end, 4) !== 0)
    throw unsupported('a TIFF of several pages', 'Save it as a PDF, or each page as a picture of its own.');
  const wanted = new Set(Object.values(TAG));
  const tags: number[][] = [];
  for (let at = first; at < end; at += 12) {
    const [id, size, count] = [read(at, 2), VALUE_BYTES[read(at + 2, 2)], read(at + 4, 4)];
    if (!size || count === 0 || !wanted.delete(id)) continue;
    if (count > MOST_VALUES) throw damaged('TIFF');
    const start = size * count > 4 ? read(at + 8, 4) : at + 8;
    tags.push([id, ...Array.from({ length: count }, (_, index) => read(start + index * size, size))]);
  }
  return pageOf(...tags);
}

/** The library gives a blank or a scrambled picture for what it does not know. */
function assertReadable(page: UTIF.IFD): void {
  const [compression = COMPRESSION.none] = tag(page, TAG.compression);
  const [photometric = 0] = tag(page, TAG.photometric);
  if (!Object.values(COMPRESSION).includes(compression)) throw unsupported(`a TIFF of compression ${compression}`);
  if (photometric > PHOTOMETRIC.palette && !(photometric === PHOTOMETRIC.yCbCr && compression === COMPRESSION.jpeg))
    throw unsupported(`a TIFF in ${photometric === PHOTOMETRIC.cmyk ? 'CMYK' : 'an uncommon colour space'}`);
  if (tag(page, TAG.tileWidth).length > 0) throw unsupported('a tiled TIFF');
  if (tag(page, TAG.planar)[0] === 2 && tag(page, TAG.bits).length > 1) throw unsupported('a planar TIFF');
  if (Math.max(tag(page, TAG.bits).length, tag(page, TAG.samples)[0] ?? 1) > MOST_CHANNELS) throw damaged('TIFF');
  if (tag(page, TAG.bits).some((bits) => bits > 16)) throw unsupported('a TIFF of more than 16 bits a channel');
}

function* rowsOfPage(page: UTIF.IFD, rowBytes: number): Generator<Uint8Array> {
  const greyWithAlpha = tag(page, TAG.bits).join() === '8,8' && tag(page, TAG.photometric)[0] === 1;
  for (let y = 0; y < page.height; y++) {
    const data = page.data.subarray(y * rowBytes, (y + 1) * rowBytes);
    const row = UTIF.toRGBA8({ ...page, height: 1, data });
    for (let x = 0; greyWithAlpha && x < page.width; x++) row[x * 4 + 3] = data[x * 2 + 1] ?? 0;
    yield row;
  }
}

export function readTiff(bytes: Uint8Array, size: Size): Source {
  const whole = (bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
  const page = readPage(bytes);
  if (tag(page, TAG.width)[0] !== size.width || tag(page, TAG.height)[0] !== size.height) throw damaged('TIFF');
  assertReadable(page);
  const lengths = tag(page, TAG.stripBytes);
  const offsets = tag(page, TAG.stripOffsets);
  const isRaw = (tag(page, TAG.compression)[0] ?? COMPRESSION.none) === COMPRESSION.none;
  // Strips may not share their bytes, or a small file could take hours.
  const isInside = offsets.every((offset, strip) => offset + (lengths[strip] ?? 0) <= bytes.length);
  const strips = Math.ceil(size.height / (tag(page, TAG.stripRows)[0] || size.height));
  if (!isInside || offsets.length > strips || sumOf(lengths, (length) => length) > bytes.length) throw damaged('TIFF');
  // The library unpacks a grey JPEG as colour.
  if (tag(page, TAG.compression)[0] === COMPRESSION.jpeg && tag(page, TAG.bits).length === 1)
    Object.assign(page, pageOf([TAG.bits, 8, 8, 8], [TAG.samples, 3], [TAG.photometric, PHOTOMETRIC.rgb]));
  const bytesPerPixel = ((tag(page, TAG.bits)[0] ?? 1) * (tag(page, TAG.samples)[0] ?? 1)) / 8;
  // A compressed strip is unpacked beside the picture.
  const copies = isRaw ? 1 : 1 + 1 / strips;
  assertHeld(size, bytesPerPixel * copies, 'a TIFF like this one');
  const rowBytes = Math.ceil(size.width * bytesPerPixel);
  unpackStrips(whole, page, rowBytes);
  return { ...size, rows: rowsOfPage(page, rowBytes) };
}

export function writeTiff({ width, height, data }: Picture): Uint8Array {
  const strip = deflateSync(data, { level: 4 });
  const start = 512;
  const tags = [
    [TAG.width, width],
    [TAG.height, height],
    [TAG.bits, 8, 8, 8, 8],
    [TAG.compression, COMPRESSION.zlib],
    [TAG.photometric, PHOTOMETRIC.rgb],
    [TAG.stripOffsets, start],
    [TAG.samples, 4],
    [TAG.stripRows, height],
    [TAG.stripBytes, strip.length],
    [TAG.planar, 1],
    [TAG.extraSamples, 2],
  ];
  const file = new Uint8Array(start + strip.length);
  file.set(new Uint8Array(UTIF.encode([pageOf(...tags)])));
  file.set(strip, start);
  return file;
}
