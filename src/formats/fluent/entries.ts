// The entries of a Fluent file, with their spans.
import * as ftl from '@fluent/syntax';
import { assertFileHolds, LIMITS } from '../../limits.ts';
import { LONG_BLANK, LONG_BLANK_REASON, print, toPattern } from '../../message/syntaxes/fluent.ts';
import { FormatError, tooDeep } from '../format.ts';
import type { Block, Member } from '../shared/blocks.ts';
import { commentText } from '../shared/comments.ts';
import type { Span } from '../shared/splices.ts';
import { assertLineFeeds } from '../shared/text-file.ts';

/** A message's value, under the name '', or one of its attributes. It spans what follows the `=`. */
export interface Part extends Span {
  name: string;
  /** As translators see it. Patterns would take several times the memory. */
  text: string | undefined;
}

export interface FluentMember extends Member {
  bodyStart: number;
  /** None for a comment that stands alone. */
  parts?: Part[];
  comment?: string | undefined;
}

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
      text: value ? print(toPattern(value)) : undefined,
    };
  };
  const parts = [
    toPart('', entry.id, entry.value),
    ...entry.attributes.map(({ id, value }) => toPart(id.name, id, value)),
  ];
  const dash = entry.type === 'Term' ? '-' : '';
  const bodyStart = base + (entry.id.span?.start ?? start) - dash.length;
  return {
    // The library builds a name letter by letter, and such a string holds on to every step.
    id: text.slice(bodyStart - base, entry.id.span?.end),
    start: base + start,
    bodyStart,
    end: parts.at(-1)?.end ?? bodyStart,
    parts,
    comment: entry.comment ? commentText(entry.comment.content) : undefined,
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
    if (depth > LIMITS.nesting) throw tooDeep(base + index);
  }
}

export function parseFluent(text: string): Block<FluentMember> {
  assertLineFeeds(text);
  if (LONG_BLANK.test(text)) throw new FormatError(LONG_BLANK_REASON, text.search(LONG_BLANK));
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
export const firstById = ({ members }: Block<FluentMember>): Map<string, FluentMember> =>
  new Map(members.toReversed().map((member) => [member.id, member]));
