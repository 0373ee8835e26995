import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkTranslation, isError } from '../../src/checks/index.ts';
import { knownLanguages } from '../../src/message/languages.ts';
import { isPlaceholder, isSelector, joinText, printPattern } from '../../src/message/pattern.ts';
import { statedRules } from '../../src/message/plural-forms.ts';
import { gettextPluralForms } from '../../src/message/plural-formulas.ts';
import { pluralRules } from '../../src/message/plurals.ts';
import { SourceMessage } from '../../src/message/source-message.ts';
import { DIALECTS } from '../../src/message/syntaxes/dialects.ts';
import { syntaxById } from '../../src/message/syntaxes/index.ts';

const RUNS = { seed: 20270102, numRuns: 300 };
const TWO_PLURALS =
  '{a, plural, offset:1 =0 {none} one {# x} other {# xs}} and {b, selectordinal, one {#st} other {#th {c, select, f {<i>s</i>} other {t}}}}.';

// The syntax, a text with all that it has, and the special characters that it can escape.
const SYNTAXES = [
  ['android', '%1$s is %2$d%% <a href="%3$s">x</a>', '%'],
  ['apple', '%@ is %lld%% of %#@v@', '%'],
  ['apple-catalog', '%arg and %#@v@ at 5%%', '%'],
  ['i18next', '{{a}} <0>x</0> $t(b) y', '%'],
  ['flutter', '{a, plural, =1{x} other{{a} xs}} and {b, select, f{s} other{t {c}}}.', '%#'],
  ['flutter-escaping', "{a, plural, one{x} other{{a} xs}} '{' {b, select, f{s} other{t}}.", '{}#'],
  ['icu', TWO_PLURALS, '{}#<'],
  ['gettext:icu', TWO_PLURALS, '{}#<'],
  [
    'xliff:angular',
    '<x id="START_LINK"/>x<x id="CLOSE_LINK"/> {VAR_PLURAL, plural, =0 {no} other {<x id="N"/> xs}} {VAR_SELECT, select, f {s} other {t}}',
    '#%',
  ],
  ['java', "{0,choice,0#no|1#one {1}|1<{0,number} xs} and {2,choice,0#a|1#b} {3,date,short} '{'9} x", '{}|#'],
  [
    'fluent',
    '{ $a ->\n [0] no\n [one] x\n *[other] { $a } xs\n} and { PLATFORM() ->\n [mac] { -t }\n *[other] t\n} { "{" }',
    '{}[*."\n',
  ],
  ['vue', "{a} x {'{'} @:b.c y {0}", '{}@|:'],
  ['gettext-flag:python+python-brace', '%(a)s x %% {b:.2f} {{', '%{}'],
  ['chrome', '$A$ x $1 $$5', '|5'],
  ...Object.entries(DIALECTS).map(([id, { example, stray }]) => [
    id,
    `x ${example} y`,
    stray ? (id.match(/brace|rust|csharp/) ? '{}' : '%') : '',
  ]),
];

/** A pattern without what only says how it was spelled. */
const meaning = (pattern) =>
  joinText(pattern).map((part) => {
    if (typeof part === 'string') return part;
    const { type, name, format, offset, ordinal, cases } = part;
    return {
      type,
      name,
      format,
      offset,
      ordinal,
      cases: cases && Array.from(cases, ([label, inner]) => [label, meaning(inner)]),
    };
  });

const reworded = (pattern, next) =>
  pattern.map((part) =>
    typeof part === 'string' ? next() : isSelector(part) ? withCases(part, (inner) => reworded(inner, next)) : part,
  );

const withCases = (selector, change) => ({
  ...selector,
  cases: new Map(Array.from(selector.cases, ([name, inner]) => [name, change(inner)])),
});

/** One selector around everything, each case a whole sentence. */
function hoisted(pattern) {
  const index = pattern.findIndex(isSelector);
  return index < 0 ? pattern : [withCases(pattern[index], (inner) => hoisted(pattern.toSpliced(index, 1, ...inner)))];
}

describe.each(SYNTAXES)('%s', (id, sample, special) => {
  const syntax = syntaxById(id);
  const pattern = syntax.parse(sample);
  const again = (parts) => meaning(syntax.parse(printPattern(parts, syntax)));

  test('printing what was parsed means the same', () => {
    expect(JSON.stringify(meaning(pattern))).toContain('placeholder');
    expect(again(pattern)).toEqual(meaning(pattern));
  });

  test('so it does with any other text, and with the selectors on the outside', async () => {
    // A word that touches a placeholder would lengthen the name of some.
    const text = fc
      .array(fc.constantFrom(...Array.from(`${special}' é\\`), 'word'), { maxLength: 6 })
      .map((parts) => (special.length > 1 ? `${parts.join('')}é` : ` ${parts.join('')} `));
    await fc.assert(
      fc.property(fc.array(text, { minLength: 1, maxLength: 9 }), fc.boolean(), (texts, hoists) => {
        let used = 0;
        const changed = reworded(hoists ? hoisted(pattern) : pattern, () => texts[used++ % texts.length]);
        expect(again(changed)).toEqual(meaning(changed));
      }),
      RUNS,
    );
  });
});

