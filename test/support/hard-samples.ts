// Small inputs that use much of what each reader knows, for damage to be done to.
import { catalog, plural, pluralRule, stringsdict, unit } from './apple.ts';
import { json, resources } from './project.ts';
import { PO_HEADER, qtFile, qtMessage, resx, resxString, transUnit, xliff12, xliff20 } from './samples.ts';

const ICU = "It''s <b>{name}</b> '{'{n, plural, offset:1 =0 {no} one {# {g, select, a {A} other {B}}} other {#}}";
const FORMS = { one: '%d bulb', other: '%d bulbs' };
const YAML = `  # About it
  base: &base
    a: &a "A %{name}\\n"
    b: 'B'
  more:
    <<: *base
    c: *a
    d: |
      One
      Two
    e: >-
      Folded
  n: { one: One, other: "%{count}" }
  list:
    - !!str x # y
    - [a, *a, 1]
    - k: v
  none: ~
`;

/** By the names in `SAMPLES`. */
export const HARD_FILES = {
  arb: json({
    '@@locale': 'en',
    a: "It's {name}",
    '@a': { description: 'D', 'x-max-length': 30, 'x-guarded': ['It'], placeholders: { name: { example: 'Jo' } } },
    n: '{c, plural, =1{One} other{{c} {g, select, a{A} other{B}}}}',
  }),
  i18next: json({
    a: { b: '<0>{{- name, f}}</0> $t(c)' },
    n_one: 'One',
    n_other: '{{count}}',
    l: ['x', { y: 'z' }, 1],
  }),
  android: resources(
    '<!-- About -->',
    '<string name="a" product="tv">"  &app; " \\\'\\u00e9 <b>x</b> <xliff:g id="n">%1$s</xliff:g></string>',
    '<string name="b"><![CDATA[<u>%s %d</u>]]></string><item type="string" name="c">@string/a</item>',
    '<plurals name="n"><item quantity="one">One</item><item quantity="other">%d</item></plurals>',
    '<string-array name="l"><item>x</item><item/></string-array>',
  ).replace('<resources>', '<!DOCTYPE resources [<!ENTITY app "S&#233;">]>\n<resources xmlns:xliff="urn:x">'),
  strings: '// MARK: A\n/* About */\n"a" = "A \\"%1$@\\" \\U00e9\\n"; // after\nb = c;\n"d";\n',
  stringsdict: stringsdict({
    a: ['%#@v@', { v: pluralRule(FORMS) }],
    b: ['%1$#@v@ and %2$#@w@', { v: pluralRule(FORMS), w: pluralRule(FORMS) }],
  }),
  xcstrings: catalog({
    a: { comment: 'About', localizations: { cs: unit('A', 'needs_review'), en: plural(FORMS) } },
    b: { localizations: { en: { ...unit('%#@v@ %@'), substitutions: { v: { argNum: 1, ...plural(FORMS) } } } } },
    c: { localizations: { en: { variations: { device: { mac: unit('M'), other: unit('O') } } } } },
    d: { shouldTranslate: false },
  }),
  icu: json({ a: { b: ICU }, n: '{n, selectordinal, one {#st} other {#th}}', l: ['x'] }),
  formatjs: json({ a: { defaultMessage: ICU, description: 'D' }, n: { message: '{n, plural, other {#}}' } }),
  vue: json({ a: "{name} @:b @.lower:(c.d) {'@'} \\|", n: 'none | one | {n} more' }),
  json: json({ a: { b: '{{x}} {y}' }, n: { one: 'One', other: '{count}' }, l: [['x'], null] }),
  chrome: json({ a: { message: '$N$ $$1', description: 'D', placeholders: { n: { content: '$1', example: 'E' } } } }),
  po: `${PO_HEADER}"Plural-Forms: nplurals=2; plural=(n%10 != 1 && n > 0 ? 1 : 0);\\n"\n"Language: sr@latin\\n"

#. About
#: a.c:1
#, fuzzy, c-format, max-length:40
#| msgid "Old"
msgctxt "verb"
msgid "A \\"%s\\"\\n"
"more"
msgstr "B \\101"

#, python-brace-format
msgid "{n} bulb"
msgid_plural "{n} bulbs"
msgstr[0] ""
msgstr[1] ""

#~ msgid "Gone"
#~ msgstr "Weg"
`,
  rails: `---\nen:\n${YAML}`,
  yaml: YAML.replace(/^ {2}/gm, ''),
  properties: "# About\n! more\na\\ b = It''s {0,choice,0#no|1<{0,number} '{'} \\\n  \\u00e9\nc:${x}\nd\n",
  xliff: xliff12([
    transUnit(
      '1',
      'A <x id="X" equiv-text="{{ a }}"/> <g id="1">b</g>',
      '<target state="new">T</target><note>N</note>',
    ),
    `<group id="g" translate="yes">${transUnit('b', '{VAR_PLURAL, plural, =0 {<ph id="p">c</ph>} other {x}}')}</group>`,
    transUnit('c', '<![CDATA[<b>]]><mrk mtype="protected">M</mrk>', '<alt-trans><target/></alt-trans>'),
  ]),
  xliff2: xliff20([
    '<unit id="a"><notes><note category="meaning">N</note></notes><segment state="initial"><source><pc id="1">x</pc><cp hex="1"/></source><target/></segment><ignorable><source> </source></ignorable><segment><source><ph id="2" disp="d"/>y</source></segment></unit>',
    '<group id="g"><unit id="b"><segment><source>z</source></segment></unit></group>',
  ]),
  resx: resx(
    resxString('a', '{0:N2} &amp;', '<comment>About {Locked="x"} {MaxLength=30}</comment>'),
    '<data name="&gt;&gt;a.Name">a</data><!-- c --><data name="b" type="System.Int32"><value/></data>',
    '<data name="c">Old</data>',
  ),
  fluent: `### File\n\n# About\n-brand = B\n    .gender = m\na = { -brand(case: "x") } { "{" } <b>{ $name }</b>\n    more\n    .title = { a }\nn = { NUMBER($n, type: "ordinal") ->\n    [1] One\n   *[other] { $n }\n}\n`,
  qt: qtFile('en', {
    Main: [
      qtMessage('&amp;A %1<byte value="x9"/>', '<comment>C</comment><extracomment>E</extracomment><translation/>'),
      qtMessage(
        '%n',
        '<translation><numerusform>a</numerusform><numerusform>b</numerusform></translation>',
        ' numerus="yes"',
      ),
      qtMessage('Old', '<translation type="vanished">Alt</translation>', ' id="old"'),
    ],
  }),
};

