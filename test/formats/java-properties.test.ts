import { expect, test } from 'vitest';
import { Folder } from '../support/folder.ts';
import { createProject } from '../support/project.ts';

const [SOURCE, GERMAN] = ['i18n/app.properties', 'i18n/app_de.properties'];
const ENGLISH = 'size=Size\ngrow=Grow\n';

test.each([
  [
    'escapes',
    Buffer.from('size=Gr\\u00f6\\u00dfe\n'),
    Buffer.from('size=Gr\\u00f6\\u00dfe\ngrow=W\\u00e4chst \\ud83c\\udf31\n'),
  ],
  ['UTF-8', Buffer.from('size = Größe'), Buffer.from('size = Größe\ngrow = Wächst 🌱')],
  [
    'Latin-1',
    Buffer.from('size: Größe\r\n', 'latin1'),
    Buffer.from('size: Größe\r\ngrow: Wächst \\uD83C\\uDF31\r\n', 'latin1'),
  ],
])('a file in %s is read, and keeps its style', async (_, before, after) => {
  const project = await createProject({ [SOURCE]: ENGLISH, [GERMAN]: before });
  await project.apply('de', { grow: 'Wächst 🌱' });
  expect(await project.read('de')).toMatchObject({
    size: { translation: 'Größe' },
    grow: { translation: 'Wächst 🌱' },
  });
  expect(await project.bytes(GERMAN)).toEqual(after);
});

test('half of a surrogate pair is refused with its line', async () => {
  const { stderr } = await new Folder({ [SOURCE]: ENGLISH, [GERMAN]: 'size=A\ngrow=\\uD83C\n' }).run('init');
  expect(stderr).toContain(`${GERMAN}:2: A "\\u" escape`);
});

test('continued lines, odd keys and comments are read as Java reads them', async () => {
  const source =
    '# A button\n# in the menu\na\\ b\\:c = one \\\n    two\n! old=Old\nplain text here\nempty\nslash=\\\\\nnext=N\n';
  const project = await createProject({ [SOURCE]: source }, ['de']);
  expect(await project.read('de')).toMatchObject({
    'a b:c': { source: 'one two', description: 'A button in the menu' },
    plain: { source: 'text here' },
    slash: { source: '\\' },
    next: { source: 'N' },
  });
  await project.apply('de', { 'a b:c': ' x' });
  expect(await project.text(GERMAN)).toMatch(/^a\\ b\\:c ?= ?\\ x\n$/);
});

test('apostrophes are doubled only where MessageFormat reads the text, and a lone one there is a fault', async () => {
  const french = 'i18n/app_fr.properties';
  const project = await createProject({ [SOURCE]: "a=Can''t open {0}\nb=Can't\n", [french]: "a={0} n'ouvre pas\n" });
  expect(await project.read('fr')).toMatchObject({
    a: { source: "Can't open {0}", problems: [{ code: 'lone_apostrophe' }] },
    b: { source: "Can't" },
  });
  await project.apply('fr', { a: "{0} n'ouvre pas", b: "N'importe" });
  expect(await project.text(french)).toBe("a={0} n''ouvre pas\nb=N'importe\n");
});

test('add_key and describe_keys edit the source', async () => {
  const project = await createProject({ [SOURCE]: '# Copyright (c) 2027\nsize = Size\n' });
  await project.call('add_key', { keys: [{ key: 'own', value: "{0}'s", description: 'An owner' }] });
  await project.call('describe_keys', { keys: [{ key: 'size', description: 'Of a bed' }] });
  expect(await project.text(SOURCE)).toBe(
    "# Copyright (c) 2027\n\n# Of a bed\nsize = Size\n# An owner\nown = {0}''s\n",
  );
  expect(
    (await project.refusal('add_key', { keys: [{ key: 'n', forms: { one: 'A', other: 'B' } }] })).message,
  ).toContain('plural forms');
});
