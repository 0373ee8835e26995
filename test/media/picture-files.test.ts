import { deflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import { encode as encodePng } from 'fast-png';
import { expect, test } from 'vitest';
import { decodePicture, encodePicture } from '../../src/pictures/index.ts';
import { Canvas, noise, withOrientation } from '../support/pictures.ts';
import { resources } from '../support/resources.ts';

const decode = async (bytes, pixels) => (await decodePicture(bytes, resources, pixels)).picture;
const colourAt = ({ width, data }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
const worstDifference = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
const gradient = () => new Canvas(61, 40, (x, y) => [x * 4, y * 6, 200 - x]);

test.each([
  ['png', 0],
  ['tiff', 0],
  ['bmp', 0],
  ['jpg', 6],
  ['webp', 14],
])('a %s is written and read back', async (format, tolerance) => {
  const read = await decodePicture(await encodePicture(gradient(), format, resources), resources);
  expect(read).toMatchObject({ format, original: { width: 61, height: 40 } });
  expect(worstDifference(read.picture.data, gradient().data)).toBeLessThanOrEqual(tolerance);
});

test.each(['png', 'tiff', 'webp'])('a %s keeps its transparency', async (format) => {
  const picture = await decode(
    await encodePicture(new Canvas(20, 20, (x) => [200, 0, 0, x < 10 ? 0 : 128]), format, resources),
  );
  expect([colourAt(picture, 2, 2)[3], colourAt(picture, 15, 2)[3]]).toEqual([0, 128]);
});

test.each([
  [1, 'top left'],
  [2, 'top right'],
  [3, 'bottom right'],
  [4, 'bottom left'],
  [5, 'top left'],
  [6, 'top right'],
  [7, 'bottom right'],
  [8, 'bottom left'],
])('Exif orientation %i shows the first pixel at the %s', async (orientation, corner) => {
  const picture = await decode(withOrientation(new Canvas(48, 32).rect(0, 0, 16, 16).jpeg(), orientation));
  const { width, height } = picture;
  expect([width, height]).toEqual(orientation > 4 ? [32, 48] : [48, 32]);
  const corners = {
    'top left': [2, 2],
    'top right': [width - 3, 2],
    'bottom left': [2, height - 3],
    'bottom right': [width - 3, height - 3],
  };
  expect(Object.keys(corners).filter((name) => colourAt(picture, ...corners[name])[0] < 50)).toEqual([corner]);
});

test('every kind of PNG gives the pixels that were put in', async () => {
  const sizes = fc.integer({ min: 1, max: 19 });
  const kinds = fc.record({
    width: sizes,
    height: sizes,
    channels: fc.integer({ min: 1, max: 4 }),
    depth: fc.constantFrom(8, 16),
    seed: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(kinds, async ({ seed, ...kind }) => {
      const next = noise(seed);
      const samples = Array.from({ length: kind.width * kind.height * kind.channels }, () =>
        Math.floor((next() + 1) * 128),
      );
      const data = kind.depth === 8 ? Uint8Array.from(samples) : Uint16Array.from(samples, (value) => value * 257);
      const expected = Array.from({ length: kind.width * kind.height }, (_, pixel) => {
        const own = samples.slice(pixel * kind.channels, (pixel + 1) * kind.channels);
        return [
          ...(kind.channels < 3 ? [own[0], own[0], own[0]] : own.slice(0, 3)),
          kind.channels % 2 ? 255 : own.at(-1),
        ];
      });
      expect([...(await decode(encodePng({ ...kind, data }))).data]).toEqual(expected.flat());
    }),
    { seed: 7, numRuns: 60 },
  );
});

test.each(['png', 'jpeg'])('a large %s is scaled down as it is read, and keeps its tones', async (format) => {
  const stripes = new Canvas(400, 300, (x, y) =>
    y < 150 ? [(x % 2) * 200, (x % 2) * 200, (x % 2) * 200] : [0, 0, 255],
  );
  const { picture, original } = await decodePicture(stripes[format](), resources, 30_000);
  expect([original, picture.width, picture.height]).toEqual([{ width: 400, height: 300 }, 200, 150]);
  expect(worstDifference(colourAt(picture, 100, 30), [100, 100, 100, 255])).toBeLessThan(8);
  expect(worstDifference(colourAt(picture, 199, 149), [0, 0, 255, 255])).toBeLessThan(8);
});

function claiming(width, height, interlaced = 0) {
  const png = Buffer.from(new Canvas(4, 4).png());
  png.writeUInt32BE(width, 16);
  png.writeUInt32BE(height, 20);
  png[28] = interlaced;
  return png;
}

const brand = (brands) => Buffer.from(`\0\0\0\x18ftyp${brands}`.padEnd(200, '\0'), 'latin1');

test.each([
  ['HEIC', brand('heic\0\0\0\0mif1heic'), 'INVALID_INPUT'],
  ['AVIF', brand('mif1\0\0\0\0mif1avif'), 'INVALID_INPUT'],
  ['GIF', Buffer.from('GIF89a\x01\0\x01\0\0\0\0;', 'latin1'), 'INVALID_INPUT'],
  ['SVG', Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5"/>'), 'INVALID_INPUT'],
  ['PDF', Buffer.from('%PDF-1.7\n'), 'INVALID_INPUT'],
  ['not a picture', deflateSync('Hello'), 'INVALID_INPUT'],
  ['64 megapixels', claiming(20_000, 20_000), 'TOO_LARGE'],
  ['30000 pixels a side', claiming(1, 40_000), 'TOO_LARGE'],
  ['megapixels for an interlaced PNG', claiming(5000, 5000, 1), 'TOO_LARGE'],
])('the refusal says "%s"', async (words, bytes, code) => {
  await expect(decode(bytes)).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
});

test.each(['png', 'jpg', 'webp', 'tiff', 'bmp'])('a %s that is cut short is refused', async (format) => {
  const whole = await encodePicture(gradient(), format, resources);
  await expect(decode(whole.slice(0, whole.length * 0.85))).rejects.toMatchObject({
    message: expect.stringContaining('damaged'),
  });
});
