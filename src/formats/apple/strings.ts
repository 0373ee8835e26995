import { assertFileHolds, LIMITS } from '../../limits.ts';
import { type Message, mainText, NO_RULES } from '../../message/message.ts';
import { appleSyntax } from '../../message/syntaxes/printf.ts';
import {
  type Entry,
  entryId,
  type Format,
  FormatError,
  type NewKey,
  type Note,
  type Skipped,
  type SourceFile,
  type Translation,
  tooLong,
} from '../format.ts';
import { type Block, byId, editBlock, isSpaced, type Style } from '../shared/blocks.ts';
import {
  attachComments,
  type Comment,
  type Commented,
  commentText,
  readsAsDescription,
  setComment,
} from '../shared/comments.ts';
import { applySplices, lineEndOf, replaceSpan, type Span, type Splice, unicodeEscape } from '../shared/splices.ts';
import { inLproj } from './lproj.ts';
import { stringsdict } from './stringsdict.ts';

interface Pair extends Span {
  key: string;
  /** The key as written, with or without quotes. */
  writtenKey: string;
  value: string;
  /** Empty for `"key";`, whose value is its key. */
  valueSpan: Span;
}

const NO_COMMENT = /^No comment provided by engineer\.?$/;
const SPACE = /\s*/y;
const COMMENT = /\/\*([^]*?)\*\/|\/\/([^\r\n]*)/y;
const BARE_WORD = /[\w$/:.-]+/y;
const ESCAPE = /\\(?:[Uu]([\da-fA-F]{1,4})|([0-7]{1,3})|([^]))/g;
const ESCAPED_LETTERS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const CHARACTER_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', '"': '\\"' };

const unescape = (text: string): string =>
  text.replace(ESCAPE, (_, hex: string | undefined, octal: string | undefined, letter: string) =>
    hex || octal
      ? String.fromCharCode(Number.parseInt(hex ?? octal ?? '', hex ? 16 : 8))
      : (ESCAPED_LETTERS[letter] ?? letter),
  );

const quote = (text: string): string =>
  // oxlint-disable-next-line no-control-regex
  `"${text.replace(/[\\"\x00-\x1f]/g, (character) => CHARACTER_ESCAPES[character] ?? unicodeEscape(character).toUpperCase())}"`;

function parseStrings(text: string): Block<Commented<Pair>> {
  let at = 0;
  const take = (expression: RegExp): RegExpExecArray | null => {
    expression.lastIndex = at;
    const match = expression.exec(text);
    if (match) at = expression.lastIndex;
    return match;
  };
  const skipTrivia = (): void => {
    do take(SPACE);
    while (take(COMMENT));
  };
  const takeString = (what: string): string => {
    const start = at;
    if (text.startsWith('/*', at)) throw new FormatError('This comment is never closed.', at);
    if (text[at] !== '"') {
      const word = take(BARE_WORD)?.[0];
      if (word === undefined) throw new FormatError(`Expected ${what} in double quotes.`, at);
      return word;
    }
    for (at++; text[at] !== '"'; at += text[at] === '\\' ? 2 : 1) {
      if (at >= text.length) throw new FormatError('This string is never closed.', start);
    }
    if (at - start > LIMITS.writtenCharacters) throw tooLong(start);
    return unescape(text.slice(start + 1, at++));
  };
  const takePair = (): Pair => {
    const start = at;
    const key = takeString('a key');
    const writtenKey = text.slice(start, at);
    let value = key;
    let valueSpan = { start: at, end: at };
    skipTrivia();
    if (text[at] === '=') {
      at++;
      skipTrivia();
      const valueStart = at;
      value = takeString('a value');
      valueSpan = { start: valueStart, end: at };
      skipTrivia();
    }
    if (text[at++] !== ';') throw new FormatError(`The entry "${key}" must have the form "key" = "value";`, start);
    return { start, end: at, key, writtenKey, value, valueSpan };
  };

  const nodes: (Pair | Comment)[] = [];
  for (take(SPACE); at < text.length; take(SPACE)) {
    const start = at;
    const comment = take(COMMENT);
    assertFileHolds(nodes.length, 'values');
    nodes.push(comment ? { start, end: at, comment: comment[1] ?? comment[2] ?? '' } : takePair());
  }
  return {
    members: attachComments(text, nodes, ({ key }) => entryId([key])),
    open: 0,
    close: text.length,
    separator: '',
    isBare: true,
  };
}

const setValue = ({ valueSpan }: Pair, value: string): Splice =>
  replaceSpan(valueSpan, (valueSpan.start === valueSpan.end ? ' = ' : '') + quote(value));

