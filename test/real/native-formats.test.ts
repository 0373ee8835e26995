// What is applied through the tools and pulled by the command, as each platform's own reader gives it back.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, createCoreContext, fallbackWithLocaleChain, resolveValue, translate } from '@intlify/core-base';
import { IntlMessageFormat } from 'intl-messageformat';
import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { knownLanguages } from '../../src/message/languages.ts';
import { statedRules } from '../../src/message/plural-forms.ts';
import { qtPluralForms } from '../../src/message/plural-formulas.ts';
import { pushedApp, scratchFolder } from '../support/folder.ts';
import {
  fluentFormatter,
  QT_TOOLS,
  railsTranslations,
  readPo,
  readProperties,
  readQt,
  readResx,
  readYaml,
  xpath,
} from '../support/judges.ts';
import { json } from '../support/project.ts';
import {
  AWKWARD_TEXTS,
  PO_HEADER,
  qtFile,
  qtMessage,
  resx,
  resxString,
  SAMPLES,
  transUnit,
  xliff12,
} from '../support/samples.ts';

const textsOf = (list) => Object.fromEntries(list.map((text, index) => [`k${index}`, text]));
const mapped = (texts, change) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, change(text, name)]));
const TEXTS = textsOf(AWKWARD_TEXTS);
const NAMES = Object.keys(TEXTS);
/** What goes wrong beside a placeholder, where apostrophes are quotes. */
const AROUND = textsOf([
  "l'X",
  "'X'",
  "X's",
  "X l'",
  "l'eau d'ici X",
  "X a <unknown> '#' b|c",
  ...AWKWARD_TEXTS.map((text) => `${text} X`),
]);

async function translated(files, texts, lang = 'ja') {
  const { folder, project } = await pushedApp(files);
  await project.call('add_locale', { targetLang: lang });
  await project.apply(lang, texts);
  await folder.ok('pull');
  return folder;
}

test('msgfmt -c compiles exactly the texts that were applied, wrapped as msgcat would', async () => {
  const long = 'Ein sehr langer Satz, der umbrochen werden muss, weil er nicht in eine Zeile passt. '.repeat(3);
  const texts = { ...mapped(TEXTS, (text) => text.replace(/\n$/, '')), long };
  const plural = { one: '%d półka', few: '%d półki', many: '%d półek' };
  const template = `${SAMPLES.po(Object.keys(texts))}\n#, c-format\nmsgid "%d shelf"\nmsgid_plural "%d shelves"\nmsgstr[0] ""\nmsgstr[1] ""\n`;
  const folder = await translated({ 'po/app.pot': template }, { ...texts, '%d shelf': plural }, 'pl');
  expect(readPo(folder.path('po/pl.po'))).toMatchObject({ ...texts, '%d shelf': Object.values(plural) });
  const entry = (text) => /msgid "long"[^]*?\n\n/.exec(text)[0];
  expect(entry(folder.read('po/pl.po'))).toBe(
    entry(execFileSync('msgcat', [folder.path('po/pl.po')], { encoding: 'utf8' })),
  );
});

test('msgfmt -c accepts a revived entry, a completed header and a legacy encoding', async () => {
  const body = '\nmsgid "a"\nmsgstr ""\n\nmsgid "b"\nmsgid_plural "bs"\nmsgstr[0] ""\nmsgstr[1] ""\n';
  const target = `${PO_HEADER.replace('UTF-8', 'ISO-8859-2')}\n#~ msgid "a"\n#~ msgstr "old"\n`;
  const forms = { one: 'ž', few: 'že', other: 'žů' };
  const folder = await translated({ 'po/app.pot': PO_HEADER + body, 'po/cs.po': target }, { a: 'kůň', b: forms }, 'cs');
  expect(readPo(folder.path('po/cs.po'))).toMatchObject({ a: 'kůň', b: Object.values(forms) });
});

test("Java's ResourceBundle and MessageFormat give the texts", async () => {
  const around = { ...AROUND, braces: 'X {a} } {' };
  const formats = Object.fromEntries(Object.entries(around).map(([name, text]) => [`f.${name}`, text]));
  const source = [
    ...NAMES.map((name) => `${name}=Text`),
    ...Object.keys(formats).map((name) => `${name}=Text {1}`),
    'c={0,choice,1#one|1<{0} many}',
  ];
  const choice = "{0,choice,1#l'un #1 < 2|1<l'{0} d'eux '|' {0,choice,0#n'a|7#s'est {0}}}";
  const texts = { ...TEXTS, ...mapped(formats, (text) => text.replace('X', '{1}')), c: choice };
  const file = (await translated({ 'messages.properties': source.join('\n') }, texts)).path('messages_ja.properties');
  const values = readProperties(file);
  expect(mapped(TEXTS, (_, name) => values[name].text)).toEqual(TEXTS);
  expect(mapped(formats, (_, name) => values[name].formatted)).toEqual(
    mapped(formats, (text) => text.replace('X', 'B')),
  );
  expect([values.c.formatted, readProperties(file, 1).c.formatted]).toEqual(["l'7 d'eux | s'est 7", "l'un #1 < 2"]);
});

