// A small file of each picture format and audio container that our own code or our libraries can write.
import {
  AdtsOutputFormat,
  BufferTarget,
  EncodedAudioPacketSource,
  EncodedPacket,
  MkvOutputFormat,
  Mp3OutputFormat,
  Mp4OutputFormat,
  MpegTsOutputFormat,
  OggOutputFormat,
  Output,
} from 'mediabunny';
import { asWav } from '../../src/media/audio/headers.ts';
import { transcribe } from '../../src/media/audio/transcribe.ts';
import { encodePicture } from '../../src/pictures/index.ts';
import { resources } from './resources.ts';

export async function pictureSamples() {
  const picture = { width: 24, height: 16, data: Uint8Array.from({ length: 24 * 16 * 4 }, (_, at) => at * 7) };
  const formats = ['png', 'jpg', 'webp', 'tiff', 'bmp'];
  const files = await Promise.all(formats.map((format) => encodePicture(picture, format, resources)));
  return Object.fromEntries(formats.map((format, index) => [`a.${format}`, Buffer.from(files[index])]));
}

const hex = (digits) => Buffer.from(digits, 'hex');

/** Each codec's setup, one packet, and the samples in it. Nothing decodes them. */
const CODECS = {
  aac: [{ codec: 'mp4a.40.2', description: hex('1188') }, hex('01182007'), 1024],
  opus: [{ codec: 'opus', description: hex('4f707573486561640101380180bb0000000000') }, hex('f8fffe'), 960],
  mp3: [{ codec: 'mp3' }, Buffer.concat([hex('fffb14c0')], 96), 1152],
};

/** Its packets start at `start` seconds, and are `step` seconds apart. */
export async function muxed(codec, format, { count = 20, start = 0, step = CODECS[codec][2] / 48_000 } = {}) {
  const [config, packet, samples] = CODECS[codec];
  const output = new Output({ format, target: new BufferTarget() });
  const source = new EncodedAudioPacketSource(codec);
  output.addAudioTrack(source);
  await output.start();
  const decoderConfig = { ...config, sampleRate: 48_000, numberOfChannels: 1 };
  for (let index = 0; index < count; index++)
    await source.add(new EncodedPacket(packet, 'key', start + index * step, samples / 48_000), { decoderConfig });
  await output.finalize();
  return Buffer.from(output.target.buffer);
}

export const audioSamples = async () => ({
  'a.wav': asWav(new Uint8Array(200), 16_000),
  'a.m4a': await muxed('aac', new Mp4OutputFormat(), { start: 1 }),
  'fragments.mp4': await muxed('aac', new Mp4OutputFormat({ fastStart: 'fragmented' })),
  'a.aac': await muxed('aac', new AdtsOutputFormat()),
  'a.ts': await muxed('aac', new MpegTsOutputFormat()),
  'a.mka': await muxed('opus', new MkvOutputFormat()),
  'a.opus': await muxed('opus', new OggOutputFormat()),
  'a.mp3': await muxed('mp3', new Mp3OutputFormat(), { count: 6 }),
});

/** Cuts a recording into the pieces that an engine would be sent. */
export const cutInNode = (name, bytes) =>
  transcribe.plan({
    file: async () => ({ name, size: bytes.length, read: async (start, end) => bytes.subarray(start, end) }),
    keep: async () => {},
  });
