import * as ftl from '@fluent/syntax';
import { assertFileHolds, LIMITS } from '../limits.ts';
import type { Message, Rules } from '../message/message.ts';
import { isSelector, type Pattern } from '../message/pattern.ts';
import {
  fluentSyntax,
  indented,
  messageToPattern,
  patternToMessage,
  printExactly,
  toPattern,
} from '../message/syntaxes/fluent.ts';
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
} from './format.ts';
import { type Block, editBlock, type Member } from './shared/blocks.ts';
import { commentText } from './shared/comments.ts';
import { languageCodes, placementsByFolder, placementsByName } from './shared/paths.ts';
import { applySplices, insertAt, lineEndOf, type Span, type Splice } from './shared/splices.ts';
import { countNameIn } from './shared/values.ts';

/** A message's value, under the name '', or one of its attributes. It spans what follows the `=`. */
interface Part extends Span {
  name: string;
  pattern: Pattern | undefined;
}

interface FluentMember extends Member {
  bodyStart: number;
  /** None for a comment that stands alone. */
  parts?: Part[];
  comment?: string | undefined;
}

const INDENT = '    ';
const parser = new ftl.FluentParser();
/** The library's tree is many times the size of its text, so a file is parsed in pieces that end before an entry. */
const PIECE_END = /(?<!^#.*\r?)\n(?=#|-?[a-zA-Z][\w-]* *=)/gm;
const PIECE_CHARACTERS = 20_000;

function toMember(entry: ftl.Entry, text: string, base: number): FluentMember {
  const { start = 0, end = 0 } = entry.span ?? {};
  if (entry.type === 'Junk') {
    const [annotation] = entry.annotations;
    throw new FormatError(
      `Not valid Fluent: ${annotation?.message}.`,
      base + Math.min(annotation?.span?.start ?? start, text.trimEnd().length),
    );
  }
  const trimmedEnd = (from: number, to: number): number =>
    base + from + text.slice(from, to).replace(/(?<![ \r\n])[ \r\n]+$/, '').length;
  if (entry.type !== 'Message' && entry.type !== 'Term')
    return {
      id: `# ${commentText(entry.content)}`,
      start: base + start,
      bodyStart: base + start,
      end: trimmedEnd(start, end),
    };
  const toPart = (name: string, id: ftl.Identifier, value: ftl.Pattern | null): Part => {
    const after = text.indexOf('=', id.span?.end) + 1;
    return {
      name,
      start: base + after,
      end: trimmedEnd(after, value?.span?.end ?? after),
      pattern: value ? toPattern(value) : undefined,
    };
  };
  const parts = [
    toPart('', entry.id, entry.value),
    ...entry.attributes.map(({ id, value }) => toPart(id.name, id, value)),
  ];
  const dash = entry.type === 'Term' ? '-' : '';
  const bodyStart = base + (entry.id.span?.start ?? start) - dash.length;
  return {
    id: dash + entry.id.name,
    start: base + start,
    bodyStart,
    end: parts.at(-1)?.end ?? bodyStart,
    parts,
    comment: entry.comment?.content,
  };
}

/** The library would overflow the stack. */
function assertNesting(text: string, base: number): void {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/\{ *"(?:[^"\\\n]|\\.)*" *\}|[{}]|\w\(|\)|\n(?=[a-zA-Z#-])/g)) {
    depth =
      token === '\n'
        ? 0
        : Math.max(0, depth + Number(token === '{' || token.endsWith('(')) - Number(token === '}' || token === ')'));
    if (depth > LIMITS.nesting) throw new FormatError(`Nested more than ${LIMITS.nesting} deep.`, base + index);
  }
}

