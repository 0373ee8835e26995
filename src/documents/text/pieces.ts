// A paragraph as it lies in the file: its words and its markup, each with its place.
import type { Span as Range } from '../../formats/shared/splices.ts';
import { type Mark, MOST_MARKS, type Span, tooManyMarks } from '../inline.ts';

export type { Range };

export interface Words extends Range {
  /** Unescaped. */
  text: string;
}

export interface Markup extends Range {
  note: string;
  /** The format's own name for it. */
  kind?: string;
  /** For markup around words: what lies between its opening and its closing code. */
  inner?: Range & { pieces: Piece[] };
  /** It reads as a word of its sentence, as code does and an image does not. */
  isWord?: boolean;
}

export type Piece = Words | Markup;
export type Inline = Span<Markup>;
export type Copy = (start: number, end: number) => string;

export const isWords = (piece: Piece): piece is Words => 'text' in piece;

export const holdsWords = (piece: Piece): boolean =>
  isWords(piece) ? /\p{L}/u.test(piece.text) : (piece.inner?.pieces.some(holdsWords) ?? false);

export const collapseSpace = (text: string): string => text.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, ' ');

const NOTE_CHARACTERS = 40;

/** Code, a variable or an address. Its note shows it, since the grammar around it depends on what it is. */
export function wordMark(text: string, start: number, end: number, kind = 'code'): Markup {
  const shown = collapseSpace(text.slice(start, Math.min(end, start + NOTE_CHARACTERS))).toWellFormed();
  return { start, end, kind, isWord: true, note: end - start > NOTE_CHARACTERS ? `${shown}…` : shown };
}

export function trimRange(text: string, { start, end }: Range): Range {
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return { start, end };
}

/** Adds running text, with its outer white space as pieces of their own, so that it can stay as it is. */
export function pushWords(pieces: Piece[], text: string, range: Range, decode = (raw: string) => raw): void {
  // Each mark may have a closing code, and words and spaces beside both.
  if (pieces.length > 6 * MOST_MARKS) throw tooManyMarks();
  const { start, end } = trimRange(text, range);
  if (range.start < start) pieces.push({ start: range.start, end: start, text: ' ' });
  if (start < end) pieces.push({ start, end, text: decode(collapseSpace(text.slice(start, end))) });
  if (end < range.end) pieces.push({ start: end, end: range.end, text: ' ' });
}

export function toSpans(pieces: readonly Piece[]): Inline[] {
  const spans: Inline[] = [];
  let before = '';
  for (const piece of pieces) {
    const last = spans.at(-1);
    if (!isWords(piece)) {
      const { note, inner } = piece;
      spans.push(inner ? { code: piece, note, children: toSpans(inner.pieces) } : { code: piece, note });
    } else if (typeof last !== 'string') spans.push(piece.text);
    else if (piece.text !== ' ' || !before.endsWith(' ')) spans[spans.length - 1] = last + piece.text;
    // Asking the joined text would copy it each time.
    before = isWords(piece) ? piece.text || before : '';
  }
  return spans;
}

const isSilent = (piece: Piece): boolean =>
  isWords(piece) ? !/\S/.test(piece.text) : piece.inner ? piece.inner.pieces.every(isSilent) : !piece.isWord;

export const KEPT = 'kept';

/** Parts a paragraph into what a translator needs and what surrounds it: space, images, markup around all of it. */
export function peel(pieces: readonly Piece[]): { core: Piece[]; surround: (core: Inline[]) => Inline[] } {
  const first = pieces.findIndex((piece) => !isSilent(piece));
  const last = pieces.findLastIndex((piece) => !isSilent(piece));
  const core = pieces.slice(first, last + 1);
  const kept = (outside: readonly Piece[]): Inline[] =>
    outside.map((piece) => ({ note: '', code: isWords(piece) ? { ...piece, note: '', kind: KEPT } : piece }));
  const [only] = core;
  const around = (spans: Inline[]): Inline[] => [
    ...kept(pieces.slice(0, first)),
    ...spans,
    ...kept(pieces.slice(last + 1)),
  ];
  if (!only || core.length > 1 || isWords(only) || !only.inner) return { core, surround: around };
  const inside = peel(only.inner.pieces);
  return {
    core: inside.core,
    surround: (spans) => around([{ code: only, note: only.note, children: inside.surround(spans) }]),
  };
}

/** Writes a translation whose marks are the file's own codes. */
export const render = (spans: readonly Inline[], copy: Copy, escape: (text: string) => string): string =>
  spans
    .map((span) => {
      if (typeof span === 'string') return escape(span);
      const { start, end, inner } = span.code;
      if (!span.children || !inner) return copy(start, end);
      return copy(start, inner.start) + render(span.children, copy, escape) + copy(inner.end, end);
    })
    .join('');

/** No link may hold another, so one that a translation moved into another is put after it. */
export function unnest(spans: readonly Inline[], isLink: (markup: Markup) => boolean, lifted?: Inline[]): Inline[] {
  return spans.flatMap((span): Inline[] => {
    if (typeof span === 'string') return [span];
    if (!isLink(span.code))
      return [span.children ? { ...span, children: unnest(span.children, isLink, lifted) } : span];
    const after: Inline[] = [];
    const link = span.children ? { ...span, children: unnest(span.children, isLink, after) } : span;
    if (!lifted) return [link, ...after];
    lifted.push(' ', link, ...after);
    return [];
  });
}

export const marksOf = (spans: readonly Inline[]): Mark<Markup>[] =>
  spans.flatMap((span) => (typeof span === 'string' ? [] : [span, ...marksOf(span.children ?? [])]));

/** The words alone, with `other` for each mark that has none. */
export const plainText = (spans: readonly Inline[], other: (markup: Markup) => string = () => ''): string =>
  spans
    .map((span) =>
      typeof span === 'string' ? span : span.children ? plainText(span.children, other) : other(span.code),
    )
    .join('');

/** Makes one mark of each opening and closing code that belong together. Those without a partner stay single. */
export function pairUp(pieces: readonly Piece[], tagOf: (markup: Markup) => Tag | undefined): Piece[] {
  const result: Piece[] = [];
  const open: { name: string; index: number; markup: Markup }[] = [];
  for (const piece of pieces) {
    const tag = isWords(piece) ? undefined : tagOf(piece);
    const depth = tag?.isClosing ? open.findLastIndex(({ name }) => name === tag.name) : -1;
    const opener = open[depth];
    if (opener) {
      open.length = depth;
      const inner = { start: opener.markup.end, end: piece.start, pieces: result.splice(opener.index).slice(1) };
      result.push({ ...opener.markup, end: piece.end, inner });
      continue;
    }
    if (tag && !tag.isClosing && !isWords(piece) && open.length < PAIR_DEPTH)
      open.push({ name: tag.name, index: result.length, markup: piece });
    result.push(piece);
  }
  return result;
}

const PAIR_DEPTH = 64;

export interface Tag {
  name: string;
  isClosing: boolean;
}

const TAG_NOTES = new Map(
  Object.entries({
    a: 'link',
    b: 'bold',
    strong: 'bold',
    i: 'italic',
    em: 'italic',
    u: 'underline',
    br: 'line break',
    img: 'image',
  }),
);

export const tagNote = (name: string): string => TAG_NOTES.get(name) ?? name;
