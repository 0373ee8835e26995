import { expect, test } from 'vitest';
import { createProject, errorCodes, json } from '../support/project.ts';

const parsed = async (project, path) => JSON.parse(await project.text(path));

test('ICU: an apostrophe before a tag is doubled, and a shipped lone one is a fault that the same text mends', async () => {
  const text = "Visitez l'<link>atelier {shop}</link>";
  const project = await createProject({
    'lang/en.json': json({ visit: 'Visit the <link>{shop} workshop</link>' }),
    'lang/fr.json': json({ visit: text }),
  });
  expect((await project.read('fr')).visit).toMatchObject({
    translation: text,
    problems: [{ code: 'lone_apostrophe' }],
  });
  await project.apply('fr', { visit: text });
  expect(await parsed(project, 'lang/fr.json')).toEqual({ visit: "Visitez l''<link>atelier {shop}</link>" });
  expect(await project.locale('fr')).toMatchObject({ translated: 1 });
});

test('ICU: a whole plural is forms, an ordinal has its own categories, and exact cases stay text', async () => {
  const source = {
    n: '{n, plural, one {# bulb} other {# bulbs}}',
    place: '{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}',
    some: '{n, plural, =0 {None} other {# left}}',
  };
  const project = await createProject({ 'lang/en.json': json(source) }, ['de']);
  expect((await project.plan('de')).items.map((item) => [typeof item.source, item.pluralCategories])).toEqual([
    ['object', ['one', 'other']],
    ['object', ['other']],
    ['string', ['one', 'other']],
  ]);
  const some = '{n, plural, =0 {Keine} one {Eine} other {# übrig}}';
  await project.apply('de', { n: { one: 'Eine', other: '# Stück' }, place: '#.', some });
  await project.call('add_key', { keys: [{ key: 'days', forms: { one: "# day's", other: "# days'" } }] });
  expect(await parsed(project, 'lang/de.json')).toEqual({
    n: '{n, plural, one {Eine} other {# Stück}}',
    place: '{n, selectordinal, other {#.}}',
    some,
  });
  expect((await parsed(project, 'lang/en.json')).days).toBe("{count, plural, one {# day's} other {# days''}}");
});

test('FormatJS: descriptions are in the file, and a target keeps its own shape', async () => {
  const source = json({ 'app.a': { defaultMessage: 'A', description: 'A title' }, 'app.b': { defaultMessage: 'B' } });
  const project = await createProject({ 'lang/en.json': source, 'lang/fr.json': json({ 'app.a': 'Un' }) }, ['de']);
  await project.apply('fr', { 'app.b': 'Deux' });
  await project.apply('de', { 'app.b': 'Zwei' });
  await project.call('describe_keys', { keys: [{ key: 'app.b', description: 'A label' }] });
  expect(await parsed(project, 'lang/fr.json')).toEqual({ 'app.a': 'Un', 'app.b': 'Deux' });
  expect(await parsed(project, 'lang/de.json')).toEqual({ 'app.b': { defaultMessage: 'Zwei' } });
  expect((await parsed(project, 'lang/en.json'))['app.b']).toEqual({ defaultMessage: 'B', description: 'A label' });
});

test("vue-i18n: forms go by position, and a file's own four are left alone", async () => {
  const own = 'нет | {n} яблоко | {n} яблока | {n} яблок';
  const source = { apples: 'none | one apple | {n} apples', cars: 'car | cars', mail: "a{'@'}b.org" };
  const project = await createProject({ 'locales/en.json': json(source), 'locales/ru.json': json({ apples: own }) }, [
    'ja',
  ]);
  expect(await project.read('ru')).toMatchObject({ apples: { state: 'translated' }, mail: { source: 'a@b.org' } });
  expect((await project.plan('ja')).items.map((item) => item.pluralCategories)).toEqual([
    ['zero', 'one', 'other'],
    ['one', 'other'],
    undefined,
  ]);
  await project.apply('ru', { cars: { one: 'авто', other: 'а|б' }, mail: 'a@b.org' });
  expect(await parsed(project, 'locales/ru.json')).toEqual({
    apples: own,
    cars: "авто | а{'|'}б",
    mail: "a{'@'}b.org",
  });
});

test('plain JSON: the placeholders that init saw are protected, and an object of forms is one key', async () => {
  const project = await createProject(
    { 'locales/en.json': json({ hi: 'Hi %s', n: { one: '%d bulb', other: '%d bulbs' } }) },
    ['ja'],
  );
  expect(errorCodes(await project.problems('ja', { hi: 'やあ' }))).toEqual(['placeholder_missing']);
  await project.apply('ja', { n: '%d個' });
  expect(await parsed(project, 'locales/ja.json')).toEqual({ n: { other: '%d個' } });
});

test('Chrome: each translation defines the placeholders that it uses', async () => {
  const placeholders = { user: { content: '$1', example: 'Ann' } };
  const source = json({ hi: { message: 'Hi $USER$', description: 'A greeting', placeholders } });
  const project = await createProject(
    { '_locales/en/messages.json': source, '_locales/de/messages.json': json({ hi: { message: 'Tag $user$' } }) },
    ['zh-Hans'],
  );
  expect((await project.read('de')).hi.problems).toMatchObject([{ code: 'placeholder_undeclared' }]);
  for (const lang of ['de', 'zh-Hans']) await project.apply(lang, { hi: 'Tag $user$' });
  for (const code of ['de', 'zh_CN'])
    expect(await parsed(project, `_locales/${code}/messages.json`)).toEqual({
      hi: { message: 'Tag $user$', placeholders },
    });
  expect(await project.locale('zh-Hans')).toMatchObject({ translated: 1 });
  await project.call('add_key', { keys: [{ key: 'bye', value: 'Bye $WHO$' }] });
  expect((await parsed(project, '_locales/en/messages.json')).bye).toEqual({
    message: 'Bye $WHO$',
    placeholders: { who: { content: '$1' } },
  });
});
