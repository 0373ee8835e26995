import { expect, test } from 'vitest';
import { catalog, unit } from '../support/apple.ts';
import { createProject, json, resources } from '../support/project.ts';
import { PO_HEADER } from '../support/samples.ts';

const keyed = (path, write) => ({
  [path.replace('LANG', 'en')]: write({ first: 'First', trees: 'Trees', last: 'Last' }),
  [path.replace('LANG', 'de')]: write({ first: 'Erstes', trees: 'Bäume', last: 'Letztes' }),
});
const lines = (line) => (texts) =>
  Object.entries(texts)
    .map((entry) => `${line(...entry)}\n`)
    .join('');
const android = (texts) =>
  resources(...Object.entries(texts).map(([key, text]) => `<string name="${key}">${text}</string>`));
const rails = (texts) =>
  `${texts.first === 'First' ? 'en' : 'de'}:\n${lines((key, text) => `  ${key}: ${text}`)(texts)}`;
const inCatalog = (en, de) => ({ localizations: { de: unit(de), en: unit(en) } });
const [androidSource, androidTarget] = Object.values(keyed('LANG', android));

test.each([
  ['arb', '{count}', 'stale', keyed('l10n/app_LANG.arb', json)],
  ['android', '%d', 'missing', { 'res/values/strings.xml': androidSource, 'res/values-de/strings.xml': androidTarget }],
  [
    'strings',
    '%d',
    'missing',
    keyed(
      'LANG.lproj/Localizable.strings',
      lines((key, text) => `"${key}" = "${text}";`),
    ),
  ],
  [
    'xcstrings',
    '%lld',
    'stale',
    {
      'Localizable.xcstrings': catalog({
        first: inCatalog('First', 'Erstes'),
        trees: inCatalog('Trees', 'Bäume'),
        last: inCatalog('Last', 'Letztes'),
      }),
    },
  ],
  ['i18next', '{{count}}', 'missing', keyed('locales/LANG/common.json', json)],
  ['rails', '%{count}', 'stale', keyed('config/locales/LANG.yml', rails)],
  [
    'fluent',
    '{ $count }',
    'stale',
    keyed(
      'locales/LANG/main.ftl',
      lines((key, text) => `${key} = ${text}`),
    ),
  ],
])('a key of %s becomes a plural that can be translated, and reverted', async (format, count, state, files) => {
  const project = await createProject(files);
  await project.call('describe_keys', { keys: [{ key: 'trees', description: 'In the garden', maxLength: 40 }] });
  await project.apply('de', { trees: 'Bäume' });
  const before = await project.read('de');
  const forms = { one: `${count} tree`, other: `${count} trees` };

  const made = await project.call('pluralize_key', { key: 'trees', forms });
  expect(made.localesToTranslate).toEqual(['de']);
  expect(await project.call('pluralize_key', { key: 'trees', forms })).toEqual(made);
  const after = await project.read('de');
  expect(after).toMatchObject({ first: before.first, last: before.last, trees: { source: forms, state } });
  if (format !== 'strings') expect(Object.keys(after)).toEqual(['first', 'trees', 'last']);
  expect((await project.plan('de')).items).toMatchObject([{ description: 'In the garden', maxLength: 40 }]);
  if (state === 'missing') expect(await project.text(Object.keys(files)[1])).not.toContain('Bäume');

  const german = { one: `${count} Baum`, other: `${count} Bäume` };
  const applied = await project.apply('de', { trees: german });
  expect((await project.read('de')).trees).toMatchObject({ translation: german, state: 'translated' });
  for (const { revision } of [applied, made]) await project.call('revert_revision', { revision });
  expect(await project.read('de')).toEqual(before);
});

test('pluralize_key says why a key cannot become a plural, and changes nothing', async () => {
  const project = await createProject({
    'res/values/strings.xml': resources(
      '<string name="a">A</string>',
      '<plurals name="b"><item quantity="one">B</item><item quantity="other">Bs</item></plurals>',
      '<string-array name="c"><item>C</item></string-array>',
    ),
    'po/app.pot': `${PO_HEADER}\nmsgid "d"\nmsgstr ""\n`,
    '_locales/en/messages.json': json({ e: { message: 'E' } }),
  });
  const { revision } = await project.call('inspect_project');
  const reason = async (key, forms = { one: 'One', other: 'Many' }) =>
    (await project.refusal('pluralize_key', { key, forms })).message;
  expect(await reason('a', { one: 'One' })).toContain('other');
  expect(await reason('b')).toContain('already');
  expect(await reason('c')).toContain('array');
  expect(await reason('d')).toContain('extracted from code');
  expect(await reason('e')).toContain('no way to write plural forms');
  expect((await project.call('inspect_project')).revision).toBe(revision);
});
