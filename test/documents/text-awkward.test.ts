// Whatever a translation holds, another parser finds just that text, in the same structure.
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { sorted, squeezed, translateAwkwardly, withoutTokens, wordsIn } from '../support/awkward.ts';
import { findAll, readAss, readCues, readHtml, readMarkdown, readXml, textOf } from '../support/text-judges.ts';

const each =
  (make, gap = '\n') =>
  (labels) =>
    labels.map(make).join(gap);

describe.each([
  ['page.html', readHtml],
  ['page.xhtml', readXml],
  ['data.xml', readXml],
])('%s', (name, read) => {
  test('keeps its elements', async () => {
    const paragraph = (label) =>
      `<p>${label} <b>bold</b> <a href="a">one</a> <img src="i"/> <a href="b">two</a> end</p>`;
    const { text, translations } = await translateAwkwardly(name, {
      tokens: ['g1', 'g2', 'x3', 'g4'],
      file: (labels) => `<html><body>${each(paragraph)(labels)}</body></html>`,
    });
    const paragraphs = findAll(read(text), 'p');
    expect(paragraphs.map((tree) => sorted(textOf(tree)))).toEqual(
      translations.map((one) => sorted(withoutTokens(one))),
    );
    for (const tree of paragraphs) {
      expect(['b', 'a', 'img'].map((element) => findAll(tree, element).length)).toEqual([1, 2, 1]);
      expect(findAll(tree, 'a').flatMap((link) => findAll(link, 'a'))).toHaveLength(2);
    }
  });

  test('keeps its attributes', async () => {
    const image = (label, index) => (index % 2 ? `<img alt="See ${label}"/>` : `<img alt='See ${label}'/>`);
    const { text, translations } = await translateAwkwardly(name, {
      file: (labels) => `<div>${each(image)(labels)}</div>`,
    });
    expect(findAll(read(text), 'alt').map((tree) => squeezed(textOf(tree)))).toEqual(translations.map(squeezed));
  });
});

describe.each(['page.md', 'page.mdx'])('%s', (name) => {
  const read = (text) => readMarkdown(text, name.endsWith('x'));
  const inline = (label) => `${label} **bold** _slanted_ [link](/to) \`code\` ~~gone~~ end`;
  const isTag = (tree, tag) => tree.fixed.includes(tag);

  test.each([
    ['paragraph', (label) => `${inline(label)}\n`],
    ['paragraph', (label) => `> - ${inline(label)}\n`],
    ['heading', (label) => `## ${inline(label)}\n`],
    ['heading', (label) => `${inline(label)}\n===\n`],
    ['tableCell', (label) => `| ${inline(label)} |\n|---|\n`],
  ])('keeps a %s and its marks', async (block, make) => {
    const { text, translations } = await translateAwkwardly(name, {
      tokens: ['g1', 'g2', 'g3', 'x4', 'g5'],
      file: each(make),
    });
    const root = read(text);
    expect(root.children).toHaveLength(translations.length);
    root.children.forEach((child, index) => {
      const translation = translations[index];
      const [tree = child] = findAll(child, block);
      expect(squeezed(textOf(tree)), translation).toBe(squeezed(withoutTokens(translation)));
      expect(
        findAll(tree, 'link').filter((link) => isTag(link, '/to')),
        translation,
      ).toHaveLength(1);
      expect(findAll(tree, 'inlineCode'), translation).toHaveLength(1);
      if (JSON.stringify(tree).match(/"html"|mdxJsx/)) return;
      for (const [token, type] of Object.entries({ g1: 'strong', g2: 'emphasis', g5: 'delete' }))
        expect(
          squeezed(
            findAll(tree, type)
              .map((mark) => textOf(mark))
              .join(''),
          ),
          translation,
        ).toBe(squeezed(wordsIn(translation, token)));
    });
  });

  test('keeps line breaks, addresses and references', async () => {
    const make = (label) => `> ${label} one\\\n> https://example.com/a_b [ref] and \`a\` or \`b\` end\n`;
    const { text, translations } = await translateAwkwardly(name, {
      tokens: ['x1', 'x2', 'g3', 'x4', 'x5'],
      file: (labels) => `${each(make)(labels)}\n[ref]: /target\n`,
    });
    const quotes = findAll(read(text), 'blockquote');
    expect(quotes).toHaveLength(translations.length);
    quotes.forEach((quote, index) => {
      const translation = translations[index];
      expect(
        quote.children.map((child) => child.name),
        translation,
      ).toEqual(['paragraph']);
      expect(squeezed(textOf(quote)).replace('https://example.com/a_b', ''), translation).toBe(
        squeezed(withoutTokens(translation)),
      );
      expect(
        findAll(quote, 'linkReference').map(({ fixed }) => fixed),
        translation,
      ).toEqual([['ref']]);
      expect(
        findAll(quote, 'inlineCode')
          .flatMap(({ fixed }) => fixed)
          .sort((a, b) => a.localeCompare(b)),
        translation,
      ).toEqual(['a', 'b']);
    });
  });

  test('keeps its front matter', async () => {
    const styles = ['See %', '"See %"', "'See %'", '|-\n      See %', '>-\n      See %', '[See %]'];
    const make = (label, index) => `  - title: ${styles[index % styles.length].replace('%', label)}`;
    const { text, translations } = await translateAwkwardly(name, {
      file: (labels) => `---\nitems:\n${each(make)(labels)}\n---\n`,
    });
    const { items } = parseYaml(text.slice(4, -4));
    expect(items.map(({ title }) => squeezed(String(title)))).toEqual(translations.map(squeezed));
  });
});

