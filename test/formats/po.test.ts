import { expect, test } from 'vitest';
import { pushedApp } from '../support/folder.ts';
import { createProject, errorCodes } from '../support/project.ts';
import { PO_HEADER } from '../support/samples.ts';

const po = (header, ...entries) =>
  [PO_HEADER + (header && `"${header}\\n"\n`), ...entries.map((entry) => `${entry}\n`)].join('\n');
const entry = (id, text = '', above = '') => `${above}msgid "${id}"\nmsgstr "${text}"`;
const SHELVES = '#, c-format\nmsgid "%d shelf"\nmsgid_plural "%d shelves"\nmsgstr[0] ""\nmsgstr[1] ""';
const [TEMPLATE, GERMAN] = ['po/app.pot', 'po/de.po'];

test('forms packed into one text are refused, and the file gets exactly its own number of them', async () => {
  const project = await createProject({ [TEMPLATE]: po('', SHELVES) }, ['pl']);
  expect((await project.plan('pl')).items[0].pluralCategories).toEqual(['one', 'few', 'many']);
  expect(errorCodes(await project.problems('pl', { '%d shelf': '%d półka | %d półki | %d półek' }))).toContain(
    'plural_missing',
  );
  await project.apply('pl', { '%d shelf': { one: '%d półka', few: '%d półki', many: '%d półek' } });
  const text = await project.text('po/pl.po');
  expect(text).toContain('"Plural-Forms: nplurals=3; ');
  expect(text).toMatch(
    /\n\n#, c-format\nmsgid "%d shelf"\nmsgid_plural "%d shelves"\nmsgstr\[0\] "%d półka"\nmsgstr\[1\] "%d półki"\nmsgstr\[2\] "%d półek"\n$/,
  );
});

test("a file's own Plural-Forms decides the forms and their order", async () => {
  const latvian = po('Plural-Forms: nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2;');
  const japanese = po('Plural-Forms: nplurals=2; plural=n != 1;');
  const project = await createProject({ [TEMPLATE]: po('', SHELVES), 'po/lv.po': latvian, 'po/ja.po': japanese });
  expect((await project.plan('ja')).items[0].pluralCategories).toEqual(['one', 'other']);
  await project.apply('lv', { '%d shelf': { zero: 'Nav', one: '%d a', other: '%d b' } });
  expect(await project.text('po/lv.po')).toContain('msgstr[0] "%d a"\nmsgstr[1] "%d b"\nmsgstr[2] "Nav"\n');
});

test('a changed Plural-Forms makes the translations that it outgrows invalid', async () => {
  const translated = SHELVES.replace('[0] ""', '[0] "%d a"').replace('[1] ""', '[1] "%d b"');
  const files = (rule) => ({ [TEMPLATE]: po('', SHELVES), 'po/cs.po': po(`Plural-Forms: ${rule}`, translated) });
  const project = await createProject(files('nplurals=2; plural=n != 1;'));
  expect(await project.locale('cs')).toMatchObject({ translated: 1 });
  await project.import(files('nplurals=3; plural=n==1 ? 0 : n>=2 && n<=4 ? 1 : 2;'));
  expect(await project.locale('cs')).toMatchObject({ invalid: 1 });
  const { message } = await project.refusal(
    'import_files',
    await project.importArguments(files('nplurals=2; plural=n;')),
  );
  expect(message).toContain('po/cs.po:4: Plural-Forms');
});

test('one text under two contexts is two keys', async () => {
  const source = po(
    '',
    entry('Plant', '', 'msgctxt "verb"\n'),
    entry('Plant', '', '#. Translators: a thing\nmsgctxt "noun"\n'),
  );
  const project = await createProject({ [TEMPLATE]: source }, ['de']);
  const { items } = await project.call('read_translations');
  expect(items).toMatchObject([{ context: 'verb' }, { context: 'noun', description: 'a thing' }]);
  await project.apply('de', { [items[0].guid]: 'Pflanzen', [items[1].guid]: 'Pflanze' });
  expect(await project.text(GERMAN)).toMatch(
    /msgctxt "verb"\nmsgid "Plant"\nmsgstr "Pflanzen"\n\n#\. Translators: a thing\nmsgctxt "noun"\nmsgid "Plant"\nmsgstr "Pflanze"\n$/,
  );
});

test('a fuzzy entry needs work, and loses only that flag when it is translated', async () => {
  const fuzzy = (id, text) => entry(id, text, '# Mine\n#, fuzzy, c-format\n#| msgid "Feed %s"\n');
  const obsolete = '#~ msgid "Gone"\n#~ msgstr "Weg"';
  const source = po('', entry('Water %s', '', '#, c-format\n'), entry('Cut %s', '', '#, c-format\n'));
  const project = await createProject({
    [TEMPLATE]: source,
    [GERMAN]: po('', fuzzy('Water %s', '%s düngen'), fuzzy('Cut %s', 'x'), obsolete),
  });
  expect(await project.locale('de')).toMatchObject({ translated: 0, stale: 2 });
  await project.apply('de', { 'Water %s': '%s gießen' });
  expect(await project.text(GERMAN)).toBe(
    po('', entry('Water %s', '%s gießen', '# Mine\n#, c-format\n'), fuzzy('Cut %s', 'x'), obsolete),
  );
});

