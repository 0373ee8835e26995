// Plurals, selects, placeholders and markup, on their way through an engine that knows none of them.
import { expect, test } from 'vitest';
import { connect } from '../support/client.ts';
import { fake, honest } from '../support/engines.ts';
import { createProject, json, resources } from '../support/project.ts';
import { translatingServer } from '../support/translating.ts';

const world = translatingServer();

const answering = (dictionary) => {
  world.engines.answer = (request) =>
    request.items.map(({ id, text }) => ({ id, text: dictionary[text] ?? fake(text, request.lang) }));
};

async function translated(files, lang, args) {
  const project = await createProject(files, [lang], world.server);
  const result = await project.call('translate', args);
  const items = Object.entries(await project.read(lang)).map(([key, { translation }]) => [key, translation]);
  return { project, result, texts: Object.fromEntries(items) };
}

const FILES = { 'locales/en.json': json({ file_one: 'One file', file_other: '{{count}} files' }) };

test('a model is asked for each form that the language needs, with the numbers that it serves', async () => {
  const { texts } = await translated(FILES, 'ru');
  expect(Object.keys(texts.file)).toEqual(['one', 'few', 'many', 'other']);
  expect(world.engines.requests[0].items.map(({ text, notes }) => [text, notes.case])).toEqual([
    ['<x1/> files', 'plural form "one", for count = 1, 21, 31, 41'],
    ['<x1/> files', 'plural form "few", for count = 2, 3, 4, 22'],
    ['<x1/> files', 'plural form "many", for count = 0, 5, 6, 7'],
    ['<x1/> files', 'plural form "other", for count = 1.5'],
  ]);
});

test('a translation engine is shown a number for each form, which becomes the placeholder again', async () => {
  answering({ '21 files': '21 файл', '3 files': '3 файла', '5 files': '5 файлов', '1.5 files': '1,5 файла' });
  expect((await translated(FILES, 'ru', { provider: 'deepl' })).texts.file).toEqual({
    one: '{{count}} файл',
    few: '{{count}} файла',
    many: '{{count}} файлов',
    other: '{{count}} файла',
  });
  answering({ 'One file': 'Un fichero', '3 files': '3 ficheros', '1000000 files': '1.000.000 de ficheros' });
  expect((await translated(FILES, 'es', { provider: 'deepl' })).texts.file).toEqual({
    one: 'Un fichero',
    many: '{{count}} de ficheros',
    other: '{{count}} ficheros',
  });
});

test('a form whose number the engine spells out is not written', async () => {
  answering({ '3 files': 'три файла' });
  const { result, texts } = await translated(FILES, 'ru', { provider: 'deepl' });
  expect([result.status, result.untranslated[0].code, texts.file]).toEqual(['Failed', 'placeholder_missing', null]);
});

test('a plural or a select inside a sentence is translated as whole sentences', async () => {
  const source = '{who, select, her{She} other{He}} has {n, plural, one{a cat} other{{n} cats}} now';
  const { texts } = await translated({ 'lib/l10n/app_en.arb': json({ '@@locale': 'en', pets: source }) }, 'de');
  expect(world.engines.sent()).toEqual([
    'She has a cat now',
    'She has <x1/> cats now',
    'He has a cat now',
    'He has <x1/> cats now',
  ]);
  expect(texts.pets).toBe(
    '{who, select, her{{n, plural, one{Šhé häš ä çät ñöw} other{Šhé häš {n} çätš ñöw}}} other{{n, plural, one{Hé häš ä çät ñöw} other{Hé häš {n} çätš ñöw}}}}',
  );
});

test('unnumbered placeholders are numbered where the translation moves them', async () => {
  answering({ '<x1/> follows <x2/>': '<x2/> wird von <x1/> gefolgt', 'Is <x1/>% full': 'Ist zu <x1/>% voll' });
  const files = {
    'res/values/strings.xml': resources(
      '<string name="a" formatted="false">%s follows %s</string>',
      '<string name="b">%s follows %d</string>',
      '<string name="c">Is %d%% full</string>',
    ),
  };
  expect((await translated(files, 'de')).texts).toMatchObject({
    b: '%2$d wird von %1$s gefolgt',
    c: 'Ist zu %d%% voll',
  });
});

test('an array is written whole or not at all', async () => {
  world.engines.answer = (request) =>
    honest(request).map((answer) => (answer.text.startsWith('Šäd') ? { ...answer, text: '' } : answer));
  const array = (name, ...items) =>
    `<string-array name="${name}">${items.map((item) => `<item>${item}</item>`).join('')}</string-array>`;
  const files = { 'res/values/strings.xml': resources(array('moods', 'Glad', 'Sad'), array('sizes', 'Big', 'Small')) };
  const { result, texts } = await translated(files, 'de', { whereCondition: "nsrc IN ('Glad', 'Big')" });
  expect(Object.values(texts)).toEqual([null, null, 'Bïg', 'Šmäll']);
  expect(result.untranslated.map(({ code }) => code).sort()).toEqual(['empty', 'incomplete_group']);
});

test('a text that a file cannot hold does not keep the others out of it', async () => {
  answering({ Second: 'Zwei\u2028\ud800' });
  const { result, texts } = await translated(
    { 'res/values/strings.xml': resources('<string name="a">First</string>', '<string name="b">Second</string>') },
    'de',
  );
  expect([texts, result.failedCount]).toEqual([{ a: 'Fïršt', b: null }, 1]);
});

