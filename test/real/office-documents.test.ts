// LibreOffice reads each source and its translation, and saves both as flat ODF, where they can be compared.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { SaxesParser } from 'saxes';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { OFFICE_SAMPLES } from '../../bench/office-samples.ts';
import { corpusDocuments } from '../support/corpus.ts';
import { translateDocument } from '../support/documents.ts';
import { MARKED_UP, rearranged } from '../support/office-marked-up.ts';
import { inArabicLetters } from '../support/office-translations.ts';

const samples = Object.entries(OFFICE_SAMPLES).map(([name, make]) => [name, () => make(0.1)]);
const FLAT = { fodt: /\.(docx|odt|rtf)$/, fods: /\.(xlsx|ods)$/, fodp: /\.(pptx|odp)$/ };

const folder = mkdtempSync(join(tmpdir(), 'wordferry-office-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** One call for all files, since LibreOffice is slow to start. It writes nothing for a file that it cannot open. */
async function flatten(files, flat) {
  const inputs = join(folder, flat);
  mkdirSync(inputs);
  const paths = files.map(([name, bytes], index) => {
    const path = join(inputs, `${index}${extname(name)}`);
    writeFileSync(path, bytes);
    return path;
  });
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile')).href}`;
  await promisify(execFile)('soffice', [profile, '--headless', '--convert-to', flat, '--outdir', inputs, ...paths]);
  return new Map(
    files.map(([name], index) => [name, () => read(readFileSync(join(inputs, `${index}.${flat}`), 'utf8'))]),
  );
}

/** Not prose: what LibreOffice works out, its own prompts, and names of people. */
const NOT_PROSE =
  /^(office:(meta|binary-data|settings)|dc:|meta:|text:(date|time|page-number|sheet-name|sender-initials|note-citation)|svg:desc|math)/;
/** What LibreOffice calls a chart's unnamed series, and the parts of a pivot table. */
const OWN_LABEL = /^(Column [A-Z]+|Data|Total Result)$/;
const COUNTED =
  /^(table:table(-row)?|draw:(frame|image|page|custom-shape|object)|text:(a|h|list-item|note|tab|line-break|page-number|change|bookmark-start)|office:annotation)$/;

/** Each paragraph's text, and all that must not change: the structure, the links, the numbers and the formulas. */
function read(xml) {
  const [paragraphs, structure, open, skipped] = [
    [] as { text: string }[],
    [] as string[],
    [] as { text: string }[],
    [] as boolean[],
  ];
  const parser = new SaxesParser();
  let isMaster = false;
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'office:master-styles' || name === 'office:body') isMaster = name !== 'office:body';
    const isPrompt = isMaster && (attributes['presentation:class'] || attributes['style:display'] === 'false');
    skipped.push(skipped.at(-1) || NOT_PROSE.test(name) || !!isPrompt || 'table:formula' in attributes);
    if (name === 'text:p' || name === 'text:h') open.push(paragraphs[paragraphs.push({ text: '' }) - 1]);
    if (open.length > 0 && /^text:(s|tab|line-break)$/.test(name))
      open.at(-1).text += ' '.repeat(Number(attributes['text:c'] ?? 1));
    const values = ['table:formula', 'office:value', name === 'text:a' && 'xlink:href'].flatMap(
      (each) => attributes[each] ?? [],
    );
    if (!isMaster && (COUNTED.test(name) || values.length > 0)) structure.push([name, ...values].join(' '));
  });
  parser.on('text', (text) => open.length > 0 && !skipped.at(-1) && (open.at(-1).text += text));
  parser.on('closetag', ({ name }) => {
    skipped.pop();
    if (name === 'text:p' || name === 'text:h') open.pop();
  });
  parser.write(xml).close();
  return { texts: paragraphs.map(({ text }) => text.replace(/\s+/g, ' ').trim()).filter(Boolean), structure };
}

describe.each(Object.entries(FLAT))('saved as %s', (flat, extensions) => {
  const sources = [...corpusDocuments, ...samples].filter(([name]) => extensions.test(name));
  const awkward = Object.keys(MARKED_UP).filter((name) => extensions.test(name));
  const expected = new Map();
  let opened;

  beforeAll(async () => {
    const files: unknown[] = [];
    for (const [name, make] of sources) {
      const bytes = make();
      const arabic = await translateDocument(name, bytes, {
        targetLang: 'ar',
        translate: inArabicLetters,
        parts: { sheetNames: true },
      });
      files.push(
        [name, bytes],
        [`de/${name}`, (await translateDocument(name, bytes)).bytes],
        [`ar/${name}`, arabic.bytes],
      );
    }
    for (const name of awkward) {
      const choices = Array.from({ length: 97 }, (_, index) => (index * index * 31 + 7) % 101);
      const translate = (source) => expected.set(name, rearranged(source, choices)).get(name);
      files.push([name, (await translateDocument(name, MARKED_UP[name], { translate })).bytes]);
    }
    opened = await flatten(files, flat);
  }, 240_000);

  test.each(sources.map(([name]) => name))('%s has its prose translated and nothing else changed', (name) => {
    const [source, marked, arabic] = [name, `de/${name}`, `ar/${name}`].map((each) => opened.get(each)());
    expect(marked.texts.map((text) => text.replaceAll('ǂ', ''))).toEqual(source.texts);
    expect(marked.structure).toEqual(source.structure);
    const words = marked.texts
      .filter((text) => !OWN_LABEL.test(text))
      .join(' ')
      .match(/\p{L}[\p{L}\p{M}\d]*/gu);
    const missed = words.filter((word) => !word.startsWith('ǂ'));
    expect(missed.length / words.length, missed.join(' ')).toBeLessThanOrEqual(0.01);
    expect(arabic.texts).toHaveLength(source.texts.length);
  });

  test.each(awkward)('%s shows an awkward translation as it was given', (name) => {
    const squeezed = (text) => text.replace(/<\/?[gx]\d+\/?>|\s|1(?!_)/g, '');
    expect(squeezed(opened.get(name)().texts.join(''))).toContain(squeezed(expected.get(name)));
  });
});
