import { catalog, plural, pluralRule, stringsdict, unit } from './apple.ts';
import { json, resources } from './project.ts';

/** Texts that formats escape, each in its own way. */
export const AWKWARD_TEXTS = [
  `l'apostrophe "double" ’`,
  'back\\slash \\n \\u0041 \\',
  'line\nbreak\ttab',
  '  outer  spaces ',
  '@leading',
  '?leading',
  '#; /* not a comment */ // = --> ]]>',
  'a < b && c > d &amp; &#65;',
  '50 % or 60 % more',
  '🌱 👩‍🌾 \u00a0nbsp\u2003em\u3000',
  '\u200fשלום\u200e',
  '- [a] *b* .c: d # e',
  '[x]\n* y\n.z\n  indented\n\nend\n',
  'no',
  '= 5 $ | me@x.org',
];

const sourceText = (name) => `Text ${name}`;

const keyed = (names, value = sourceText) => Object.fromEntries(names.map((name) => [name, value(name)]));
const lines = (names, line) => names.map((name, index) => `${line(name, index)}\n`).join('');
const ICU_PLURAL = '{count, plural, one {One} other {Many}}';

export const PO_HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n';

export const resx = (...entries) => `<?xml version="1.0" encoding="utf-8"?>
<root>
  <resheader name="resmimetype">
    <value>text/microsoft-resx</value>
  </resheader>
  <resheader name="reader">
    <value>System.Resources.ResXResourceReader, System.Windows.Forms</value>
  </resheader>
  <resheader name="writer">
    <value>System.Resources.ResXResourceWriter, System.Windows.Forms</value>
  </resheader>
${lines(entries, (entry) => `  ${entry}`)}</root>
`;

export const resxString = (name, value, more = '') =>
  `<data name="${name}" xml:space="preserve">\n    <value>${value}</value>${more}\n  </data>`;

export const xliff12 = (units, attributes = '') => `<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
  <file source-language="en" datatype="plaintext" original="app"${attributes}>
    <body>
${lines(units, (unit) => `      ${unit}`)}    </body>
  </file>
</xliff>
`;

export const transUnit = (id, source, more = '') =>
  `<trans-unit id="${id}">\n        <source>${source}</source>${more && `\n        ${more}`}\n      </trans-unit>`;

export const xliff20 = (units) => `<?xml version="1.0" encoding="UTF-8"?>
<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en">
  <file id="f">
${lines(units, (unit) => `    ${unit}`)}  </file>
</xliff>
`;

export const qtFile = (language, contexts) => `<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1"${language && ` language="${language}"`}>
${lines(Object.entries(contexts), ([name, messages]) => `<context>\n    <name>${name}</name>\n${lines(messages, (message) => `    ${message}`)}</context>`)}</TS>
`;

export const qtMessage = (source, rest = '<translation type="unfinished"></translation>', attributes = '') =>
  `<message${attributes}>\n        <source>${source}</source>\n        ${rest}\n    </message>`;

const YAML_STYLES = [
  (text) => text,
  (text) => `"${text}"`,
  (text) => `'${text}'`,
  (text) => `|\n      ${text}`,
  (text) => `>-\n      ${text}`,
];

const yamlBody = (names) =>
  `  group:\n${lines(names, (name, index) => `    ${name}: ${YAML_STYLES[index % 5](sourceText(name))}`)}  "n":\n    one: One # 1\n    other: Many\n  list:\n    - ~\n    - x\n  flow: [x, y]\n`;