test("Ruby's YAML gives the texts in every style of scalar", async () => {
  const typed = [
    'yes',
    'Off',
    '~',
    'null',
    '12',
    '1,000',
    '1:30',
    '0x1F',
    '.5',
    '2027-01-02',
    ':name',
    '&a',
    '*a',
    '! a',
    '<<',
    '---',
    'a:',
    'a\n',
  ];
  const texts = textsOf([...AWKWARD_TEXTS, ...typed].flatMap((text) => Array(5).fill(text)));
  const grouped = Object.fromEntries(Object.entries(texts).map(([name, text]) => [`group.${name}`, text]));
  const folder = await translated({ 'config/locales/en.yml': SAMPLES.rails(Object.keys(texts)) }, grouped, 'no');
  expect(readYaml(folder.path('config/locales/no.yml'))).toEqual({ no: { group: texts } });
});

test('the i18n gem finds plurals, aliases and interpolations', async () => {
  const source =
    'en:\n  back: &b Go back\n  prev: *b\n  hi: "%{name}!"\n  n:\n    zero: None\n    one: One\n    other: "%{count} things"\n';
  const texts = { back: 'Zurück', hi: '%{name}: 5 %', n: { zero: 'Keins', one: 'Eins', other: '%{count} Dinge' } };
  const folder = await translated({ 'config/locales/en.yml': source }, texts, 'de');
  const calls = [['prev', {}], ['hi', { name: 'A' }], ...[0, 1, 2].map((count) => ['n', { count }])];
  expect(railsTranslations(folder.path('config/locales/de.yml'), 'de', calls)).toEqual([
    'Zurück',
    'A: 5 %',
    'Keins',
    'Eins',
    '2 Dinge',
  ]);
});

test('lrelease compiles exactly the texts that were applied', async () => {
  const forms = { one: '%n ящик', few: '%n ящика', many: '%n ящиков' };
  const texts = { ...Object.fromEntries(NAMES.map((name) => [`Main::${name}`, TEXTS[name]])), 'Other::%n': forms };
  const folder = await translated({ 'i18n/app.ts': SAMPLES.qt(NAMES) }, texts, 'ru');
  const expected = mapped(texts, (text) => (typeof text === 'string' ? [text] : Object.values(text)));
  expect(readQt(folder.path('i18n/app_ru.ts'))).toEqual({ texts: expected, complaints: '' });
});

test('each language has the number of plural forms that Qt gives it', () => {
  const file = join(scratchFolder(), 'a.ts');
  const differing = knownLanguages()
    .filter((lang) => lang.length === 2)
    .filter((lang) => {
      writeFileSync(file, qtFile(lang, { A: [qtMessage('%n', '<translation/>', ' numerus="yes"')] }));
      const po = execFileSync(join(QT_TOOLS, 'lconvert'), ['-i', file, '-of', 'po'], {
        encoding: 'utf8',
        stdio: 'pipe',
      });
      const count = /nplurals=(\d)/.exec(po)?.[1];
      return count && Number(count) !== statedRules(qtPluralForms(lang), lang).order.length;
    });
  expect(differing).toEqual([]);
});

test('FormatJS gives the texts, in and out of plurals and beside tags', async () => {
  const plural = (text) => ({ other: `${text.replace('X', '{x}').replaceAll("'#'", '#').replaceAll('#', "'#'")}` });
  const source = { ...mapped(AROUND, () => 'Text {x}'), tag: 'Visit the <link>{x} workshop</link>', braces: "'{' {x}" };
  const plurals = Object.fromEntries(Object.entries(AROUND).map(([name, text]) => [`p${name}`, text]));
  const texts = {
    ...mapped(AROUND, (text) => text.replace('X', '{x}')),
    ...mapped(plurals, plural),
    tag: "Visitez l'<link>atelier {x}</link>",
    braces: "l''{'{x}'}'",
  };
  const files = {
    'lang/en.json': json({ ...source, ...mapped(plurals, () => '{n, plural, one {A {x}} other {B {x}}}') }),
  };
  const written = (await translated(files, texts)).json('lang/ja.json');
  const shown = mapped(written, (text) =>
    new IntlMessageFormat(text, 'ja').format({ x: 'X', n: 2, link: (parts) => `[${parts.join('')}]` }),
  );
  expect(shown).toEqual({
    ...AROUND,
    ...mapped(plurals, (text) => text.replaceAll("'#'", '#')),
    tag: "Visitez l'[atelier X]",
    braces: "l'{X}",
  });
  expect(written.tag).toBe("Visitez l''<link>atelier {x}</link>");
});