test.each([
  ['android', '%s of %d', '%2$d of %1$s'],
  ['gettext-flag:c', '%s of %5.1f', '%2$5.1f of %1$s'],
  ['python-brace', '{} of {:d}', '{1:d} of {0}'],
  ['go', '%v of %3d', '%3[2]d of %[1]v'],
])('%s numbers placeholders that have changed places', (id, text, expected) => {
  const syntax = syntaxById(id);
  expect(printPattern(syntax.parse(text).toReversed(), syntax)).toBe(expected);
});

test('one form of an ICU plural prints its count and a literal # apart', () => {
  const source = new SourceMessage({ other: '# of {b}' }, { countName: 'a' }, syntaxById('icu'));
  const [count] = source.pattern[0].cases.get('other').filter(isPlaceholder);
  expect(source.countPlaceholder(source.selectors[0])).toBe(count);
  expect(printPattern([count, ' is #1'], source.syntax)).toBe("# is '#'1");
});

const CRATES = { one: 'One crate', other: '%d crates' };

// The syntax, the source, the translation into German, and its errors.
test.each([
  ['gettext-flag:c', CRATES, { one: 'Eine Kiste', other: '%d Kisten' }, []],
  ['gettext-flag:python', CRATES, { one: 'Eine Kiste', other: '%d Kisten' }, ['placeholder_missing']],
  ['gettext-flag:python', { one: 'One', other: '%(n)d' }, { one: 'Eine', other: '%(n)d' }, []],
  ['gettext-flag:python', '%(a)s', '%(b)s', ['placeholder_missing', 'placeholder_unknown']],
  ['gettext-flag:c', '%ld', '%d', ['placeholder_type']],
  ['gettext-flag:c', '%s %d', '%2$d %s', ['placeholder_syntax']],
  ['gettext-flag:c', '100%% sure', '100 % sicher', ['placeholder_syntax']],
  ['gettext:plain', 'Done\n', 'Fertig', ['outer_newline']],
  ['gettext-flag:php', "%1$'010d", '%d', []],
  ['gettext-flag:ruby', '%{a} %<b>d', '%<b>d', ['placeholder_missing']],
  ['csharp', '{0:N2} {{', '{{ {0:N2}', []],
  ['csharp', '{0}', '{0} }', ['placeholder_syntax']],
  ['csharp', '{0}', '{1}', ['placeholder_missing', 'placeholder_unknown']],
  ['qt', '%1 of %2', '%2 von %L1', []],
  ['qt', 'Help', 'Hilfe %E6%AD%8F', []],
  ['rails', '%{a}', '%{a} 5 %', []],
  ['rails', '%{a}', '%%{a}', ['placeholder_missing']],
  ['chrome', '$NAME$', '$name$', []],
  ['chrome', 'Five dollars', 'US$5', ['placeholder_unknown']],
  ['laravel', 'Hi :name', ':Name, hallo', []],
  ['percent', 'Hi %name%', 'Hallo %nom%', ['placeholder_missing', 'placeholder_unknown']],
  ['java', '{0}', "l''{0}", ['needless_escape']],
  ['java', '{0,number}', '{0,Zahl}', ['icu_syntax']],
  ['java', '{0,choice,1#one|1<{0} xs}', '{0,choice,0#nichts|1#eins|2#{0} x}', []],
  ['icu', '<b>{a}</b>', '<b>{a}</b> <i>x</i>', ['markup_unknown']],
  ['icu', '{n, plural, =1 {a} other {# b}}.', '{n, plural, =1 {c} other {{n} d}}.', []],
  ['icu', '{n, plural, offset:1 other {# x}}.', '{n, plural, one {#} other {#}}.', ['icu_structure']],
  ['vue', '{a}', '{a} {', ['icu_syntax']],
  ['fluent', '{ $a } { -brand }', '{ -brand(case: "x") } {$a}', []],
  ['fluent', '{ $a }', '{ $a ->\n [one] { $a } x\n [other] y\n}', ['icu_syntax']],
  ['fluent', 'Gone', '{ -brand.gender ->\n [f] weg\n *[m] fort\n}', []],
  [
    'xliff:angular',
    '<x id="START_LINK"/>a<x id="CLOSE_LINK"/>',
    '<x id="CLOSE_LINK"/>b<x id="START_LINK"/>',
    ['markup_unbalanced'],
  ],
])('%s: %j as %j', (id, source, translation, expected) => {
  const problems = checkTranslation(new SourceMessage(source, {}, syntaxById(id)), translation, {
    lang: 'de',
    doNotTranslate: [],
    isNew: true,
  });
  expect(problems.filter(isError).map(({ code }) => code)).toEqual(expected);
});

test("a new PO file's formula sorts whole numbers as CLDR does, in every language", () => {
  const wrong = knownLanguages().filter(
    (lang) =>
      JSON.stringify(statedRules(gettextPluralForms(lang), lang).counts) !== JSON.stringify(pluralRules(lang).counts),
  );
  expect(wrong).toEqual([]);
});
