import { expect, test } from 'vitest';
import { translateDocument } from '../support/documents.ts';

const srt = (...cues) =>
  cues.map((text, index) => `${index + 1}\n00:00:0${index},000 --> 00:00:0${index},900\n${text}\n`).join('\n');
const answering = (answers, targetLang = 'de') => ({ targetLang, translate: (source) => answers[source] });

test('a sentence over two cues stays two cues', async () => {
  const answers = {
    'If it rains tonight,': 'Wenn es heute regnet,',
    'we stay in.': 'bleiben wir hier.',
    'Agreed.': 'Gut.',
  };
  const { text } = await translateDocument('film.srt', srt(...Object.keys(answers)), answering(answers));
  expect(text).toBe(srt(...Object.values(answers)));
});

test('lines are broken anew, and each speaker keeps a dash', async () => {
  const source = srt(
    '<i>If it rains tonight,\nwe stay in.</i>',
    'Well, I would\nrather not.',
    '<i>- Coming?\n- Not <b>today</b>.</i>',
    'Wait here.',
  );
  const answers = {
    'If it rains tonight, we stay in.': 'Wenn es heute Abend wirklich regnet, bleiben wir zu Hause.',
    'Well, I would rather not.': 'Lieber nicht.',
    'Coming?': 'Kommst du?',
    'Not <g1>today</g1>.': '<g1>Heute</g1> nicht.',
    'Wait here.': 'Warten Sie bitte hier auf mich, bis ich wieder da bin.',
  };
  expect((await translateDocument('film.srt', source, answering(answers))).text).toBe(
    srt(
      '<i>Wenn es heute Abend wirklich regnet,\nbleiben wir zu Hause.</i>',
      'Lieber nicht.',
      '<i>- Kommst du?\n- <b>Heute</b> nicht.</i>',
      'Warten Sie bitte hier auf mich,\nbis ich wieder da bin.',
    ),
  );
});

test('Japanese is broken between words', async () => {
  const { text } = await translateDocument('film.srt', srt('If it rains,\nwe stay in.'), {
    targetLang: 'ja',
    translate: () => 'もし今夜雨が降ったら、私たちは家にいることにします。',
  });
  expect(text).toBe(srt('もし今夜雨が降ったら、\n私たちは家にいることにします。'));
});

test('right-to-left lines are marked, and lose their marks on the way back', async () => {
  const arabic = await translateDocument(
    'film.srt',
    srt('- Yes.\n- No', 'Fine'),
    answering({ 'Yes.': 'نعم.', No: 'لا', Fine: 'حسن' }, 'ar'),
  );
  expect(arabic.text).toBe(srt('\u202b- نعم.\u202c\n\u202b- لا\u202c', 'حسن'));
  const back = await translateDocument('film.srt', arabic.text, answering({ 'نعم.': 'Ja.', لا: 'Nein', حسن: 'Gut' }));
  expect(back.text).toBe(srt('- Ja.\n- Nein', 'Gut'));
});

test('an SRT file with missing and extra blank lines keeps its numbers', async () => {
  const expected =
    '\n1\n00:00:01.000-->00:00:02.000 X1:40\n{\\an8}ǂOne\n2\n00:00:03,000 --> 00:00:04,000\n\nǂTwo\n\n\n3\n00:00:05,000 --> 00:00:06,000\n\n4\n00:00:07,000 --> 00:00:08,000\n1984';
  expect((await translateDocument('film.srt', expected.replaceAll('ǂ', ''))).text).toBe(expected);
});

test('WebVTT keeps its settings, voices, notes and styles', async () => {
  const expected = `WEBVTT Some title
Language: de

STYLE
::cue { color: red }

NOTE Some words

first cue
00:02.000 --> 00:04.000 line:12% align:end
<v Guide>ǂMind ǂthe ǂstep

00:05.000 --> 00:07.000
<v.loud Ann>ǂSalt &amp; <c.red>ǂpepper</c></v> <v Bo>ǂYes <00:06.000>ǂplease
`;
  const { text, sources } = await translateDocument('film.vtt', expected.replaceAll('ǂ', '').replace(': de', ': en'));
  expect(sources).toEqual(['Mind the step', 'Salt & <g1>pepper</g1>', 'Yes <x1/>please']);
  expect(text).toBe(expected);
});

test('times within a cue stay in order', async () => {
  const cue = (text) => `WEBVTT\n\n00:01.000 --> 00:04.000\n${text}\n`;
  const { text } = await translateDocument('film.vtt', cue('One <00:02.000>two <00:03.000>three'), {
    translate: () => 'Eins <x2/>drei <x1/>zwei',
  });
  expect(text).toBe(cue('Eins <00:02.000>drei <00:03.000>zwei'));
});

test('ASS keeps its overrides, styles, comments and drawings', async () => {
  const expected = String.raw`[Script Info]
Title: Some title

[V4+ Styles]
Style: Main Style,Arial,20

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.00,Main Style,Guide,0,0,0,,{\an8}ǂLeft, ǂthen ǂright
Comment: 0,0:00:01.00,0:00:02.00,Main Style,,0,0,0,,Some words
Dialogue: 0,0:00:03.00,0:00:04.00,Main Style,,0,0,0,,ǂGo {\i1}ǂnow{\i0}.\N{\fs9}ǂSmall\hǂprint{a note}
Dialogue: 0,0:00:05.00,0:00:06.00,Main Style,,0,0,0,,{\pos(1,2)\p1}m 0 0 l 9 9{\p0}
`;
  const { text, sources } = await translateDocument('film.ass', expected.replaceAll('ǂ', ''));
  expect(sources).toEqual(['Left, then right', 'Go <g1>now</g1>.', 'Small\xa0print']);
  expect(text).toBe(expected);
});

test('a right-to-left ASS line is ordered across its overrides', async () => {
  const script = (...lines) =>
    `[Events]\n${lines.map((line) => `Dialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,${line}\n`).join('')}`;
  const answers = { 'Go <g1>now</g1>': 'اذهب <g1>الآن</g1>', Wait: 'انتظر' };
  const { text } = await translateDocument(
    'film.ass',
    script('Go {\\i1}now{\\i0}', '{\\an8}Wait'),
    answering(answers, 'ar'),
  );
  expect(text).toBe(script('اذهب {\\i1}الآن{\\i0}{\\fe-1}', '{\\an8}انتظر'));
});