test("Fluent's bundle gives the texts, as values, attributes and variants", async () => {
  const source = NAMES.map(
    (name) => `${name} = Text\n    .a = Text\n    .p = { $n ->\n        [one] A\n       *[other] B\n    }\n`,
  ).join('');
  const texts = Object.fromEntries(
    NAMES.flatMap((name) => [
      [name, TEXTS[name]],
      [`${name}.a`, TEXTS[name]],
      [`${name}.p`, { other: TEXTS[name] }],
    ]),
  );
  const folder = await translated({ 'locales/en/main.ftl': source }, texts);
  const format = fluentFormatter(folder.read('locales/ja/main.ftl'), 'ja');
  expect(mapped(texts, (_, name) => format(name, { n: 2 }))).toEqual(mapped(texts, (text) => text.other ?? text));
});

test('vue-i18n gives the texts, alone and as plural forms', async () => {
  const all = { ...AROUND, link: '@:k2, X', slash: 'a\\@ \\\\ 5%X \\', end: 'X ' };
  const plurals = Object.fromEntries(Object.entries(all).map(([name, text]) => [`p${name}`, text]));
  const sourceOf = (text) => `${text.startsWith('@:') ? '@:k2 ' : ''}{x}`;
  const source = { ...mapped(all, sourceOf), ...mapped(plurals, (text) => `${sourceOf(text)} | ${sourceOf(text)}s`) };
  const withX = (text) => text.replace('X', '{x}');
  const texts = { ...mapped(all, withX), ...mapped(plurals, (text) => ({ one: withX(text), other: withX(text) })) };
  const files = { 'package.json': json({ dependencies: { 'vue-i18n': '11' } }), 'locales/en.json': json(source) };
  const messages = { ja: (await translated(files, texts)).json('locales/ja.json') };
  const context = createCoreContext({
    locale: 'ja',
    messages,
    messageCompiler: compile,
    messageResolver: resolveValue,
    localeFallbacker: fallbackWithLocaleChain,
    warnHtmlMessage: false,
  });
  for (const count of [1, 2])
    expect(mapped(texts, (_, name) => translate(context, name, { x: 'X' }, count))).toEqual(
      mapped({ ...all, ...plurals }, (text) => text.replace('@:k2', "X's")),
    );
});

test('resgen compiles exactly the texts that were applied', async () => {
  const folder = await translated(
    { 'App/Strings.resx': resx(...NAMES.map((name) => resxString(name, 'Text'))) },
    TEXTS,
  );
  expect(readResx(folder.path('App/Strings.ja.resx'))).toEqual(TEXTS);
});

test('libxml2 reads the texts from XLIFF', async () => {
  const folder = await translated(
    { 'locale/messages.xlf': xliff12(NAMES.map((name) => transUnit(name, 'Text'))) },
    TEXTS,
  );
  const target = (_, name) =>
    xpath(folder.path('locale/messages.ja.xlf'), `//*[@id="${name}"]/*[local-name()="target"]`);
  expect(mapped(TEXTS, target)).toEqual(TEXTS);
});

test('Chromium loads the extension and gives the texts', async () => {
  const named = { message: 'Hi $NAME$', placeholders: { name: { content: '$1' } } };
  const manifest = {
    manifest_version: 3,
    name: 'A',
    version: '1',
    default_locale: 'en',
    background: { service_worker: 'worker.js' },
  };
  const source = { ...mapped(TEXTS, () => ({ message: 'Text' })), named, price: { message: 'Price' } };
  const files = { 'manifest.json': json(manifest), 'worker.js': '', '_locales/en/messages.json': json(source) };
  const folder = await translated(files, { ...TEXTS, named: '$NAME$ zahlt 5 $', price: 'US$$5' });
  // The browser speaks English, so the translation takes the default language's place.
  folder.write('_locales/en/messages.json', folder.read('_locales/ja/messages.json'));
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const args = [
    `--load-extension=${folder.root}`,
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-quic',
  ];
  const browser = await chromium.launchPersistentContext(scratchFolder(), {
    executablePath,
    args,
    ignoreDefaultArgs: ['--disable-extensions'],
  });
  try {
    const worker = browser.serviceWorkers()[0] ?? (await browser.waitForEvent('serviceworker'));
    const shown = await worker.evaluate(
      (names) => names.map((name) => globalThis.chrome.i18n.getMessage(name, ['Ann'])),
      Object.keys(source),
    );
    expect(shown).toEqual([...AWKWARD_TEXTS, 'Ann zahlt 5 $', 'US$5']);
  } finally {
    await browser.close();
  }
});
