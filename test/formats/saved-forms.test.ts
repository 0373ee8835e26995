// Each format's files keep their form: through a revert, and however Windows or an editor saved them.
import { describe, expect, test } from 'vitest';
import { createProject } from '../support/project.ts';
import { SAMPLE_PATHS, SAMPLES } from '../support/samples.ts';

const SAVERS = {
  'a BOM': (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'UTF-16': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16 big-endian': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'no final line break': (text) => Buffer.from(text.trimEnd()),
};

/** The others have such tests of their own. */
const FORMATS = ['icu', 'chrome', 'po', 'rails', 'properties', 'xliff', 'xliff2', 'resx', 'fluent', 'qt'];

describe.each(FORMATS)('%s', (id) => {
  const [sourcePath, targetPath] = SAMPLE_PATHS[id];

  test('reverting the first translation leaves a file as if it had never been made', async () => {
    const [project, twin] = await Promise.all(
      [1, 2].map(() => createProject({ [sourcePath]: SAMPLES[id](['a', 'b', 'c']) }, ['de'])),
    );
    const [first, , last] = Object.keys(await project.read('de'));
    const { revision } = await project.apply('de', { [first]: 'Eins' });
    for (const each of [project, twin]) await each.apply('de', { [last]: 'Drei' });
    await project.call('revert_revision', { revision });
    expect(await project.text(targetPath)).toBe(await twin.text(targetPath));
  });

  test('every saved form gives the same keys and the same edit, and is kept', async () => {
    const source = SAMPLES[id](['a', 'b', 'c']);
    const clean = await createProject({ [sourcePath]: source }, ['de']);
    const [first, , last] = Object.keys(await clean.read('de'));
    await clean.apply('de', { [first]: 'Größe' });
    const [before, items] = [await clean.text(targetPath), await clean.read('de')];
    const edit = { [first]: 'Säen\nund mehr', [last]: 'Weiß' };
    await clean.apply('de', edit);
    const after = await clean.text(targetPath);

    for (const [name, save] of Object.entries(SAVERS)) {
      const project = await createProject({ [sourcePath]: save(source), [targetPath]: save(before) });
      const texts = (read) => Object.values(read).map((item) => [item.key, item.source, item.translation]);
      expect(texts(await project.read('de')), name).toEqual(texts(items));
      await project.apply('de', edit);
      expect((await project.bytes(targetPath)).toString('latin1'), name).toBe(save(after).toString('latin1'));
    }
  });
});

test.each([
  [
    'has old Mac line ends',
    Buffer.from(SAMPLES.po(['a']).replaceAll('\n', '\r')),
    ':1: The lines end in a bare carriage return',
  ],
  [
    'says Latin-1 and is UTF-8',
    Buffer.from(SAMPLES.po(['ä']).replace('UTF-8', 'ISO-8859-1')),
    ':3: The file declares ISO-8859-1 but is saved as UTF-8',
  ],
  ['says UTF-8 and is Latin-1', Buffer.from(SAMPLES.po(['ä']), 'latin1'), ':6: This is not valid UTF-8'],
  [
    'names an unknown encoding',
    Buffer.from(SAMPLES.po(['a']).replace('UTF-8', 'X-9')),
    ':3: "X-9" is not a known encoding',
  ],
])('a file that %s is refused with the cause', async (_, bytes, expected) => {
  await expect(createProject({ 'po/app.pot': bytes })).rejects.toThrow(JSON.stringify(expected).slice(1, -1));
});

test('a two-byte legacy encoding is read and kept', async () => {
  const japanese = (text) =>
    Buffer.concat([
      Buffer.from(`${SAMPLES.po([]).split('\n\n')[0].replace('UTF-8', 'EUC-JP')}\n\nmsgid "a"\nmsgstr "`),
      Buffer.from(text, 'hex'),
      Buffer.from('"\n'),
    ]);
  const project = await createProject({ 'po/app.pot': SAMPLES.po(['a']), 'po/ja.po': japanese('b2d6') });
  expect((await project.read('ja')).a.translation).toBe('花');
  await project.apply('ja', { a: '木' });
  expect(await project.bytes('po/ja.po')).toEqual(japanese('ccda'));
});
