// Whatever a picture or a recording holds, it is read or refused with a cause.
import { expect, test } from 'vitest';
import { decodePicture } from '../../src/pictures/index.ts';
import { audioSamples, cutInNode, pictureSamples } from '../support/media-samples.ts';
import { mutants, survey } from '../support/mutate.ts';
import { resources } from '../support/resources.ts';

const pictures = await pictureSamples();
const decode = (bytes) => decodePicture(bytes, resources);

test.each(Object.entries(pictures))('a damaged %s', async (_name, bytes) => {
  const { crashes, refused } = await survey(mutants(bytes, { count: 150 }), decode);
  expect([crashes, refused > 10]).toEqual([[], true]);
  expect((await decode(bytes)).original).toEqual({ width: 24, height: 16 });
});

test.each([2, 3, 4, 5, 7, 32_773])("a TIFF's strip that is not of its compression, %d", async (compression) => {
  const bytes = Buffer.from(pictures['a.tiff']);
  bytes.writeUInt16BE(compression, bytes.indexOf('\x01\x03\0\x03', 0, 'latin1') + 8);
  const [tags, strip] = [bytes.subarray(0, 512), bytes.subarray(512)];
  const inputs = mutants(strip, { count: 40 }).map((each) => Buffer.concat([tags, each], bytes.length));
  expect((await survey(inputs, decode)).crashes).toEqual([]);
});

test.each(Object.entries(await audioSamples()))('a damaged %s', async (name, bytes) => {
  const { crashes, read } = await survey(mutants(bytes, { count: 100 }), (input) => cutInNode(name, input));
  expect([crashes, read > 5]).toEqual([[], true]);
  expect((await cutInNode(name, bytes)).steps).toHaveLength(1);
});
