import { expect, inject, test } from 'vitest';
import { connect } from '../support/client.ts';
import { finishAsAgent, outputOf, taskOf, uploadFile } from '../support/documents.ts';
import { json, resources } from '../support/project.ts';
import { createTeam } from '../support/team.ts';

/** Each form is its category's name before the source's general form. */
const marked = (source, { pluralCategories }) =>
  pluralCategories
    ? Object.fromEntries(pluralCategories.map((category) => [category, `${category} ${source.other}`]))
    : `l'${source}`;

async function translated(name, content, targetLang = 'pl') {
  const mcp = await connect(await createTeam([], inject('server')));
  const { taskIds } = await mcp.call('translate_document', {
    fileIds: [await uploadFile(mcp, name, content)],
    targetLangs: [targetLang],
  });
  const { error } = await taskOf(mcp, taskIds[0]);
  if (error) return error;
  await finishAsAgent(mcp, taskIds[0], marked);
  const task = await taskOf(mcp, taskIds[0]);
  return { name: task.outputs[0].name, text: (await outputOf(task)).toString() };
}

const PO =
  'msgid "Sow"\nmsgstr ""\n\n#, c-format\nmsgid "%d seed"\nmsgid_plural "%d seeds"\nmsgstr[0] ""\nmsgstr[1] ""\n';

test.each([
  [
    'en.json',
    json({ a: 'ok', n_one: 'A seed', n_other: '{{count}} seeds' }),
    /"a": "l'ok",[^]*"n_few": "few \{\{count\}\} seeds"/,
  ],
  [
    'strings.xml',
    resources('<string name="a">Sow %s</string>', '<string name="b" translatable="false">Key</string>'),
    /<resources>\s*<string name="a">l\\'Sow %s<\/string>\s*<\/resources>/,
  ],
  ['app_en.arb', json({ '@@locale': 'en', a: 'Sow {what}' }), /"@@locale": "pl",\s*"a": "l'Sow \{what\}"/],
  ['Localizable.strings', '"a" = "Sow";\n', /^"a" = "l'Sow";\n$/],
  ['en.yml', 'en:\n  a: Sow %{what}\n', /^pl:\n {2}a: .?l.{1,2}Sow %\{what\}/],
  ['devise.yml', 'fr:\n  a: Semer\n', /^pl:\n {2}a: .?l.{1,2}Semer/],
  ['Messages.PROPERTIES', 'a=Sow\n', /^a=l'Sow\n$/],
  ['main.ftl', 'a = Sow { $what }\n', /^a = l'Sow \{ \$what \}\n$/],
  ['app.pot', PO, /nplurals=3[^]*msgstr "l'Sow"[^]*msgstr\[2\] "many %d seeds"/],
])('%s comes back as the file that its platform would read for the language', async (name, content, expected) => {
  expect((await translated(name, content)).text).toMatch(expected);
});

test('a catalog that holds the language already keeps what it has, and a template becomes a catalog', async () => {
  const catalog = `msgid ""\nmsgstr ""\n"Language: de\\n"\n\nmsgid "Dig"\nmsgstr "Graben"\n\nmsgid "Sow"\nmsgstr ""\n`;
  expect((await translated('de.po', catalog, 'de')).text).toBe(catalog.replace(/""\n$/, `"l'Sow"\n`));
  expect((await translated('app.pot', PO)).name).toBe('app.pl.po');
});

test.each([
  ['en.json', '{"a": ', /^en\.json:1: /],
  ['main.ts', 'export const a = 1;', /not a .* file/],
  ['pl.json', '{"a": "Siać"}', /in pl already/],
])('%s is refused with the cause', async (name, content, cause) => {
  expect((await translated(name, content)).message).toMatch(cause);
});
