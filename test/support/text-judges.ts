// Readers that are not ours. Each gives a tree of `{ name, fixed, children }`, whose strings are the document's prose
// and whose `fixed` lists hold all that a translation must not change.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { DOMParser } from '@xmldom/xmldom';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { mdxFromMarkdown } from 'mdast-util-mdx';
import { gfm } from 'micromark-extension-gfm';
import { mdxjs } from 'micromark-extension-mdxjs';
import Papa from 'papaparse';
import { parse } from 'parse5';

const node = (name, fixed = [], children = []) => ({ name, fixed, children });

const CODE = /^(script|style|code|pre|kbd|samp|var|tt|math)$/;
const LANGUAGE = /^(lang|xml:lang|dir|page-progression-direction)$/;
const PROSE = /^(alt|title|placeholder|aria-label)$/;

function element(name, attributes, children) {
  const kept = attributes.filter((each) => !LANGUAGE.test(each.name));
  const prose = kept.filter((each) => PROSE.test(each.name)).map((each) => node(each.name, [], [each.value]));
  const fixed = kept.filter((each) => !PROSE.test(each.name)).map((each) => `${each.name}=${each.value}`);
  const isCode = CODE.test(name) || kept.some((each) => each.name === 'translate' && each.value === 'no');
  return isCode ? node(name, [...fixed, textOf(node('', [], children))]) : node(name, fixed, [...prose, ...children]);
}

export function readHtml(text) {
  const convert = (each) => {
    if (each.nodeName === '#text') return each.value;
    if (each.nodeName === '#comment') return node('comment', [each.data]);
    if (each.nodeName === 'meta' && each.attrs.some(({ name, value }) => `${name}${value}`.includes('charset')))
      return '';
    return element(each.nodeName, each.attrs ?? [], ((each.content ?? each).childNodes ?? []).map(convert));
  };
  return convert(parse(text, { scriptingEnabled: false }));
}

export function readXml(text) {
  const convert = (each) => {
    if (each.nodeType === each.TEXT_NODE || each.nodeType === each.CDATA_SECTION_NODE) return each.data;
    if (each.nodeType !== each.ELEMENT_NODE) return node(each.nodeName, [each.data]);
    if (each.localName === 'language') return node('language');
    return element(each.localName, Array.from(each.attributes), Array.from(each.childNodes, convert));
  };
  const onError = (_level, message) => {
    throw new Error(message);
  };
  return convert(new DOMParser({ onError }).parseFromString(text, 'text/xml').documentElement);
}

export function readMarkdown(text, isMdx = false) {
  const convert = (each) => {
    if (each.type === 'text') return each.value;
    if (each.type === 'html') return node('html', [each.value.replace(/\s+/g, ' ').replace(/&\w+;|&#\w+;|\W/g, '')]);
    const attributes = (each.attributes ?? []).map(({ name, value }) => `${name}=${value?.value ?? value}`);
    const { value, url, identifier, depth, lang, ordered, checked, name } = each;
    const prose = [each.alt, each.title].filter(Boolean).map((words) => node('label', [], [words]));
    const fixed = [value, url, identifier, depth, lang, ordered, checked, name, ...attributes].filter(
      (field) => field !== undefined && field !== null,
    );
    const isAddress =
      each.type === 'link' && ['', 'mailto:', 'http://'].some((scheme) => url === scheme + each.children[0]?.value);
    return node(each.type, fixed, isAddress ? [] : [...prose, ...(each.children ?? []).map(convert)]);
  };
  const extensions = [gfm(), ...(isMdx ? [mdxjs()] : [])];
  const body = text.replace(/^---\r?\n[^]*?\n---\r?\n/, '');
  return convert(fromMarkdown(body, { extensions, mdastExtensions: [gfmFromMarkdown(), mdxFromMarkdown()] }));
}

export const readRst = (texts) =>
  JSON.parse(
    execFileSync('/usr/bin/python3', [join(import.meta.dirname, 'rst-tree.py')], {
      input: JSON.stringify(texts),
      maxBuffer: 2 ** 28,
    }).toString(),
  );

export function readCsv(text) {
  const cell = (value) =>
    /^[\p{L} ,;().ǂ-]+$|\p{L} \p{L}/u.test(value) ? node('cell', [], [value]) : node('cell', [value]);
  return node(
    'table',
    [],
    Papa.parse(text).data.map((row) => node('row', [], row.map(cell))),
  );
}

export function readJson(text) {
  const convert = (value) =>
    typeof value === 'object' && value
      ? node('object', Object.keys(value), Object.values(value).map(convert))
      : typeof value === 'string' && value.includes(' ')
        ? node('string', [], [value])
        : node('literal', [value]);
  return convert(JSON.parse(text));
}

/** SRT and WebVTT. */
export function readCues(text) {
  const cue = (block) => {
    const [, head, words] = /^([^]*?-->.*)\n([^]*)$/.exec(block) ?? [];
    if (!head) return node('block', [block]);
    return node(
      'cue',
      [head, ...(words.match(/<[^<>]*>|\{\\[^{}]*\}/g) ?? [])],
      [words.replace(/<[^<>]*>|\{\\[^{}]*\}|&\w+;/g, '')],
    );
  };
  return node(
    'cues',
    [],
    text
      .replaceAll('\r', '')
      .trim()
      .split(/\n{2,}/)
      .map(cue),
  );
}

export function readAss(text) {
  const event = (line) => {
    const [, head, words] = /^(Dialogue:(?:[^,]*,){9})(.*)/.exec(line) ?? [];
    if (!head || /\\p1/.test(words)) return node('line', [line]);
    return node('event', [head, ...(words.match(/\{[^{}]*\}/g) ?? [])], [words.replace(/\{[^{}]*\}|\\[Nnh]/g, ' ')]);
  };
  return node('script', [], text.split(/\r?\n/).map(event));
}

export const readPlain = (text) =>
  node(
    'text',
    [],
    text.split(/\n\s*\n/).map((paragraph) => node('paragraph', [], [paragraph])),
  );

export const textOf = (tree, gap = '') =>
  typeof tree === 'string' ? tree : tree.children.map((child) => textOf(child, gap)).join(gap);

export const findAll = (tree, name) =>
  typeof tree === 'string'
    ? []
    : [...(tree.name === name ? [tree] : []), ...tree.children.flatMap((child) => findAll(child, name))];

/** The tree as lines, without the marks of `markWords` and of direction, and without white space. */
export function outline(tree) {
  const lines = [];
  const add = (each) => {
    if (typeof each === 'string') lines[lines.length - 1] += each.replace(/\s+/g, '');
    else {
      lines.push(`<${each.name} ${JSON.stringify(each.fixed)}>`);
      each.children.forEach(add);
      lines.push(`</${each.name}>`);
    }
  };
  add(tree);
  return lines.join('\n').replace(/ǂ|%C7%82|[\u200e\u200f\u202b\u202c]/g, '');
}

/** The words of the prose that `markWords` did not reach, and their share. Addresses and file names are no prose. */
export function unmarked(tree) {
  const prose = textOf(tree, ' ').replace(/\S*(?::\/\/|@|\w\.[a-z])\S*|\S+\/(?=\s|$)/g, ' ');
  const words = prose.match(/\p{L}[\p{L}\p{M}\d]*/gu) ?? [];
  const missed = words.filter((word) => !word.includes('ǂ'));
  return { missed, share: missed.length / words.length };
}
