// Text documents, generated and from WORDFERRY_CORPUS, before and after in the eyes of other readers.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { makeEpub, TEXT_SAMPLES } from '../../bench/text-samples.ts';
import { sorted, translateAwkwardly, withoutTokens } from '../support/awkward.ts';
import { CORPUS, corpusDocuments } from '../support/corpus.ts';
import { markWords, translateDocument } from '../support/documents.ts';
import { scratchFolder } from '../support/folder.ts';
import { RST_SOURCE, RST_TABLES } from '../support/rst-sample.ts';
import * as judges from '../support/text-judges.ts';

const { findAll, outline, readRst, textOf, unmarked } = judges;

/** Of a package document, only the title and the like are prose; its other elements must stay as they are. */
function readEpub(bytes) {
  const entry = ([name, content]) => {
    if (!/\.(xhtml|ncx|opf)$/.test(name))
      return { name, fixed: [Buffer.from(content).toString('base64')], children: [] };
    const tree = judges.readXml(strFromU8(content));
    if (!name.endsWith('.opf')) return tree;
    const prose = ['title', 'subject'].flatMap((field) => findAll(tree, field));
    return { name, fixed: [outline(tree)], children: prose };
  };
  return { name: 'book', fixed: [], children: Object.entries(unzipSync(bytes)).map(entry) };
}

const ofText = (read) => (bytes) => read(new TextDecoder().decode(bytes));
const READERS = {
  '.txt': ofText(judges.readPlain),
  '.html': ofText(judges.readHtml),
  '.xhtml': ofText(judges.readXml),
  '.xml': ofText(judges.readXml),
  '.epub': readEpub,
  '.md': ofText((text) => judges.readMarkdown(text)),
  '.mdx': ofText((text) => judges.readMarkdown(text, true)),
  '.rst': ofText((text) => readRst([text])[0]),
  '.csv': ofText(judges.readCsv),
  '.tsv': ofText(judges.readCsv),
  '.json': ofText(judges.readJson),
  '.srt': ofText(judges.readCues),
  '.vtt': ofText(judges.readCues),
  '.ass': ofText(judges.readAss),
};

const corpus = corpusDocuments.filter(([file]) => extname(file) in READERS);
const files = [
  ...Object.entries(TEXT_SAMPLES).map(([name, make]) => [name, () => Buffer.from(make(0.2))]),
  ['features.rst', () => Buffer.from(`${RST_SOURCE.replace(/^:Author.*\n/m, '')}\n${RST_TABLES}`)],
  ...corpus,
];

test.runIf(CORPUS)('the corpus has text documents', () => {
  expect(corpus.length).toBeGreaterThan(0);
});

test.each(files)('%s has its prose translated, and nothing else changed', async (name, load) => {
  const read = READERS[extname(name)];
  const source = load();
  const output = read((await translateDocument(basename(name), source)).bytes);
  expect(outline(output)).toBe(outline(read(source)));
  const { share, missed } = unmarked(output);
  expect(share, missed.join(' ')).toBeLessThanOrEqual(0.01);
});

describe('epubcheck', () => {
  async function findings(bytes) {
    const path = join(scratchFolder(), 'book.epub');
    writeFileSync(path, bytes);
    const options = ['-XX:TieredStopAtLevel=1', '-jar', '/usr/bin/epubcheck', path, '--json', `${path}.json`];
    await new Promise((resolve) => execFile('java', options, resolve));
    return JSON.parse(readFileSync(`${path}.json`, 'utf8')).messages.map(({ ID, message }) => `${ID} ${message}`);
  }

  const books = [2, 3].map((version) => [
    `version ${version}`,
    () => makeEpub(['<p>A <em>short</em> page</p><pre>run()</pre>'], version),
  ]);
  test.each([...books, ...corpus.filter(([name]) => name.endsWith('.epub'))])(
    'finds nothing new in %s, in Arabic',
    async (_, load) => {
      const source = Buffer.from(load());
      const { bytes } = await translateDocument('book.epub', source, { targetLang: 'ar' });
      const after = await findings(bytes);
      const before = after.length > 0 ? await findings(source) : [];
      expect(after.filter((finding) => !before.includes(finding))).toEqual([]);
    },
  );
});

describe('docutils', () => {
  const inline = (label) => `${label} **bold** \`link <https://example.com/>\`__ \`\`code\`\` *slanted* end`;
  const rule = `+${'-'.repeat(90)}+`;

  test.each([
    ['paragraph', (label) => `.. container::\n\n   ${inline(label)}\n`],
    ['paragraph', (label) => `.. note:: ${inline(label)}\n`],
    ['paragraph', (label) => `.. container::\n\n   - ${inline(label)}::\n\n       literal\n`],
    ['title', (label) => `${inline(label)}\n${'='.repeat(90)}\n`],
    ['entry', (label) => `${rule}\n| ${inline(label).padEnd(88)} |\n${rule}\n`],
  ])('reads any translation as the text of its %s (%#)', async (block, make) => {
    const { text, translations } = await translateAwkwardly('page.rst', {
      tokens: ['g1', 'g2', 'x3', 'g4'],
      file: (labels) => labels.map(make).join('\n'),
    });
    const [root] = readRst([text]);
    expect(root.children).toHaveLength(translations.length);
    root.children.forEach((child, index) => {
      const translation = translations[index];
      const [tree = child] = findAll(child, block);
      const link = findAll(tree, 'reference').find(({ fixed }) => fixed[0] === 'https://example.com/');
      // A link that has lost its words keeps those that it had.
      const kept = textOf(link) === 'link' ? 'link' : '';
      expect([...findAll(child, 'problem'), ...findAll(child, 'problematic')], translation).toEqual([]);
      expect(sorted(textOf(tree)), translation).toBe(sorted(withoutTokens(translation) + kept));
      expect(
        findAll(tree, 'literal').map(({ fixed }) => fixed),
        translation,
      ).toEqual([['code']]);
      expect(findAll(child, 'literal_block'), translation).toHaveLength(make('').includes('literal') ? 1 : 0);
    });
  });

  test.each(['日本語', 'हिन्दी', 'مَرْحَبًا'])('reads tables of %s', async (word) => {
    const source = RST_TABLES.slice(word === '日本語' ? 0 : RST_TABLES.lastIndexOf('\n\n'));
    const { text } = await translateDocument('page.rst', source, {
      translate: (each) => markWords(each).replaceAll('ǂ', word),
    });
    const [before, after] = readRst([source, text]).map(outline);
    expect(after.replaceAll(word, '')).toBe(before);
  });
});