class StringsFile implements SourceFile {
  readonly entries: Entry[] = [];
  readonly skipped: Skipped[] = [];
  readonly #text: string;
  readonly #block: Block<Commented<Pair>>;
  readonly #members: Map<string, Commented<Pair>>;

  constructor(text: string) {
    this.#text = text;
    this.#block = parseStrings(text);
    this.#members = byId(this.#block);
    for (const member of this.#block.members) {
      const { id, node, comment } = member;
      if (!node) continue;
      const note = comment && commentText(comment.comment);
      const description = note && !NO_COMMENT.test(note) ? note : undefined;
      if (this.#members.get(id) === member)
        this.entries.push({
          id,
          name: node.key,
          message: node.value,
          rules: NO_RULES,
          offset: node.start,
          description,
        });
      else
        this.skipped.push({
          offset: node.start,
          reason: `"${node.key}" is defined again below; the last one is used.`,
        });
    }
  }

  #style(text: string): Style {
    return { lineEnd: lineEndOf(text.includes('\n') ? text : this.#text), unit: '' };
  }

  read(target: string): Map<string, Translation> {
    const pairs = parseStrings(target).members.flatMap(({ id, node }) =>
      node && this.#members.has(id) ? [{ id, node }] : [],
    );
    return new Map(pairs.map(({ id, node }) => [id, { message: node.value, offset: node.start }]));
  }

  write(target: string, _lang: string, messages: ReadonlyMap<string, Message>): string {
    const block = parseStrings(target);
    const existing = byId(block);
    const pairs = block.members.filter(({ node }) => node);
    const copiesComments = pairs.filter(({ comment }) => comment).length * 2 >= pairs.length;
    const add = new Map<string, string[]>();
    const splices = [...messages].flatMap(([id, message]) => {
      const pair = existing.get(id)?.node;
      if (pair) return pair.value === message ? [] : [setValue(pair, mainText(message))];
      const { node, comment } = this.#members.get(id) ?? {};
      const commentLines = comment && copiesComments ? this.#text.slice(comment.start, comment.end).split(/\r?\n/) : [];
      add.set(id, [...commentLines, `${node?.writtenKey} = ${quote(mainText(message))};`]);
      return [];
    });
    const edit = { add, order: this.entries.map(({ id }) => id), isSpaced: isSpaced(this.#text, this.#block) ?? false };
    return applySplices(target, splices.concat(editBlock(target, block, edit, this.#style(target))));
  }

  emptyTarget = (): string => '';

  refuseKey({ message }: NewKey): string | undefined {
    return typeof message === 'string'
      ? undefined
      : 'A .strings file cannot hold plural forms; they belong in a .stringsdict file.';
  }

  add(keys: readonly NewKey[]): string {
    const add = new Map(
      keys.map(({ name, message }) => [entryId([name]), `${quote(name)} = ${quote(mainText(message))};`]),
    );
    return applySplices(
      this.#text,
      editBlock(this.#text, this.#block, { add, order: add.keys() }, this.#style(this.#text)),
    );
  }

  holds(_: Entry, { description }: Note): Note {
    return description !== undefined && !description.includes('*/') && readsAsDescription(description)
      ? { description }
      : {};
  }

  annotate(notes: ReadonlyMap<string, Note>): string {
    const splices = [...notes].flatMap(([id, { description }]) => {
      const member = this.#members.get(id);
      if (!member || description === undefined) return [];
      return setComment(this.#text, member, description && `/* ${description} */`, this.#style(this.#text));
    });
    return applySplices(this.#text, splices);
  }
}

export const appleStrings: Format = {
  ...inLproj,
  id: 'strings',
  title: 'Apple .strings with .stringsdict',
  manual: {
    foundAt: '`{lang}.lproj/*.strings` and `*.stringsdict`',
    description: 'The comment above',
    notes: [
      '`.strings` and `.stringsdict` files of one name are one channel; `add_key` puts plurals into the second.',
      'A text with several plural variables is several keys: `name[rows]`. A translation that is built unlike its source, with other variables for example, counts as translated and is not checked.',
      'Not translated: width, device and gender rules in `.stringsdict`; and `.strings` files with no source file, such as those of storyboards.',
    ],
  },
  extension: '.strings',
  companion: stringsdict,
  syntax: () => appleSyntax,
  parse: (text) => new StringsFile(text),
  outline: parseStrings,
  keyAt: ([id = '']) => (id.startsWith('[') ? JSON.parse(id)[0] : id),
};