/** For each format: a source file with these plain keys and, where it can hold one, a plural. */
export const SAMPLES = {
  arb: (names) =>
    json({
      ...Object.fromEntries(names.map((name) => [name, sourceText(name)])),
      n: '{c, plural, one{One} other{Many}}',
    }),
  i18next: (names) =>
    json({
      group: Object.fromEntries(names.map((name) => [name, sourceText(name)])),
      n_one: 'One',
      n_other: 'Many',
      list: ['x', 'y'],
    }),
  android: (names) =>
    resources(
      ...names.map(
        (name, index) =>
          `<string name="${name}">${index % 2 ? `<![CDATA[${sourceText(name)}]]>` : sourceText(name)}</string>`,
      ),
      '<plurals name="n"><item quantity="one">One</item><item quantity="other">Many</item></plurals>',
      '<string-array name="list"><item>x</item><item>y</item></string-array>',
    ),
  strings: (names) => names.map((name) => `/* About ${name} */\n"${name}" = "${sourceText(name)}";\n`).join('\n'),
  stringsdict: (names) =>
    stringsdict(
      Object.fromEntries(names.map((name) => [name, ['%#@v@', { v: pluralRule({ one: 'One', other: 'Many' }) }]])),
    ),
  icu: (names) => json({ ...keyed(names), n: ICU_PLURAL, list: ['x', 'y'] }),
  formatjs: (names) =>
    json({ ...keyed(names, (name) => ({ defaultMessage: sourceText(name) })), n: { defaultMessage: ICU_PLURAL } }),
  vue: (names) => json({ ...keyed(names), n: 'One | Many {n}' }),
  json: (names) => json({ group: keyed(names), n: { one: 'One', other: 'Many %s' } }),
  chrome: (names) => json(keyed(names, (name) => ({ message: sourceText(name), description: `About ${name}` }))),
  po: (names) =>
    `${PO_HEADER}${lines(names, (name) => `\n#: app.c:1\nmsgid "${name}"\nmsgstr ""`)}\nmsgid "One"\nmsgid_plural "Many"\nmsgstr[0] ""\nmsgstr[1] ""\n`,
  rails: (names) => `en:\n${yamlBody(names)}`,
  yaml: (names) => yamlBody(names).replace(/^ {2}/gm, ''),
  properties: (names) =>
    lines(names, (name, index) => `# About ${name}\n${name} = ${sourceText(name)}${index % 2 ? ' {0}' : ''}`),
  xliff: (names) =>
    xliff12([
      ...names.map((name) => transUnit(name, sourceText(name))),
      `<group id="g">${transUnit('n', ICU_PLURAL)}</group>`,
    ]),
  xliff2: (names) =>
    xliff20([
      ...names.map((name) => `<unit id="${name}"><segment><source>${sourceText(name)}</source></segment></unit>`),
      '<unit id="n"><segment><source>x</source></segment><ignorable><source> </source></ignorable><segment><source>y</source></segment></unit>',
    ]),
  resx: (names) => resx(...names.map((name) => resxString(name, sourceText(name)))),
  fluent: (names) =>
    `${lines(names, (name) => `# About ${name}\n${name} = ${sourceText(name)}`)}n = { $count ->\n    [one] One\n   *[other] Many\n}\nbox =\n    .label = x\n    .title = y\n`,
  qt: (names) =>
    qtFile('', { Main: names.map((name) => qtMessage(name)), Other: [qtMessage('%n', undefined, ' numerus="yes"')] }),
  xcstrings: (names) =>
    catalog({
      ...Object.fromEntries(names.map((name) => [name, { localizations: { en: unit(sourceText(name)) } }])),
      n: { localizations: { en: plural({ one: 'One', other: 'Many' }) } },
    }),
};

/** Where each sample and its German translation lie in an app. */
export const SAMPLE_PATHS = {
  arb: ['l10n/app_en.arb', 'l10n/app_de.arb'],
  android: ['res/values/strings.xml', 'res/values-de/strings.xml'],
  strings: ['en.lproj/Main.strings', 'de.lproj/Main.strings'],
  stringsdict: ['en.lproj/Main.stringsdict', 'de.lproj/Main.stringsdict'],
  xcstrings: ['Main.xcstrings', 'Main.xcstrings'],
  i18next: ['lang/en.json', 'lang/de.json'],
  formatjs: ['lang/en.json', 'lang/de.json'],
  vue: ['lang/en.json', 'lang/de.json'],
  json: ['lang/en.json', 'lang/de.json'],
  yaml: ['locales/en.yml', 'locales/de.yml'],
  icu: ['lang/en.json', 'lang/de.json'],
  chrome: ['_locales/en/messages.json', '_locales/de/messages.json'],
  po: ['po/app.pot', 'po/de.po'],
  rails: ['config/locales/en.yml', 'config/locales/de.yml'],
  properties: ['messages.properties', 'messages_de.properties'],
  xliff: ['messages.xlf', 'messages.de.xlf'],
  xliff2: ['messages.xlf', 'messages.de.xlf'],
  resx: ['App.resx', 'App.de.resx'],
  fluent: ['en/main.ftl', 'de/main.ftl'],
  qt: ['app.ts', 'app_de.ts'],
};
