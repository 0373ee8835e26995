import { expect, test } from 'vitest';
import { checkTranslation } from '../src/checks/index.ts';
import { SourceMessage } from '../src/message/source-message.ts';
import { syntaxById } from '../src/message/syntaxes/index.ts';

const CRATES = { one: 'One crate', other: '%d crates' };
const RUSSIAN = { one: '%d ящик', few: '%d ящика', many: '%d ящиков', other: '%d ящика' };
const INVITE = '{host, select, female{She has {n, plural, =1{a guest} other{{n} guests}}} other{They have {n}}}';

// The syntax, the language, the source, the translation, and its errors as a new text.
test.each([
  ['android', 'de', CRATES, { one: 'Eine Kiste', other: '%d Kisten' }, []],
  ['android', 'ru', CRATES, RUSSIAN, []],
  ['android', 'ru', CRATES, { ...RUSSIAN, one: 'Один ящик' }, ['placeholder_missing']],
  ['android', 'pl', CRATES, '%d półka | półki | półek', ['plural_missing']],
  ['android', 'ja', CRATES, { one: '1箱', other: '%d箱' }, ['plural_unexpected']],
  ['android', 'ar', CRATES, { ...RUSSIAN, zero: 'لا', one: 'واحد', two: 'اثنان' }, []],
  [
    'android',
    'de',
    { one: '%2$s has one', other: '%2$s has %1$d' },
    { one: 'Eine', other: '%2$s hat %1$d' },
    ['placeholder_missing'],
  ],
  ['android', 'de', 'Text', { one: 'a', other: 'b' }, ['plural_unexpected']],
  ['android', 'de', '%s of %d', '%2$d: %1$s', []],
  ['android', 'de', '%1$s', '%1$d', ['placeholder_type']],
  ['android', 'de', '%d%% done', '%d % fertig', ['placeholder_syntax']],
  ['android', 'de', '100% sure', '100 % sicher', []],
  ['apple', 'de', '100% sure', '100%ig sicher', []],
  ['android', 'de', 'Sure', 'Sicher %s', ['placeholder_unknown']],
  ['android', 'de', '<unknown>', '<unbekannt>', []],
  [
    'android',
    'de',
    '<a href="%1$s">Terms</a>',
    '<a href="https://example.com">AGB</a>',
    ['placeholder_missing', 'markup_changed'],
  ],
  ['android', 'de', '<a href="/x" title="Help">Terms</a>', '<a href="/x" title="Hilfe">AGB</a>', []],
  ['android', 'de', '<a href="/x">Terms</a>', 'AGB', ['markup_missing']],
  ['android', 'de', '<b><i>x</i></b>', '<b><i>y</b></i>', ['markup_unbalanced']],
  ['android', 'de', 'Text', 'Text<script>x</script>', ['markup_unknown']],
  ['android', 'de', 'Text', 'Text \ud83c', ['bad_character']],
  ['i18next', 'de', '<0>Go</0> <1/>', '<1/> <0>Los</0>', []],
  ['i18next', 'de', 'Hi {{name}}', 'Hi {{name}', ['placeholder_missing']],
  ['i18next', 'de', '{{name}}', '{{- name}}', ['placeholder_type']],
  ['flutter', 'de', INVITE, INVITE, []],
  ['flutter', 'de', INVITE, INVITE.replace('female', 'weiblich'), ['icu_structure', 'icu_structure']],
  ['flutter', 'de', INVITE, INVITE.replace('plural', 'Mehrzahl'), ['icu_syntax']],
  ['flutter', 'de', INVITE, INVITE.slice(0, -1), ['icu_syntax']],
  ['flutter', 'de', INVITE, 'Sie haben {n}', ['icu_structure', 'plural_missing']],
  ['flutter', 'ru', INVITE, INVITE, ['placeholder_missing', 'plural_missing']],
  ['flutter', 'de', '{n, plural, other{{n} x}} y', '{n, plural, one{x} other{# x}} y', ['placeholder_missing']],
  ['flutter', 'de', 'A { and {name}', 'Eine { und {name}', []],
  ['flutter', 'de', 'Text', '{'.concat('a,select,other{{'.repeat(100)), ['icu_syntax']],
])('%s into %s: %j as %j', (syntax, lang, source, translation, expected) => {
  const problems = checkTranslation(new SourceMessage(source, {}, syntaxById(syntax)), translation, {
    lang,
    doNotTranslate: [],
    isNew: true,
  });
  expect(problems.filter(({ severity }) => severity === 'error').map(({ code }) => code)).toEqual(expected);
});

const codesOf = (source, translation, rules, doNotTranslate = []) =>
  checkTranslation(new SourceMessage(source, rules, syntaxById('i18next')), translation, {
    lang: 'fi',
    doNotTranslate,
    isNew: true,
  }).map(({ code }) => code);

test('a protected term is a whole word in the source, and may take an ending', () => {
  expect(codesOf('Google it', 'Etsi', {}, ['Go'])).toEqual([]);
  expect(codesOf('In Sprout', 'Sproutissa', {}, ['Sprout'])).toEqual([]);
  expect(codesOf('In Sprout', 'sproutissa', {}, ['Sprout'])).toEqual(['do_not_translate']);
});

test('length counts what a reader sees', () => {
  expect(codesOf('<b>Hi</b>', '<b>👩‍🌾é</b>', { maxLength: 2 })).toEqual([]);
  expect(codesOf('Hi', 'Hei', { maxLength: 2 })).toEqual(['max_length']);
});

// The source, a shipped translation, and whether that makes it invalid.
test.each([
  ['<html><head/><body><p>Go</p></body></html>', 'Los', false],
  ['<p>A</p><p>B</p>', 'A</p><p>B</p>', false],
  ['<p>A <code>b</code></p>', '<p>A <code>b<code></p>', true],
  ['<a href="/x">Terms</a>', 'AGB', true],
  [{ one: 'Season', other: 'Seasons' }, { one: 'Сезон', other: 'Сезоны' }, false],
  [{ one: '%d season', other: '%d seasons' }, { one: '%d сезон', other: '%d сезоны' }, true],
])('shipped: %j as %j', (source, translation, isInvalid) => {
  const settings = { lang: 'ru', doNotTranslate: [], isNew: false, errorsOnly: true };
  const problems = checkTranslation(new SourceMessage(source, {}, syntaxById('android')), translation, settings);
  expect(problems.length).toBeGreaterThan(0);
  expect(problems.some(({ severity }) => severity === 'error')).toBe(isInvalid);
});