function parseFluent(text: string): Block<FluentMember> {
  const members: FluentMember[] = [];
  for (let base = 0; base < text.length; ) {
    PIECE_END.lastIndex = base + PIECE_CHARACTERS;
    const piece = text.slice(base, (PIECE_END.exec(text)?.index ?? text.length) + 1);
    assertNesting(piece, base);
    for (const entry of parser.parse(piece).body)
      assertFileHolds(2 * members.push(toMember(entry, piece, base)), 'values');
    base += piece.length;
  }
  return { members, open: text.length, close: text.length, separator: '', isBare: true };
}

/** Of a repeated id the first counts, as in a bundle. */
const firstById = ({ members }: Block<FluentMember>): Map<string, FluentMember> =>
  new Map(members.toReversed().map((member) => [member.id, member]));

/** What follows an `=`. A text of several lines starts on a line of its own. */
function valueText(pattern: Pattern, depth: number, lineEnd: string): string {
  const text = printExactly(pattern) || '{ "" }';
  return (text.includes('\n') ? indented(`\n${text}`, INDENT.repeat(depth)) : ` ${text}`).replaceAll('\n', lineEnd);
}

const partText = (name: string, pattern: Pattern | undefined, lineEnd: string): string =>
  (name ? `${lineEnd}${INDENT}.${name} =` : '') + (pattern ? valueText(pattern, name ? 2 : 1, lineEnd) : '');

interface Place {
  entry: Entry;
  member: FluentMember;
  part: Part;
}

class FluentFile implements SourceFile {
  readonly entries: Entry[] = [];
  readonly skipped: Skipped[] = [];
  readonly #text: string;
  readonly #block: Block<FluentMember>;
  readonly #places: Place[] = [];

  constructor(text: string) {
    this.#text = text;
    this.#block = parseFluent(text);
    const members = firstById(this.#block);
    for (const member of this.#block.members.filter(({ parts }) => parts)) {
      if (members.get(member.id) === member) this.#collect(member);
      else
        this.skipped.push({
          offset: member.bodyStart,
          reason: `"${member.id}" is defined twice; the first one is used.`,
        });
    }
  }

  #collect(member: FluentMember): void {
    const { id, comment, parts = [] } = member;
    // A term's attributes are facts of grammar, which each language states for itself.
    const shown = parts.filter(({ name, pattern }) => pattern && !(name && id.startsWith('-')));
    for (const part of shown) {
      const path = part.name ? [id, part.name] : [id];
      const group = shown.length > 1 ? entryId([id]) : undefined;
      const description = comment && commentText(comment);
      const entry = {
        id: entryId(path),
        name: path.join('.'),
        ...patternToMessage(part.pattern ?? []),
        offset: part.start,
        description,
        group,
      };
      this.entries.push(entry);
      this.#places.push({ entry, member, part });
    }
  }

  read(target: string): Map<string, Translation> {
    const members = firstById(parseFluent(target));
    const translations = new Map<string, Translation>();
    for (const { entry, member, part } of this.#places) {
      const { pattern, start: offset = 0 } =
        members.get(member.id)?.parts?.find(({ name }) => name === part.name) ?? {};
      if (!pattern) continue;
      // A term may vary by a grammatical case that only this language's messages pass.
      const shape =
        member.id.startsWith('-') && pattern.some(isSelector) && !part.pattern?.some(isSelector) ? 'own' : undefined;
      translations.set(entry.id, {
        message: patternToMessage(pattern, entry.rules.countName ?? '').message,
        offset,
        shape,
      });
    }
    return translations;
  }

