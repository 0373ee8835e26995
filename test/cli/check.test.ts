import { expect, test } from 'vitest';
import { Folder, pushedApp } from '../support/folder.ts';
import { json } from '../support/project.ts';

const files = (prefix = '') => ({
  [`${prefix}locales/en.json`]: json({ 'a,b': 'Hi {{name}}', help: 'See https://a.org/en', bye: 'Bye {{name}}' }),
  [`${prefix}locales/de.json`]: json({
    'a,b': '100%\n::error::x {{a\nb}}',
    help: 'Siehe https://a.org/de',
    bye: 'Tschüss',
  }),
});

const setting = (folder, text) => folder.write('wordferry.yaml', folder.read('wordferry.yaml') + text);

test('on GitHub Actions each finding is one annotation, with its path from the top of the repository', async () => {
  const repository = new Folder(files('web/'));
  const folder = new Folder({}, repository.path('web'));
  await folder.ok('init');
  expect((await folder.run('check')).stdout).toMatch(/^locales\/de\.json:2: error: /);
  Object.assign(folder.env, { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: repository.root });
  const { code, stdout } = await folder.run('check', '--quiet');
  expect(code).toBe(1);
  expect(stdout.split('\n').filter((line) => line.includes('::'))).toEqual([
    expect.stringMatching(
      /^::error file=web\/locales\/de\.json,line=2,title=placeholder_missing::a,b \(de\): The placeholder/,
    ),
    expect.stringMatching(/^::error file=web\/locales\/de\.json,line=2,title=placeholder_unknown::/),
    expect.stringMatching(/^::error file=web\/locales\/de\.json,line=4,title=placeholder_missing::/),
  ]);
});

test('--github asks for annotations anywhere', async () => {
  const folder = new Folder(files());
  await folder.ok('init');
  expect((await folder.run('check', '--github')).stdout).toContain(
    '::warning file=locales/de.json,line=3,title=link_changed::',
  );
});

test('a waiver holds offline, in the state of a key and for new answers', async () => {
  const { folder, project } = await pushedApp(files());
  expect(await project.locale('de')).toMatchObject({ invalid: 2 });
  setting(folder, 'waivedChecks:\n  placeholder_missing: [bye]\n  link_changed@de: ["*"]\n');
  await folder.ok('push');
  const { problems } = JSON.parse((await folder.run('check', '--json')).stdout);
  expect(new Set(problems.map(({ key }) => key))).toEqual(new Set(['a,b']));
  expect(await project.locale('de')).toMatchObject({ invalid: 1 });
  await project.apply('de', { bye: 'Ade', help: 'Siehe https://a.org/hilfe' });
  await project.call('add_locale', { targetLang: 'fr' });
  expect((await project.refused('fr', { help: 'Voir https://a.org/fr' })).code).toBe('VALIDATION_FAILED');
});

test.each([
  ['no_such_check', 'Expected the code of a check'],
  ['icu_syntax', 'cannot be waived'],
])('waiving %s is refused with its line', async (code, reason) => {
  const folder = new Folder(files());
  await folder.ok('init');
  setting(folder, `waivedChecks:\n  ${code}: [bye]\n`);
  expect((await folder.run('check')).stderr).toMatch(new RegExp(`wordferry.yaml:\\d+: .*${reason}`));
});

test('what shows only across keys and languages is reported', async () => {
  const source = { a: 'Open the gate', b: 'Open the gate', c: 'Water every plant', d: 'Hi {{name}}', e: 'Dig' };
  const target = { a: 'Tor auf', b: 'Tor öffnen', c: 'Tor auf', d: 'Hallo', e: 'Graben' };
  const folder = new Folder({
    'locales/en.json': json(source),
    'locales/de.json': json(target),
    'locales/fr.json': json({ d: 'Salut' }),
    'locales/nl.json': json({ d: 'Hoi' }),
  });
  await folder.ok('init');
  folder.write('locales/de.json', json({ ...target, e: undefined }));
  const { problems } = JSON.parse((await folder.run('check', '--json')).stdout);
  expect(problems.filter(({ severity }) => severity === 'warning').map(({ key, code }) => `${key} ${code}`)).toEqual([
    'b inconsistent',
    'c reused',
    'e translation_lost',
    'd many_failures',
  ]);
});