test('a Russian first form must show the number, and limits come from flags', async () => {
  const crates = SHELVES.replace('%d shelf', 'One crate');
  const project = await createProject(
    { [TEMPLATE]: po('', crates, entry('A', '', '#, max-length:2\n'), entry('B', '', '#, read-only\n')) },
    ['ru'],
  );
  const problems = await project.problems('ru', {
    'One crate': { one: 'Один ящик', few: '%d ящика', many: '%d ящиков' },
    A: 'Три',
  });
  expect(errorCodes(problems)).toEqual(['placeholder_missing', 'max_length']);
  expect(await project.locale('ru')).toMatchObject({ missing: 2 });
});

test('with no template, a translation is the source of the others and is still translated itself', async () => {
  const path = (lang) => `locale/${lang}/LC_MESSAGES/django.po`;
  const project = await createProject(
    { [path('de')]: po('', entry('Dig', 'Graben'), entry('Sow')), [path('fr')]: po('', entry('Dig')) },
    ['sr-Latn'],
  );
  expect(await project.read('de')).toMatchObject({
    Dig: { source: 'Dig', translation: 'Graben' },
    Sow: { state: 'missing' },
  });
  await project.apply('de', { Sow: 'Säen' });
  await project.apply('fr', { Sow: 'Semer' });
  await project.apply('sr-Latn', { Dig: 'Kopaj' });
  expect(await project.text(path('de'))).toBe(po('', entry('Dig', 'Graben'), entry('Sow', 'Säen')));
  expect(await project.text(path('fr'))).toBe(po('', entry('Dig'), entry('Sow', 'Semer')));
  expect(await project.text(path('sr@latin'))).toContain('"Kopaj"');
  expect(await project.locale('de')).toMatchObject({ translated: 2, stale: 0 });
});

test("where ids are keys, the source language's own file has the texts", async () => {
  const project = await createProject({
    [TEMPLATE]: po('', entry('menu.dig')),
    'po/en.po': po('', entry('menu.dig', 'Dig {name}')),
    [GERMAN]: po(''),
  });
  expect((await project.plan('de')).items).toMatchObject([
    { key: 'menu.dig', source: 'Dig {name}', placeholders: ['{name}'] },
  ]);
  await project.call('add_key', { keys: [{ key: 'menu.sow', value: 'Sow' }] });
  expect(await project.text('po/en.po')).toBe(po('', entry('menu.dig', 'Dig {name}'), entry('menu.sow', 'Sow')));
});

test("add_key takes the text as a template's key, with the file's flag", async () => {
  const project = await createProject({ [TEMPLATE]: po('', SHELVES) });
  expect((await project.refusal('add_key', { keys: [{ key: 'dig', value: 'Dig' }] })).message).toContain(
    'the key is the text',
  );
  await project.call('add_key', {
    keys: [
      { key: 'Dig %s', value: 'Dig %s', description: 'A button' },
      { key: 'A', forms: { one: 'A', other: 'As' } },
    ],
  });
  expect(await project.text(TEMPLATE)).toBe(
    po('', SHELVES, entry('Dig %s', '', '#, c-format\n'), 'msgid "A"\nmsgid_plural "As"\nmsgstr[0] ""\nmsgstr[1] ""'),
  );
  expect((await project.read())['Dig %s'].description).toBe('A button');
});

test('a legacy encoding is kept, and a character that it lacks is refused for that item', async () => {
  const german = (text) =>
    Buffer.from(po('', entry('Size', 'Größe'), entry('Sow', text)).replace('UTF-8', 'ISO-8859-1'), 'latin1');
  const project = await createProject({ [TEMPLATE]: po('', entry('Size'), entry('Sow')), [GERMAN]: german('') });
  expect((await project.read('de')).Size.translation).toBe('Größe');
  expect(errorCodes(await project.problems('de', { Sow: 'Säen…' }))).toEqual(['unencodable']);
  await project.apply('de', { Sow: 'Säen' });
  expect(await project.bytes(GERMAN)).toEqual(german('Säen'));
});

test('new line numbers from an extraction merge with a translation made meanwhile', async () => {
  const at = (line, text, flags = '') => po('', entry('Dig', text, `#: app.c:${line}\n${flags}`));
  const { folder, project } = await pushedApp({ [TEMPLATE]: at(1, ''), [GERMAN]: at(1, 'Alt', '#, fuzzy\n') });
  await project.apply('de', { Dig: 'Graben' });
  folder.write(GERMAN, at(9, 'Alt', '#, fuzzy\n'));
  await folder.ok('pull');
  expect(folder.read(GERMAN)).toBe(at(9, 'Graben'));
});
