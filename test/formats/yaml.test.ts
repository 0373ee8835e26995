import { expect, test } from 'vitest';
import { pushedApp } from '../support/folder.ts';
import { createProject } from '../support/project.ts';

const [ENGLISH, GERMAN] = ['config/locales/en.yml', 'config/locales/de.yml'];

async function written(source, target, texts) {
  const project = await createProject({ [ENGLISH]: source, ...(target !== undefined && { [GERMAN]: target }) }, ['de']);
  await project.apply('de', texts);
  return project.text(GERMAN);
}

test('an anchor is translated once, its alias stays one, and a block stays a block', async () => {
  const source =
    'en:\n  back: &b Go back\n  prev: *b\n  intro: |\n    One\n    Two\n  base: &base\n    a: A\n  more:\n    <<: *base\n    b: B\n';
  const project = await createProject({ [ENGLISH]: source }, ['de']);
  expect(Object.keys(await project.read('de'))).toEqual(['back', 'intro', 'base.a', 'more.b']);
  await project.apply('de', { 'more.b': 'Y' });
  await project.apply('de', { back: 'Zurück', intro: 'Eins\nZwei\n', 'base.a': 'X' });
  expect(await project.text(GERMAN)).toBe(
    'de:\n  back: &b Zurück\n  prev: *b\n  intro: |\n    Eins\n    Zwei\n  base: &base\n    a: X\n  more:\n    <<: *base\n    b: "Y"\n',
  );
});

test('what the target takes from its own anchors counts as translated, and follows them', async () => {
  const project = await createProject({ [ENGLISH]: 'en:\n  a: A\n  b: B\n', [GERMAN]: 'de:\n  a: &x Eins\n  b: *x\n' });
  expect(await project.locale('de')).toMatchObject({ translated: 2 });
  await project.apply('de', { a: 'Zwei' });
  expect(await project.text(GERMAN)).toBe('de:\n  a: &x Zwei\n  b: *x\n');
});

test.each([
  [
    'an empty value and its comment',
    'de:\n    g:\n        a: # later\n',
    { 'g.a': 'X' },
    'de:\n    g:\n        a: X # later\n',
  ],
  ['quotes', "de:\n  g:\n    a: 'alt'\n", { 'g.a': "l'X" }, "de:\n  g:\n    a: 'l''X'\n"],
  [
    'a plain text of several lines',
    'de:\n  g:\n    a: alt\n      alt\n    b: B\n',
    { 'g.a': 'X' },
    'de:\n  g:\n    a: X\n    b: B\n',
  ],
  [
    'a comment above the next key',
    'de:\n  g:\n    # About b\n    b: B\n',
    { 'g.a': 'X' },
    'de:\n  g:\n    a: X\n    # About b\n    b: B\n',
  ],
  ['a flow mapping', 'de:\n  g: {b: B}\n', { 'g.a': 'X, Y' }, 'de:\n  g: { b: B, a: "X, Y" }\n'],
  ['an empty language', '---\nde:\n', { 'g.a': 'X' }, '---\nde:\n  g:\n    a: X\n'],
  ['only a comment', '# German', { 'g.a': 'X' }, '# German\nde:\n  g:\n    a: X\n'],
  ['CRLF and no final line break', 'de:\r\n  g:\r\n    a: A', { 'g.b': 'X' }, 'de:\r\n  g:\r\n    a: A\r\n    b: X'],
  [
    'a block that keeps its blank lines',
    'de:\n  g:\n    a: |+\n      A\n\n',
    { 'g.b': 'X' },
    'de:\n  g:\n    a: |+\n      A\n\n    b: X\n',
  ],
])('a target with %s keeps its form', async (_, target, texts, expected) => {
  expect(await written('en:\n  g:\n    a: A\n    b: B\n', target, texts)).toBe(expected);
});

test('plural forms are those of the target, and what is not text in an array is repeated', async () => {
  const source =
    'en:\n  months:\n  - ~\n  - May\n  order: [:day, :month]\n  "yes": Yes!\n  n:\n    one: One\n    other: "%{count} bulbs"\n';
  const project = await createProject({ [ENGLISH]: source }, ['pl']);
  await project.apply('pl', {
    'months[1]': 'Maj',
    yes: 'Tak',
    n: { one: 'Jedna', few: '%{count} a', many: '%{count} b', other: '%{count} c' },
  });
  expect(await project.text('config/locales/pl.yml')).toBe(
    'pl:\n  months:\n  - ~\n  - Maj\n  "yes": Tak\n  n:\n    one: Jedna\n    few: "%{count} a"\n    many: "%{count} b"\n    other: "%{count} c"\n',
  );
});

test('only a text that shows a count may gain forms', async () => {
  const project = await createProject({ [ENGLISH]: 'en:\n  a: A\n  b: "%{count} left"\n' }, ['de']);
  const problems = await project.problems('de', {
    a: { one: 'X', other: 'Z' },
    b: { one: 'Eins', other: '%{count} übrig' },
  });
  expect(problems).toMatchObject([{ key: 'a', code: 'plural_unexpected' }]);
});

test('an error message may use what Active Model always passes', async () => {
  const project = await createProject({ [ENGLISH]: 'en:\n  errors:\n    messages:\n      blank: is blank\n  a: A\n' }, [
    'de',
  ]);
  const problems = await project.problems('de', { 'errors.messages.blank': '%{attribute} fehlt', a: '%{attribute}' });
  expect(problems).toMatchObject([{ key: 'a', code: 'placeholder_unknown' }]);
});

test('a file whose top key is another language is refused with its line', async () => {
  const project = await createProject({ [ENGLISH]: 'en:\n  a: A\n' });
  const { message } = await project.refusal(
    'import_files',
    await project.importArguments({ [GERMAN]: '---\nfr:\n  a: B\n' }),
  );
  expect(message).toContain('de.yml:2: The top key is "fr"');
});

test('plain YAML has no language at the top, its own placeholders, and comments as descriptions', async () => {
  const project = await createProject({ 'translations/messages.en.yaml': 'a: A\n# A greeting\nhi: Hello %name%\n' }, [
    'de',
  ]);
  expect((await project.plan('de')).items[1]).toMatchObject({ description: 'A greeting', placeholders: ['%name%'] });
  await project.apply('de', { hi: '%name%, hallo' });
  await project.call('add_key', { keys: [{ key: 'menu.dig', value: 'No' }] });
  expect(await project.text('translations/messages.de.yaml')).toBe('hi: "%name%, hallo"\n');
  expect(await project.text('translations/messages.en.yaml')).toMatch(/%name%\nmenu:\n {2}dig: "No"\n$/);
});

test('both sides can add to a new language', async () => {
  const { folder, project } = await pushedApp({ [ENGLISH]: 'en:\n  g:\n    a: A\n    b: B\n' });
  await project.call('add_locale', { targetLang: 'de' });
  await folder.ok('pull');
  await project.apply('de', { 'g.a': 'X' });
  folder.write(GERMAN, 'de:\n  g:\n    b: Z\n');
  await folder.ok('pull');
  expect(folder.read(GERMAN)).toBe('de:\n  g:\n    b: Z\n    a: X\n');
});