test.each([
  ['table.csv', ','],
  ['table.csv', ';'],
  ['table.tsv', '\t'],
])('%s with %j keeps its cells, and none becomes a formula', async (name, delimiter) => {
  const { text, translations } = await translateAwkwardly(name, {
    file: each((label, index) => [index, `See ${label}`, 7].join(delimiter)),
  });
  const { data } = Papa.parse(text, { delimiter, newline: '\n' });
  expect(data.map((row) => [row[0], row[2], row.length])).toEqual(translations.map((_, index) => [`${index}`, '7', 3]));
  expect(data.filter((row) => /^\s*[-=+@]/.test(row[1]))).toEqual([]);
  expect(data.map((row) => squeezed(row[1]))).toEqual(
    translations.map((one) => squeezed(one).replace(/^[-=+@]/, "'$&")),
  );
});

test('JSON keeps its values', async () => {
  const { text, translations } = await translateAwkwardly('data.json', {
    file: (labels) => JSON.stringify(labels.map((label) => `See ${label}`)),
  });
  expect(JSON.parse(text).map(squeezed)).toEqual(translations.map(squeezed));
});

test('CDATA stays character data', async () => {
  const { text, translations } = await translateAwkwardly('data.xml', {
    file: (labels) => `<all>${each((label) => `<one><![CDATA[See ${label}]]></one>`)(labels)}</all>`,
  });
  expect(findAll(readXml(text), 'one').map((tree) => squeezed(textOf(tree)))).toEqual(translations.map(squeezed));
});

test.each([
  ['film.srt', '', '00:00:01,000 --> 00:00:02,000'],
  ['film.vtt', 'WEBVTT\n\n', '00:01.000 --> 00:02.000'],
])('%s keeps its cues', async (name, head, timing) => {
  const cue = (label, index) => `${index + 1}\n${timing}\n${label} is <i>here</i>\nand there\n`;
  const { text, translations } = await translateAwkwardly(name, {
    tokens: ['g1'],
    file: (labels) => head + each(cue)(labels),
  });
  expect(findAll(readCues(text), 'cue').map(({ fixed }) => fixed[0])).toEqual(
    translations.map((_, index) => `${index + 1}\n${timing}`),
  );
  expect(findAll(readCues(text), 'block')).toHaveLength(head ? 1 : 0);
  expect([/-->/g, /<i>/g, /<\/i>/g].map((code) => text.match(code).length)).toEqual(Array(3).fill(translations.length));
});

test('ASS keeps its events and overrides', async () => {
  const head = 'Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,';
  const event = (label) => `${head}{\\an8}${label} is {\\i1}here{\\i0} now`;
  const { text, translations } = await translateAwkwardly('film.ass', {
    tokens: ['g1'],
    file: (labels) => `[Events]\n${each(event)(labels)}`,
  });
  expect(
    readAss(text)
      .children.slice(1)
      .map(({ fixed }) => fixed),
  ).toEqual(translations.map(() => [head, '{\\an8}', '{\\i1}', '{\\i0}']));
  expect(text).not.toContain('\\N');
});