test('what has no words is copied without a request, and duplicates are sent once', async () => {
  const source = {
    a: '{{count}} / 10',
    b: 'https://example.com/help',
    c: 'help@example.com',
    d: 'Acme',
    e: 'Cancel',
    f: 'Cancel',
    g: 'Open {{a}}',
    h: 'Open {{b}}',
  };
  const project = await world.app(source);
  await project.call('set_project_context', { doNotTranslate: ['Acme'] });
  expect(await project.call('translate')).toMatchObject({ translatedCount: 8, characters: 16 });
  expect(world.engines.sent()).toEqual(['Cancel', 'Open <x1/>']);
  expect(await project.file()).toEqual({ ...source, e: 'Çäñçél', f: 'Çäñçél', g: 'Öpéñ {{a}}', h: 'Öpéñ {{b}}' });
});

test('a model gets the key, its description and limit, and the project’s context', async () => {
  const project = await world.app({ verb: 'Plant', noun: 'Plant' });
  await project.call('describe_keys', { keys: [{ key: 'verb', description: 'A button', maxLength: 9 }] });
  await project.call('set_project_context', {
    product: 'A plant diary',
    languageNotes: { de: 'Use du', fr: 'Use tu' },
  });
  await project.call('translate');
  const [{ items, system }] = world.engines.requests;
  expect(items).toMatchObject([{ key: 'verb', notes: { about: 'A button', maxLength: 9 } }, { key: 'noun' }]);
  expect(system).toContain('{"product":"A plant diary","notes":"Use du"}');
});

const TEXTS = [
  [
    'plain_text',
    'Hi {name}, you owe %s and ${total}: 50% off at https://example.com/a_b?x=1.',
    'Hï {name}, ÿöü öwé %s äñd ${total}: 50% öff ät https://example.com/a_b?x=1.',
  ],
  [
    'html',
    '<h1>Title</h1><!-- note --><p>Run <code>npm test</code> &amp; <a href="/go">go</a></p>',
    '<h1>Tïtlé</h1><!-- note --><p>Rüñ <code>npm test</code> &amp; <a href="/go">gö</a></p>',
  ],
  [
    'markdown',
    '# Care\n\n- Read [the guide](https://example.com/a_(b)#care) **now**\n\n```sh\nmake all\n```\n',
    '# Çäré\n\n- Réäd [thé güïdé](https://example.com/a_(b)#care) **ñöw**\n\n```sh\nmake all\n```\n',
  ],
  ['subtitle', '{\\an8}Left,\\Nthen right', '{\\an8}Léft,\\Nthéñ rïght'],
  ['rtf', '{\\rtf1 Some {\\b bold} text\\par}', '{\\rtf1 Šömé {\\b böld} téxt\\par}'],
  ['localization', '{n, plural, one{A cat} other{{n} cats}}', '{n, plural, one{Ä çät} other{{n} çätš}}'],
];

test.each(['compatible', 'azure'].flatMap((provider) => TEXTS.map((row) => [provider, ...row])))(
  '%s translates only the words of %s',
  async (provider, contentType, text, expected) => {
    const { translations, problems } = await (await connect(world.server)).call('translate_text', {
      texts: [text],
      targetLang: 'German',
      provider,
      contentType,
    });
    expect([translations, problems.filter(({ severity }) => severity === 'error')]).toEqual([[expected], []]);
  },
);

test('translate_text keeps the order, gives null for a failure, and does not pay for a text twice', async () => {
  const mcp = await connect(world.server);
  answering({ 'Bye <x1/>': 'Tschüss' });
  const request = { texts: ['Red', '', 'Bye {who}', 'Red', '42'], targetLang: 'de' };
  const result = await mcp.call('translate_text', request);
  expect(result).toMatchObject({
    translations: ['Réd', '', null, 'Réd', '42'],
    problems: [{ index: 2, code: 'placeholder_missing' }],
  });
  world.engines.reset();
  expect((await mcp.call('translate_text', request)).translations).toEqual(['Réd', '', 'Bÿé {who}', 'Réd', '42']);
  expect(world.engines.sent()).toEqual(['Bye <x1/>']);
  expect((await mcp.refusal('translate_text', { ...request, texts: ['a'.repeat(20_001)] })).code).toBe('TOO_LARGE');
  expect((await mcp.call('translate_text', { ...request, texts: [] })).translations).toEqual([]);
});

test('a gettext catalog gets the forms of its own rule, and its fuzzy guesses are redone', async () => {
  const header = (rule) => `msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n${rule}"\n\n`;
  const plural = 'msgid "One file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n';
  const files = {
    'po/app.pot': `${header('')}msgid "Open"\nmsgstr ""\n\n${plural}`,
    'po/fr.po': `${header('Plural-Forms: nplurals=2; plural=(n != 1);\\n')}#, fuzzy\nmsgid "Open"\nmsgstr "Fermer"\n`,
  };
  const project = await createProject(files, ['fr'], world.server);
  const { pluralExamples } = await project.call('prepare_translation_plan', { targetLang: 'fr' });
  expect(pluralExamples).toEqual({ one: '1', other: '0, 2, 3, 4' });
  expect(await project.call('translate')).toMatchObject({ translatedCount: 2 });
  expect(Object.values(await project.read('fr')).map(({ state, translation }) => [state, translation])).toEqual([
    ['translated', 'Öpéñ'],
    ['translated', { one: 'Öñé fïlé', other: '%d fïléš' }],
  ]);
});

test('the directives of a date format are not words', async () => {
  const files = { 'config/locales/en.yml': 'en:\n  long: "%a, %B %-d at %Hh%M"\n  sale: "50%off for %{name}"\n' };
  expect((await translated(files, 'de')).texts).toEqual({ long: '%a, %B %-d ät %Hh%M', sale: '50%öff för %{name}' });
});
