import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import i18next from 'i18next';
import { expect, test } from 'vitest';
import { pushedApp } from '../support/folder.ts';
import { aapt2Dump, readStrings, readStringsdict } from '../support/judges.ts';
import { json, resources } from '../support/project.ts';
import { AWKWARD_TEXTS, SAMPLES } from '../support/samples.ts';
import { COMMAND } from '../support/server.ts';

const TEXTS = Object.fromEntries(AWKWARD_TEXTS.map((text, index) => [`k${index}`, text]));
const NAMES = Object.keys(TEXTS);

async function translated(files, texts = TEXTS) {
  const { folder, project } = await pushedApp(files);
  await project.call('add_locale', { targetLang: 'ja' });
  await project.apply('ja', texts);
  await folder.ok('pull');
  return folder;
}

/** The listing indents the lines of a text after its first. */
const listed = (text) => `"${text.replace(/\n(?!\n)/g, '\n      ')}"`;

test.each([
  ['plain', (name) => `<string name="${name}">Text</string>`],
  ['CDATA', (name) => `<string name="${name}"><![CDATA[Text]]></string>`],
])('aapt2 compiles exactly the texts that were applied to %s strings', async (_, line) => {
  const dump = aapt2Dump((await translated({ 'res/values/strings.xml': resources(...NAMES.map(line)) })).path('res'));
  for (const text of AWKWARD_TEXTS) expect(dump).toContain(`(ja) ${listed(text)}\n`);
});

test('aapt2 finds styles where the tags were, with the spaces around them', async () => {
  const files = { 'res/values/strings.xml': resources('<string name="a">x <b>y</b></string>') };
  const dump = aapt2Dump((await translated(files, { a: ` l'a  <b> "b" </b> c ` })).path('res'));
  expect(dump).toContain(`(ja) (styled string) " l'a   "b"  c " b:6,10`);
});

test('we read hand-written Android strings as aapt2 does', async () => {
  const values = [
    '  a \n   b  ',
    '"  a  " b "c"',
    '\\u00e9\\t\\@\\? \\\\ \\q',
    'a <xliff:g id="x"> b </xliff:g> c',
    '"a <xliff:g id="x">b</xliff:g>  c"',
    'a <![CDATA[ <b> "x  y" ]]> &lt;c&#33;',
    'a<!-- note -->b',
  ];
  const source = resources(...values.map((value, index) => `<string name="k${index}">${value}</string>`));
  const { folder, project } = await pushedApp({
    'res/values/strings.xml': source.replace('<resources', '$& xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"'),
  });
  const dump = aapt2Dump(folder.path('res'));
  const items = Object.values(await project.read());
  expect(items).toHaveLength(values.length);
  for (const { key, source: text } of items) expect(dump).toContain(`string/${key}\n      () ${listed(text)}`);
});

test('a property list reader gets the texts from .strings', async () => {
  const folder = await translated({ 'en.lproj/A.strings': SAMPLES.strings(NAMES) });
  expect(readStrings(folder.path('ja.lproj/A.strings'))).toEqual(TEXTS);
});

test('libplist gets the texts from .stringsdict', async () => {
  const folder = await translated({ 'en.lproj/A.stringsdict': SAMPLES.stringsdict(NAMES) });
  const plurals = readStringsdict(folder.path('ja.lproj/A.stringsdict'));
  expect(NAMES.map((name) => plurals[name].v.other)).toEqual(AWKWARD_TEXTS);
});

test('i18next gets the texts', async () => {
  const folder = await translated({ 'locales/en.json': json(Object.fromEntries(NAMES.map((name) => [name, 'Text']))) });
  const t = await i18next
    .createInstance()
    .init({ lng: 'ja', resources: { ja: { translation: folder.json('locales/ja.json') } } });
  expect(NAMES.map((name) => t(name))).toEqual(AWKWARD_TEXTS);
});

test('on a terminal add-key asks first', async () => {
  const { folder } = await pushedApp({ 'locales/en.json': '{ "a": "A" }' });
  const typing = (input) =>
    spawnSync('script', ['-qec', `"${process.execPath}" "${COMMAND}" add-key b B`, '/dev/null'], {
      cwd: folder.root,
      env: folder.env,
      input,
      encoding: 'utf8',
    });
  expect(typing('n\n')).toMatchObject({
    status: 5,
    stdout: expect.stringContaining('Add b = "B" to locales/en.json?'),
  });
  expect(folder.json('locales/en.json')).toEqual({ a: 'A' });
  expect(typing('y\n').status).toBe(0);
  expect(folder.read('locales/en.json')).toBe('{ "a": "A", "b": "B" }');
});

test('add-key leaves alone a source file that was saved while it waited for the answer', async () => {
  const { folder } = await pushedApp({ 'locales/en.json': '{ "a": "A" }' });
  const terminal = spawn('script', ['-qec', `"${process.execPath}" "${COMMAND}" add-key b B`, '/dev/null'], {
    cwd: folder.root,
    env: folder.env,
  });
  let shown = '';
  terminal.stdout.on('data', (chunk) => {
    shown += chunk;
  });
  await expect.poll(() => shown, { timeout: 20_000 }).toContain('[y/N]');
  folder.write('locales/en.json', '{ "a": "Edited" }');
  terminal.stdin.end('y\n');
  await once(terminal, 'close');
  expect(folder.read('locales/en.json')).toBe('{ "a": "Edited" }');
  expect(shown).toContain('locales/en.json changed while this command ran');
});