  #append(
    text: string,
    block: Block,
    add: ReadonlyMap<string, string>,
    order: Iterable<string>,
    splices: Splice[] = [],
  ): string {
    const lineEnd = lineEndOf(text.includes('\n') ? text : this.#text);
    // Directly under a comment that stands alone, a new message would take it for its own.
    const last = block.members.at(-1);
    const spaced = new Map(
      Array.from(add, ([id, written], index) => [
        id,
        index === 0 && last?.id.startsWith('#') && block.members.length === 1 ? lineEnd + written : written,
      ]),
    );
    return applySplices(text, splices.concat(editBlock(text, block, { add: spaced, order }, { lineEnd, unit: '' })));
  }

  write(target: string, _lang: string, messages: ReadonlyMap<string, Message>): string {
    const block = parseFluent(target);
    const members = firstById(block);
    const lineEnd = lineEndOf(target.includes('\n') ? target : this.#text);
    const add = new Map<string, string>();
    const splices: Splice[] = [];
    for (const [{ id }, places] of Map.groupBy(this.#places, ({ member }) => member)) {
      if (!places.some(({ entry }) => messages.has(entry.id))) continue;
      const present = members.get(id);
      const patterns = places.flatMap(({ entry, part }): [string, Pattern][] => {
        const message = messages.get(entry.id) ?? (!present && entry.message === '' ? '' : undefined);
        return message === undefined ? [] : [[part.name, messageToPattern(message, entry.rules)]];
      });
      if (!present)
        add.set(id, `${id} =${patterns.map(([name, pattern]) => partText(name, pattern, lineEnd)).join('')}`);
      for (const [name, pattern] of present ? patterns : []) {
        const old = present?.parts?.find((part) => part.name === name);
        splices.push(
          old
            ? { start: old.start, end: old.end, text: valueText(pattern, name ? 2 : 1, lineEnd) }
            : insertAt(present?.end ?? 0, partText(name, pattern, lineEnd)),
        );
      }
    }
    return this.#append(
      target,
      block,
      add,
      this.#block.members.map(({ id }) => id),
      splices,
    );
  }

  emptyTarget = (): string => '';

  refuseKey({ name }: NewKey): string | undefined {
    if (this.#block.members.some(({ id }) => id === name)) return 'The file already has a message of this name.';
    return /^-?[a-zA-Z][\w-]*$/.test(name)
      ? undefined
      : 'A Fluent id starts with a letter, and has only letters, digits, "-" and "_".';
  }

  add(keys: readonly NewKey[]): string {
    const written = ({ name, message }: NewKey): string => {
      const rules: Rules = { countName: countNameIn(message) };
      return `${name} =${valueText(messageToPattern(message, rules), 1, lineEndOf(this.#text))}`;
    };
    const add = new Map(keys.map((key) => [key.name, written(key)]));
    return this.#append(this.#text, this.#block, add, add.keys());
  }

  /** One comment serves a message and all of its attributes. */
  holds = ({ group }: Entry, { description }: Note): Note =>
    !group && description === commentText(description ?? '') ? { description } : {};

  annotate(notes: ReadonlyMap<string, Note>): string {
    const lineEnd = lineEndOf(this.#text);
    const splices = this.#places.flatMap(({ entry, member: { start, bodyStart } }) => {
      const description = notes.get(entry.id)?.description;
      return description === undefined
        ? []
        : { start, end: bodyStart, text: description && `# ${description}${lineEnd}` };
    });
    return applySplices(this.#text, splices);
  }
}

function outline(text: string): Block {
  const block = parseFluent(text);
  const meaning = ({ parts }: FluentMember): string =>
    JSON.stringify(parts?.map(({ name, pattern = [] }) => [name, printExactly(pattern)]) ?? null);
  return {
    ...block,
    members: block.members.map((member) => ({
      id: member.id,
      start: member.start,
      bodyStart: member.bodyStart,
      end: member.end,
      value: meaning(member),
    })),
  };
}

export const fluent: Format = {
  id: 'fluent',
  title: 'Fluent',
  extension: '.ftl',
  ...languageCodes('-'),
  syntax: () => fluentSyntax,
  parse: (text) => new FluentFile(text),
  outline,
  placements: (path) => [...placementsByFolder(path, '.ftl'), ...placementsByName(path, '.ftl')],
  // FreeMarker templates have the same extension.
  isOwnFile: (text) => !/<#\w|<@\w|^\s*</.test(text),
  wiring: (_, code) => [`Add "${code}" to the locales that the app negotiates among, and to its language switcher.`],
};