const PROSE = ' Open “A” at https://example.com/a_(b), [b](c.md) **d** [b]1,000.5[/b] `e` <a href="f">g</a>.';

/** By the id of a syntax. The dialects have their own examples. */
export const HARD_MESSAGES = {
  icu: ICU,
  flutter: '{a, date, ::yMd} {n, plural, =1{One} other{{n}}}',
  'flutter-escaping': "'{' {n, plural, one{One} other{{n}}}",
  'xliff:angular': '<x id="START_B"/>{VAR, select, a {<x id="1"/>} other {b}}<x id="CLOSE_B"/> <g id="2">c</g>',
  'java-always': "It''s {0,choice,0#no|1<{1,number,integer} '|'} ${a}",
  i18next: '<0>{{- a, b}}</0> $t(c, {"d": 1}) {{count}}',
  vue: "{a} @:b @.lower:(c.d) {'@'} | {n}",
  fluent: '{ -a(b: "c") } { "{" } { NUMBER($n) ->\n [1] a\n *[other] { $n }\n}',
  android: '%1$s %2$.2f %% %n',
  'apple-catalog': '%1$#@v@ %2$lld %arg',
  'gettext-flag:c+python-brace': '%2$*1$ld %<PRIu64> {a!r:{b}} {{\n',
  'mustache+dollar-brace+brace': '{{{a}}} ${b} {c}',
  plain: PROSE,
};

export const TMX = `<?xml version="1.0"?>
<!DOCTYPE tmx [<!ENTITY e "E">]>
<tmx version="1.4"><header srclang="en"/><body>
<tu tuid="a"><prop type="x-context">c</prop>
<tuv xml:lang="en-US"><prop type="x-plural-forms">{"one":"A","other":"As"}</prop><seg>As</seg></tuv>
<tuv lang="de"><seg>&e; <ph>%s</ph><![CDATA[<]]></seg></tuv></tu>
</body></tmx>`;

export const TBX = `<tbx xmlns:x="urn:x"><text><body>
<x:conceptEntry><descrip type="definition">D</descrip>
<langSec xml:lang="en"><termSec><term>Cart</term></termSec></langSec>
<langSec xml:lang="de"><tig><term>Korb</term></tig><tig><term>Wagen</term><termNote type="status">deprecated</termNote></tig></langSec>
</x:conceptEntry>
</body></text></tbx>`;

export const CSV = 'sep=;\r\nTitle\r\nEnglish (en);target (de);kind;note\r\nCart;"Ko""rb";required;\'=N\r\nA;;dnt\r\n';

export const CONFIG = `project: shop # comment
sourceLang: en
languages: [de, pt_BR]
channels:
  web: &web
    format: json
    source: "locales/en/{file}.json"
    target: locales/{lang}/{file}.json
    exclude: [a*]
    languageCodes: { pt-BR: br }
    options: { syntax: c+brace }
  again: *web
context:
  product: |
    A shop
  doNotTranslate: [Sprout]
lockedKeys: [a.*]
waivedChecks:
  same_as_source@de: [b]
`;

export const CONDITION = `NOT (lower(nsrc) LIKE '%a''b%' ESCAPE '\\' OR "q" BETWEEN 1 AND 2.5) AND substr(sid, 1, 2) NOT IN ('a', 3) AND ntgt IS NOT NULL AND mf <> channel AND words >= -1 AND nsrc LIKE '%text%';`;
