import { expect, test } from 'vitest';
import { createProject, errorCodes, json, openProject } from '../support/project.ts';

const SOURCE = 'lib/l10n/app_en.arb';
const HOURS = '{n, plural, =1{An hour} other{{n} hours}}';
const ESCAPING = { 'l10n.yaml': 'use-escaping: true\n' };
const valueIn = async (project, lang, key) => JSON.parse(await project.text(`lib/l10n/app_${lang}.arb`))[key];

test.each([
  [{}, "{n, plural, =1{Un'ora} many{{n} di ore} other{{n} ore}}"],
  [ESCAPING, "{n, plural, =1{Un''ora} many{{n} di ore} other{{n} ore}}"],
])('an apostrophe is doubled only under use-escaping (%o)', async (settings, written) => {
  const project = await createProject({ [SOURCE]: json({ hours: HOURS }), ...settings }, ['it']);
  await project.apply('it', { hours: "{n, plural, one{Un'ora} many{{n} di ore} other{{n} ore}}" });
  expect(await valueIn(project, 'it', 'hours')).toBe(written);
  expect((await project.read('it')).hours.translation).toEqual({ one: "Un'ora", many: '{n} di ore', other: '{n} ore' });
});

test('an apostrophe before a tag or a brace swallows neither', async () => {
  const project = await createProject(
    { [SOURCE]: json({ visit: 'Visit the <link>{shop} workshop</link>', code: "Type '{'{name}'}'" }), ...ESCAPING },
    ['fr'],
  );
  await project.apply('fr', { visit: "Visitez l'<link>atelier d'{shop}</link>", code: "Tapez '{'{name}'}'" });
  expect(await valueIn(project, 'fr', 'visit')).toBe("Visitez l''<link>atelier d''{shop}</link>");
  expect(await valueIn(project, 'fr', 'code')).toBe("Tapez '{'{name}'}'");
  expect(await project.locale('fr')).toMatchObject({ translated: 2 });
});

test('a translated placeholder name is reported as missing and as unknown, and nothing is written', async () => {
  const project = await createProject({ [SOURCE]: json({ ship: 'Ships to {city}' }) }, ['es']);
  const { details } = await project.refused('es', { ship: 'Se envía a {ciudad}' });
  expect(details.problems).toMatchObject([
    { code: 'placeholder_missing', message: expect.stringContaining('{city}') },
    { code: 'placeholder_unknown', message: expect.stringContaining('{ciudad}') },
  ]);
  expect(await project.text('lib/l10n/app_es.arb')).toBe(json({ '@@locale': 'es' }));
});

test('=1 becomes `one` where it also serves 21', async () => {
  const project = await createProject({ [SOURCE]: json({ hours: HOURS }) }, ['ru']);
  await project.apply('ru', { hours: { one: '{n} час', few: '{n} часа', many: '{n} часов', other: '{n} часа' } });
  expect(await valueIn(project, 'ru', 'hours')).toBe(
    '{n, plural, one{{n} час} few{{n} часа} many{{n} часов} other{{n} часа}}',
  );
});

test('metadata gives the description, the limit, guarded terms and locks', async () => {
  const source = {
    buy: 'Buy Sprout for {price}',
    '@buy': {
      description: 'Shop button',
      'x-max-length': 30,
      'x-guarded': ['Sprout'],
      placeholders: { price: { example: '$4' } },
    },
    brand: 'Sprout',
    '@brand': { 'x-guarded': true },
  };
  const project = await createProject({ [SOURCE]: json(source) }, ['de']);
  expect((await project.plan('de')).items).toMatchObject([
    {
      key: 'buy',
      description: 'Shop button',
      maxLength: 30,
      doNotTranslate: ['Sprout'],
      placeholderNotes: { '{price}': 'e.g. $4' },
    },
  ]);
  expect(errorCodes(await project.problems('de', { buy: 'Jetzt sofort Spross für {price} kaufen' }))).toEqual([
    'do_not_translate',
    'max_length',
  ]);
});

test("a new entry follows its predecessor's metadata", async () => {
  const german = { '@@locale': 'de', a: 'A', '@a': {}, c: 'C', '@c': {} };
  const project = await createProject({
    [SOURCE]: json({ a: 'a', b: 'b', c: 'c' }),
    'lib/l10n/app_de.arb': json(german, 4),
  });
  await project.apply('de', { b: 'B' });
  expect(await project.text('lib/l10n/app_de.arb')).toBe(
    json({ '@@locale': 'de', a: 'A', '@a': {}, b: 'B', c: 'C', '@c': {} }, 4),
  );
});

test('a regional language brings the base file that gen-l10n insists on', async () => {
  const project = await createProject({ [SOURCE]: json({ a: 'a' }) });
  const { files, wiring } = await project.call('add_locale', { targetLang: 'pt-br' });
  expect(files).toEqual(['lib/l10n/app_pt.arb', 'lib/l10n/app_pt_BR.arb']);
  expect(wiring.join()).toContain('supportedLocales');
  expect(await valueIn(project, 'pt_BR', '@@locale')).toBe('pt_BR');
});

test('a locale marker that contradicts the file name is refused with its line', async () => {
  const project = await openProject();
  const files = await project.importArguments({
    [SOURCE]: json({ a: 'a' }),
    'lib/l10n/app_de.arb': json({ '@@locale': 'fr' }),
  });
  expect((await project.refusal('import_files', files)).details).toMatchObject({
    file: 'lib/l10n/app_de.arb',
    line: 2,
  });
});

test('a plural inside a sentence takes the same ICU text, or a whole sentence for each form', async () => {
  const project = await createProject({ [SOURCE]: json({ a: `Wait ${HOURS}.`, b: `Wait ${HOURS}.` }) }, ['de']);
  expect((await project.plan('de')).items[0]).toMatchObject({
    source: `Wait ${HOURS}.`,
    pluralCategories: ['one', 'other'],
  });
  const text = 'Warte {n, plural, =1{eine Stunde} other{{n} Stunden}}.';
  await project.apply('de', { a: text, b: { one: 'Warte kurz.', other: 'Warte {n} Stunden.' } });
  expect(await valueIn(project, 'de', 'a')).toBe(text);
  expect(await valueIn(project, 'de', 'b')).toBe('{n, plural, one{Warte kurz.} other{Warte {n} Stunden.}}');
});
