// An app of any size in any format, with a German translation of all but its first 100 keys.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FORMATS, withCompanion } from '../../src/formats/index.ts';
import { LIMITS } from '../../src/limits.ts';
import { mapMessage } from '../../src/message/message.ts';
import { SAMPLE_PATHS, SAMPLES } from './samples.ts';

export const MISSING = 100;

/** Where the limit on values, elements or bytes comes before the one on keys. */
const MOST_KEYS = { stringsdict: 13_000, xcstrings: 17_000, xliff: 45_000, xliff2: 45_000, qt: 45_000 };
export const mostKeys = (sample) => MOST_KEYS[sample] ?? LIMITS.fileKeys - 100;

export const formatOf = (sample) => FORMATS.flatMap(withCompanion).find(({ id }) => id === sample.replace(/2$/, ''));

/** The apostrophe makes V8 keep each character of a file in two bytes. */
const WORDS = ' isn’t'.padEnd(2000, ' water the garden before the sun is high');

function fileTexts(sample, first, keys, padding) {
  const names = Array.from({ length: keys }, (_, index) => `garden_${first + index}`);
  const source = SAMPLES[sample](names).replace(
    /(?<=Text |msgid "|<source>)garden_\d+|(?<=<string>)Many/g,
    `$&${WORDS.slice(0, padding).trimEnd()}`,
  );
  const file = formatOf(sample).parse(source, 'en', {});
  const messages = file.entries
    .slice(first === 0 ? MISSING : 0)
    .map(({ id, message }) => [id, mapMessage(message, (text) => `Ü ${text}`)]);
  return [source, file.write(file.emptyTarget('de'), 'de', new Map(messages))];
}

/** How many characters each text can gain before a file of this many keys is within 2% of the limit on bytes. */
export function paddingToLimit(sample, keys) {
  const [short, long] = [10, 110].map((padding) =>
    Math.max(...fileTexts(sample, keys, 1000, padding).map((text) => Buffer.byteLength(text) / 1000)),
  );
  return Math.max(0, Math.floor(10 + (((0.98 * LIMITS.localeFileBytes) / keys - short) * 100) / (long - short)));
}

function settings(project, sample) {
  const [source, target] = SAMPLE_PATHS[sample].map((path) => `{file}/${path.replace('.stringsdict', '.strings')}`);
  const channel = {
    format: sample === 'stringsdict' ? 'strings' : formatOf(sample).id,
    source,
    ...(target !== source && { target: target.replace(/(?<![a-z])de\b/, '{lang}') }),
  };
  return JSON.stringify({ project, sourceLang: 'en', languages: ['de'], channels: { app: channel } });
}

export function writeLargeApp(root, project, sample, { keys, keysPerFile = keys, padding = 0 }) {
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  write('wordferry.yaml', settings(project, sample));
  for (let first = 0; first < keys; first += keysPerFile) {
    const texts = fileTexts(sample, first, Math.min(keysPerFile, keys - first), padding);
    SAMPLE_PATHS[sample].forEach((path, index) => write(`part${first}/${path}`, texts[index]));
  }
}

/** A key that the sample's format takes. */
export function newKey(sample) {
  if (sample === 'stringsdict') return { key: 'fresh', forms: { one: 'One', other: 'Many' }, description: 'New' };
  return { key: sample === 'qt' ? 'Main::fresh' : 'fresh', value: 'fresh', description: 'New' };
}
